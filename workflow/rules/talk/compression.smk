rule compile_engine:
    output:
        "results/work/engine.compiled",
    log:
        "results/logs/compile_engine.log",
    priority: 1
    conda:
        ENV
    resources:
        mem_mb=1000,
    params:
        code=CODE,
    script:
        "../../scripts/common/compile_engine.py"


rule compress:
    input:
        data=data_file,
        candidates=rules.mine.output[0],
        engine=rules.compile_engine.output,
    output:
        selected=MODEL,
        sanitized=SANITIZED,
    log:
        "results/logs/compress/{dataset}/{source}/{selection}.log",
    conda:
        ENV
    threads: 2
    resources:
        mem_mb=CONFIG["memory_mb"],
    params:
        code=MINING_CODE,
        reading=setting("reading", {}),
        options=search_options,
    script:
        "../../scripts/talk/compress.py"


rule check_search:
    input:
        data=data_file,
        models=expand(MODEL, source=SOURCES, selection=SELECTIONS, allow_missing=True),
        itemsets=expand(rules.mine.output, source=SOURCES, allow_missing=True),
    output:
        "results/work/search/{dataset}.csv",
    log:
        "results/logs/check_search/{dataset}.log",
    conda:
        ENV
    threads: 2
    resources:
        mem_mb=CONFIG["memory_mb"],
    params:
        code=CODE,
        reading=setting("reading", {}),
        options=search_options,
    script:
        "../../scripts/talk/check_search.py"


rule gather_search:
    input:
        parts=expand(rules.check_search.output, dataset=DATASETS),
    output:
        table("results/search.csv"),
    log:
        "results/logs/gather_search.log",
    localrule: True
    conda:
        ENV
    resources:
        mem_mb=300,
    params:
        code=CODE,
    script:
        SCRIPTS / "common/gather.py"
