rule find_segments:
    input:
        mushroom=in_project("workflow/data/mushroom.dat.gz"),
        engine=rules.compile_engine.output,
    output:
        "results/work/segments.csv",
    log:
        "results/logs/find_segments.log",
    conda:
        CODER_ENV
    resources:
        mem_mb=CONFIG["memory_mb"],
    params:
        code=study_code("segments"),
        seed=CONFIG["extensions"]["seed"],
    script:
        "../../scripts/extensions/segments/measure.py"


add_study(
    "segments",
    parts=rules.find_segments.output,
    caption="How well KrimpSegments and k-modes give back planted kinds of rows, and known classes.",
)
