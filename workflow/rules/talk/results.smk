rule tabulate:
    input:
        models=ALL_MODELS,
    output:
        csv=table("results/table.csv"),
        sanitize=table("results/sanitize.csv"),
        markdown="results/table.md",
    log:
        "results/logs/tabulate.log",
    conda:
        ENV
    resources:
        mem_mb=500,
    params:
        code=TABLE_CODE,
        algorithms=CONFIG["algorithms"],
    script:
        "../../scripts/talk/write_table.py"


rule judge:
    input:
        models=ALL_MODELS,
    output:
        table("results/verdicts.csv"),
    log:
        "results/logs/judge.log",
    conda:
        ENV
    resources:
        mem_mb=500,
    params:
        code=CODE,
        thresholds=CONFIG["verdicts"],
    script:
        "../../scripts/talk/judge.py"


rule plot_curves:
    input:
        models=expand(MODEL, source=SOURCES, selection=SELECTIONS, allow_missing=True),
        itemsets=expand(rules.mine.output, source=SOURCES, allow_missing=True),
    output:
        pruning=figure("results/figures/{dataset}/pruning", dataset="{dataset}"),
        closed=figure("results/figures/{dataset}/closed-vs-all", dataset="{dataset}"),
    log:
        "results/logs/plot_curves/{dataset}.log",
    conda:
        ENV
    resources:
        mem_mb=500,
    params:
        code=FIGURE_CODE,
    script:
        "../../scripts/talk/plot_curves.py"


rule plot_patterns:
    input:
        model=TALK_MODEL,
        names=names_file,
    output:
        figure("results/figures/{dataset}/patterns", dataset="{dataset}"),
    log:
        "results/logs/plot_patterns/{dataset}.log",
    conda:
        ENV
    resources:
        mem_mb=500,
    params:
        code=FIGURE_CODE,
    script:
        "../../scripts/talk/plot_patterns.py"


rule write_report:
    input:
        tables=expand(
            "results/{name}.csv",
            name=["table", "sanitize", "verdicts", "search"]
            + (["comparison", "tie_ranges", "tie_pruning", "misprints"] if SLIDES else []),
        ),
        figures=expand(rules.plot_curves.output + rules.plot_patterns.output, dataset=DATASETS),
        slides_figures=expand(
            "results/figures/{name}.png", name=["slides", "ties", "tie_pruning"] if SLIDES else []
        ),
    output:
        "results/README.md",
    log:
        "results/logs/write_report.log",
    conda:
        ENV
    resources:
        mem_mb=300,
    params:
        code=TABLE_CODE,
        template="talk/report.md.j2",
        config=CONFIG | {"at_fitted_settings": at_fitted_settings()},
    script:
        SCRIPTS / "common/write_report.py"
