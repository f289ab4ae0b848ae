rule generate_rows:
    input:
        engine=rules.compile_engine.output,
    output:
        "results/work/generating.csv",
    log:
        "results/logs/generate_rows.log",
    conda:
        CODER_ENV
    resources:
        mem_mb=CONFIG["memory_mb"],
    params:
        code=study_code("generating"),
        seed=CONFIG["extensions"]["seed"],
    script:
        "../../scripts/extensions/generating/measure.py"


add_study(
    "generating",
    parts=rules.generate_rows.output,
    caption="How well gradient boosting tells made-up rows from real ones.",
)
