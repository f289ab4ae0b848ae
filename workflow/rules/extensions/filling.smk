rule fill_in:
    input:
        data=data_file,
        engine=rules.compile_engine.output,
    output:
        "results/work/filling/{dataset}.csv",
    log:
        "results/logs/fill_in/{dataset}.log",
    conda:
        ENV
    resources:
        mem_mb=CONFIG["memory_mb"],
    params:
        code=study_code("filling"),
        reading=setting("reading", {}),
        seed=CONFIG["extensions"]["seed"],
    script:
        "../../scripts/extensions/filling/measure.py"


add_study(
    "filling",
    parts=expand(rules.fill_in.output, dataset=DATASETS),
    caption="How often KrimpImputer and two baselines fill in a hidden cell rightly.",
)
