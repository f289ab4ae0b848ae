rule find_changes:
    input:
        engine=rules.compile_engine.output,
    output:
        "results/work/changes.csv",
    log:
        "results/logs/find_changes.log",
    conda:
        ENV
    resources:
        mem_mb=CONFIG["memory_mb"],
    params:
        code=study_code("changes"),
        seed=CONFIG["extensions"]["seed"],
    script:
        "../../scripts/extensions/changes/measure.py"


add_study(
    "changes",
    parts=rules.find_changes.output,
    caption="How often krimp.changes and a chi-squared test name just the items that changed.",
)
