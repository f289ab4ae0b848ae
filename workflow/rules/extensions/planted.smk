rule plant_patterns:
    input:
        engine=rules.compile_engine.output,
    output:
        "results/work/planted/{search,krimp|slim|evidence}.csv",
    log:
        "results/logs/plant_patterns/{search}.log",
    conda:
        ENV
    resources:
        mem_mb=CONFIG["memory_mb"],
    params:
        code=study_code("planted"),
        cases=CONFIG["extensions"]["planted_cases"],
        seed=CONFIG["extensions"]["seed"],
    script:
        "../../scripts/extensions/planted/measure.py"


add_study(
    "planted",
    parts=expand(rules.plant_patterns.output, search=["krimp", "slim", "evidence"]),
    caption="How exactly each search gives back patterns that were planted in random baskets.",
)
