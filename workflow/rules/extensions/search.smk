# The code tables that several studies compare.


rule search:
    input:
        data=data_file,
        engine=rules.compile_engine.output,
    output:
        "results/work/searches/{dataset}/{search,krimp|slim|evidence}.json",
    log:
        "results/logs/search/{dataset}/{search}.log",
    conda:
        ENV
    threads: 2
    resources:
        mem_mb=CONFIG["memory_mb"],
    params:
        code=fingerprint(CODE, "lib/evaluation/searches.py"),
        reading=setting("reading", {}),
        min_support=setting("deep_min_support"),
    script:
        "../../scripts/extensions/searches/search.py"
