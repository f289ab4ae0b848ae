rule classify:
    input:
        data=data_file,
        engine=rules.compile_engine.output,
    output:
        "results/work/accuracy/{dataset}/{classifier,krimp|logistic}.csv",
    log:
        "results/logs/classify/{dataset}/{classifier}.log",
    conda:
        ENV
    threads: 2
    resources:
        mem_mb=CONFIG["memory_mb"],
    params:
        code=study_code("accuracy"),
        reading=setting("reading", {}),
        class_items=setting("class_items"),
        folds=CONFIG["extensions"]["folds"],
        seed=CONFIG["extensions"]["seed"],
    script:
        "../../scripts/extensions/accuracy/measure.py"


add_study(
    "accuracy",
    parts=expand(
        rules.classify.output,
        dataset=datasets_with("class_items"),
        classifier=["krimp", "logistic"],
    ),
    caption="Cross-validated accuracy of KrimpClassifier and of logistic regression.",
)
