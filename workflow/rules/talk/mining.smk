rule count_itemsets:
    input:
        data=data_file,
    output:
        "results/work/itemsets/{dataset}/size.json",
    log:
        "results/logs/count_itemsets/{dataset}.log",
    conda:
        ENV
    resources:
        mem_mb=500,
    params:
        code=MINING_CODE,
        reading=setting("reading", {}),
        min_support=setting("min_support"),
        memory_mb=CONFIG["memory_mb"],
    script:
        "../../scripts/talk/count_itemsets.py"


rule mine:
    input:
        data=data_file,
        counted=rules.count_itemsets.output[0],
    output:
        "results/work/itemsets/{dataset}/{source}.npz",
    log:
        "results/logs/mine/{dataset}/{source}.log",
    conda:
        ENV
    resources:
        mem_mb=CONFIG["memory_mb"],
    params:
        code=MINING_CODE,
        reading=setting("reading", {}),
    script:
        "../../scripts/talk/mine.py"
