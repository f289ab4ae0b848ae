# Every rule has "benchmark" in its name: that is how a cluster job knows to read this file.


include: "benchmark_setup.smk"


rule benchmark_start_up:
    input:
        data=BENCHMARK_DATA.get("iris", ROOT / "examples/baskets.csv"),
    output:
        times="results/benchmark/start_up.csv",
        machine="results/benchmark/machine.csv",
    log:
        "results/logs/time_start_up.log",
    conda:
        ENV
    threads: every_core
    resources:
        mem_mb=1000,
    params:
        code=BENCHMARK_CODE,
        repeats=BENCHMARK["benchmark"]["repeats"],
        timeout=BENCHMARK["benchmark"]["timeout"],
    script:
        "../scripts/time_start_up.py"


rule benchmark_case:
    input:
        data=lambda wildcards: BENCHMARK_DATA[CASES[wildcards.case]["dataset"]],
        program=in_project(BENCHMARK["authors_program"]) if "authors_program" in BENCHMARK else [],
        warm=rules.benchmark_start_up.output,
    output:
        "results/work/benchmark/times/{case}.csv",
    log:
        "results/logs/time_case/{case}.log",
    conda:
        ENV
    threads: every_core
    resources:
        mem_mb=4000,
    params:
        code=BENCHMARK_CODE,
        case=lambda wildcards: CASES[wildcards.case],
        repeats=BENCHMARK["benchmark"]["repeats"],
        timeout=BENCHMARK["benchmark"]["timeout"],
    script:
        "../scripts/time_case.py"


rule benchmark_steps:
    input:
        data=lambda wildcards: BENCHMARK_DATA[wildcards.name],
        warm=rules.benchmark_start_up.output,
    output:
        "results/work/benchmark/steps/{name}.csv",
    log:
        "results/logs/ablate_slim/{name}.log",
    conda:
        ENV
    resources:
        mem_mb=1000,
    params:
        code=BENCHMARK_CODE,
    script:
        "../scripts/ablate_slim.py"


rule benchmark_accuracy:
    input:
        data=lambda wildcards: BENCHMARK_DATA[wildcards.name],
        warm=rules.benchmark_start_up.output,
    output:
        "results/work/benchmark/accuracy/{name}.csv",
    log:
        "results/logs/measure_accuracy/{name}.log",
    conda:
        ENV
    resources:
        mem_mb=1000,
    params:
        code=CODE,
        class_items=lambda wildcards: BENCHMARK["benchmark"]["class_items"][wildcards.name],
    script:
        "../scripts/measure_accuracy.py"


use rule gather_search as gather_benchmark with:
    input:
        parts=benchmark_parts,
    output:
        "results/benchmark/{topic,times|steps|accuracy}.csv",
    log:
        "results/logs/gather_benchmark/{topic}.log",


rule plot_benchmark:
    input:
        table="results/benchmark/times.csv",
    output:
        multiext("results/benchmark/times", ".png", ".pdf"),
    log:
        "results/logs/plot_benchmark.log",
    conda:
        ENV
    resources:
        mem_mb=500,
    params:
        code=FIGURE_CODE,
    script:
        "../scripts/plot_benchmark.py"


use rule write_report as write_benchmark_report with:
    input:
        tables=[
            *rules.benchmark_start_up.output,
            *expand(rules.gather_benchmark.output, topic=["times", "steps", "accuracy"]),
        ],
        figure=rules.plot_benchmark.output,
    output:
        "docs/performance.md",
    log:
        "results/logs/write_performance.log",
    params:
        code=REPORT_CODE,
        template="performance.md.j2",
        config={"benchmark": BENCHMARK["benchmark"]},


rule benchmark:
    input:
        "docs/performance.md",
        # As for the default target: ignored by git, so a fresh clone measures everything.
        expand(rules.benchmark_case.output, case=CASES),
