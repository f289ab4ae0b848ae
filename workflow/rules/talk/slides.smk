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
        "../../scripts/slides/compare.py"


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
        "../../scripts/slides/check.py"


rule shuffle_ties:
    input:
        data=data_file,
        candidates=rules.mine.output[0],
        engine=rules.compile_engine.output,
    output:
        "results/work/ties/{dataset}/{source}/{selection}.csv",
    log:
        "results/logs/shuffle_ties/{dataset}/{source}/{selection}.log",
    # The longest jobs go first, so that no core waits for them at the end.
    priority: 1
    conda:
        ENV
    resources:
        mem_mb=CONFIG["memory_mb"],
    params:
        code=MINING_CODE,
        reading=setting("reading", {}),
        options=search_options,
        seeds=lambda wildcards: SLIDES["tie_seeds"][wildcards.source],
    script:
        "../../scripts/slides/shuffle_ties.py"


rule study_ties:
    input:
        parts=expand(
            rules.shuffle_ties.output,
            dataset=SLIDES["dataset"],
            source=SOURCES,
            selection=SELECTIONS,
        ),
        slides=in_project(SLIDES["table"]),
    output:
        ties=table("results/ties.csv"),
        ranges=table("results/tie_ranges.csv"),
        pruning=table("results/tie_pruning.csv"),
        misprints=table("results/misprints.csv"),
    log:
        "results/logs/study_ties.log",
    conda:
        ENV
    resources:
        mem_mb=300,
    params:
        code=CODE,
    script:
        "../../scripts/slides/study_ties.py"


rule plot_slides:
    input:
        **rules.study_ties.output,
        comparison=rules.compare.output[0],
    output:
        slides=figure("results/figures/slides"),
        ties=figure("results/figures/ties"),
        pruning=figure("results/figures/tie_pruning"),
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
        "../../scripts/slides/plot_slides.py"
