rule suggest_items:
    input:
        engine=rules.compile_engine.output,
    output:
        "results/work/suggesting.csv",
    log:
        "results/logs/suggest_items.log",
    conda:
        ENV
    resources:
        mem_mb=CONFIG["memory_mb"],
    params:
        code=study_code("suggesting"),
        cases=CONFIG["extensions"]["planted_cases"][:2],
        seed=CONFIG["extensions"]["seed"],
    script:
        "../../scripts/extensions/suggesting/measure.py"


add_study(
    "suggesting",
    parts=rules.suggest_items.output,
    caption="How often a hidden item is among five suggestions, beside two baselines.",
)
