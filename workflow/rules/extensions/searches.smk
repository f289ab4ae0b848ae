rule encode:
    input:
        data=data_file,
        models=search_models,
    output:
        "results/work/searches/{dataset}/encoded.csv",
    log:
        "results/logs/encode/{dataset}.log",
    conda:
        CODER_ENV
    resources:
        mem_mb=500,
    params:
        code=study_code("searches"),
        reading=setting("reading", {}),
    script:
        "../../scripts/extensions/searches/measure.py"


add_study(
    "searches",
    parts=expand(rules.encode.output, dataset=DATASETS),
    caption="The size of each database as independent columns, and under each search.",
)
