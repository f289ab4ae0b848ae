rule rank_outliers:
    input:
        data=data_file,
        engine=rules.compile_engine.output,
    output:
        "results/work/outliers/{dataset}.csv",
    log:
        "results/logs/rank_outliers/{dataset}.log",
    conda:
        ENV
    resources:
        mem_mb=CONFIG["memory_mb"],
    params:
        code=study_code("outliers"),
        reading=setting("reading", {}),
        class_items=setting("class_items"),
        percent=CONFIG["extensions"]["outlier_percent"],
        seed=CONFIG["extensions"]["seed"],
    script:
        "../../scripts/extensions/outliers/measure.py"


add_study(
    "outliers",
    parts=expand(rules.rank_outliers.output, dataset=DATASETS),
    caption="How well KrimpOutliers and two baselines rank known outliers above the other rows.",
)
