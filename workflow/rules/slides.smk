rule compare:
    input:
        ours="results/table.csv",
        slides=in_project(SLIDES["table"]),
    output:
        table("results/comparison.csv"),
    log:
        "results/logs/compare.log",
    conda:
        ENV
    resources:
        mem_mb=300,
    params:
        code=CODE,
        dataset=SLIDES["dataset"],
        algorithms=CONFIG["algorithms"],
        tolerances=SLIDES["tolerance_percent"],
    script:
        "../scripts/compare.py"


rule check:
    input:
        comparison=rules.compare.output[0],
        # Last of all, so that a failed check leaves a report that shows why.
        report="results/README.md",
    output:
        "results/work/slides.reproduced",
    log:
        "results/logs/check.log",
    localrule: True
    conda:
        ENV
    resources:
        mem_mb=300,
    params:
        code=CODE,
    script:
        "../scripts/check.py"


rule vary_ties:
    input:
        data=data_file,
        engine=rules.compile_engine.output,
    output:
        "results/work/ties/{dataset}/{source}/{selection}.csv",
    log:
        "results/logs/vary_ties/{dataset}/{source}/{selection}.log",
    conda:
        ENV
    resources:
        mem_mb=CONFIG["memory_mb"],
    params:
        code=CODE,
        reading=setting("reading", {}),
        min_support=setting("min_support"),
        objective=CONFIG["objective"],
        seeds=SLIDES["tie_seeds"],
    script:
        "../scripts/vary_ties.py"


use rule gather_search as gather_ties with:
    input:
        parts=expand(
            rules.vary_ties.output,
            dataset=SLIDES["dataset"],
            source=SOURCES,
            selection=SELECTIONS,
        ),
    output:
        table("results/ties.csv"),
    log:
        "results/logs/gather_ties.log",


rule plot_slides:
    input:
        comparison=rules.compare.output[0],
        ties=rules.gather_ties.output[0],
    output:
        slides=figure("results/figures/slides"),
        ties=figure("results/figures/ties"),
    log:
        "results/logs/plot_slides.log",
    conda:
        ENV
    resources:
        mem_mb=500,
    params:
        code=FIGURE_CODE,
        dataset=SLIDES["dataset"],
    script:
        "../scripts/plot_slides.py"
