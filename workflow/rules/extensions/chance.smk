rule shuffle_data:
    input:
        data=data_file,
        models=lambda wildcards: search_models(wildcards, deep=False),
    output:
        "results/work/chance/{dataset}.csv",
    log:
        "results/logs/shuffle_data/{dataset}.log",
    conda:
        ENV
    resources:
        mem_mb=CONFIG["memory_mb"],
    params:
        code=study_code("chance"),
        reading=setting("reading", {}),
        seed=CONFIG["extensions"]["seed"],
    script:
        "../../scripts/extensions/chance/measure.py"


add_study(
    "chance",
    parts=expand(rules.shuffle_data.output, dataset=DATASETS),
    caption="The patterns that each search reports in the real data, and in the same data shuffled.",
)
