rule rank_baskets:
    input:
        engine=rules.compile_engine.output,
    output:
        "results/work/odd_baskets.csv",
    log:
        "results/logs/rank_baskets.log",
    conda:
        ENV
    resources:
        mem_mb=CONFIG["memory_mb"],
    params:
        code=study_code("odd_baskets"),
        cases=CONFIG["extensions"]["planted_cases"][:2],
        seed=CONFIG["extensions"]["seed"],
    script:
        "../../scripts/extensions/odd_baskets/measure.py"


add_study(
    "odd_baskets",
    parts=rules.rank_baskets.output,
    caption="How well baskets of random items and ordinary lengths are ranked above the others.",
)
