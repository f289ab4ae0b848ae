rule fill_in_numbers:
    input:
        engine=rules.compile_engine.output,
    output:
        "results/work/filling_numbers.csv",
    log:
        "results/logs/fill_in_numbers.log",
    conda:
        CODER_ENV
    resources:
        mem_mb=CONFIG["memory_mb"],
    params:
        code=study_code("filling_numbers"),
        seed=CONFIG["extensions"]["seed"],
    script:
        "../../scripts/extensions/filling_numbers/measure.py"


add_study(
    "filling_numbers",
    parts=rules.fill_in_numbers.output,
    caption="How far filled-in numbers are from the hidden ones, beside three baselines.",
)
