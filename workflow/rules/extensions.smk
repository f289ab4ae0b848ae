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
        code=CODE,
        reading=setting("reading", {}),
        min_support=setting("deep_min_support"),
    script:
        "../scripts/search.py"


rule encode:
    input:
        data=data_file,
        models=search_models,
    output:
        "results/work/searches/{dataset}/encoded.csv",
    log:
        "results/logs/encode/{dataset}.log",
    conda:
        "../envs/extensions.yaml"
    resources:
        mem_mb=500,
    params:
        code=CODE,
        reading=setting("reading", {}),
    script:
        "../scripts/encode.py"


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
        code=CODE,
        reading=setting("reading", {}),
        seed=CONFIG["extensions"]["seed"],
    script:
        "../scripts/shuffle_data.py"


rule plant_patterns:
    input:
        engine=rules.compile_engine.output,
    output:
        "results/work/planted/{search,krimp|slim|evidence}.csv",
    log:
        "results/logs/plant_patterns/{search}.log",
    conda:
        ENV
    resources:
        mem_mb=CONFIG["memory_mb"],
    params:
        code=CODE,
        cases=CONFIG["extensions"]["planted_cases"],
        seed=CONFIG["extensions"]["seed"],
    script:
        "../scripts/plant_patterns.py"


rule plant_noise:
    input:
        data=data_file,
        engine=rules.compile_engine.output,
    output:
        "results/work/noise/{dataset}/{kind,uniform|weighted}/{search,krimp|slim}.csv",
    log:
        "results/logs/plant_noise/{dataset}/{kind}/{search}.log",
    conda:
        ENV
    resources:
        mem_mb=CONFIG["memory_mb"],
    params:
        code=CODE,
        reading=setting("reading", {}),
        krimp_options=search_options,
        percents=CONFIG["extensions"]["noise_percent"],
        seed=CONFIG["extensions"]["seed"],
    script:
        "../scripts/plant_noise.py"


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
        code=CODE,
        reading=setting("reading", {}),
        class_items=setting("class_items"),
        percent=CONFIG["extensions"]["outlier_percent"],
        seed=CONFIG["extensions"]["seed"],
    script:
        "../scripts/rank_outliers.py"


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
        code=CODE,
        reading=setting("reading", {}),
        seed=CONFIG["extensions"]["seed"],
    script:
        "../scripts/fill_in.py"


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
        code=CODE,
        reading=setting("reading", {}),
        class_items=setting("class_items"),
        folds=CONFIG["extensions"]["folds"],
        seed=CONFIG["extensions"]["seed"],
    script:
        "../scripts/classify.py"


use rule gather_search as gather_extension with:
    input:
        parts=lambda wildcards: extension_parts()[wildcards.topic],
    output:
        table("results/extensions/{topic,[a-z]+}.csv", "Extensions"),
    log:
        "results/logs/gather_extension/{topic}.log",


rule plot_extension:
    input:
        table="results/extensions/{topic}.csv",
    output:
        figure("results/extensions/figures/{topic}", "extension", "Extensions"),
    log:
        "results/logs/plot_extension/{topic}.log",
    conda:
        ENV
    resources:
        mem_mb=500,
    params:
        code=FIGURE_CODE,
    script:
        "../scripts/plot_extension.py"


use rule write_report as write_extensions_report with:
    input:
        tables=expand(rules.gather_extension.output, topic=extension_parts()),
        figures=expand(rules.plot_extension.output, topic=extension_parts()),
    output:
        "results/extensions/README.md",
    log:
        "results/logs/write_extensions_report.log",
    params:
        code=REPORT_CODE,
        template="extensions.md.j2",
        config=CONFIG,


rule extensions:
    input:
        "results/extensions/README.md",
        # As for the default target: ignored by git, so a fresh clone recomputes everything.
        list(extension_parts().values()),
