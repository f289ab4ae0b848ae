# Every rule has "benchmark" in its name: that is how a cluster job knows to read this file.
# A job that measures time takes every core, so that it runs alone.


include: "benchmark_setup.smk"


rule benchmark_input:
    input:
        data=lambda wildcards: BENCHMARK_DATA.get(wildcards.name, []),
    output:
        "results/work/benchmark/data/{how}/{name,[^.]+}.{ending}",
    log:
        "results/logs/generate_input/{how}/{name}.{ending}.log",
    wildcard_constraints:
        how="|".join(DERIVED_ENDINGS),
    conda:
        ENV
    resources:
        mem_mb=8000,
    params:
        code=fingerprint([LIB / "synthetic.py"]),
    script:
        "../scripts/generate_input.py"


rule benchmark_cases:
    input:
        data=lambda wildcards: [benchmark_file(case["dataset"]) for case in CASES[wildcards.part]],
    output:
        "results/work/benchmark/times/{part}.csv",
    log:
        "results/logs/time_cases/{part}.log",
    conda:
        ENV
    threads: every_core
    resources:
        mem_mb=8000,
    params:
        code=TIMING_CODE,
        timer=TIMER,
        cases=lambda wildcards: CASES[wildcards.part],
    script:
        "../scripts/time_cases.py"


rule benchmark_authors:
    input:
        data=lambda wildcards: benchmark_file(AUTHORS_CASES[wildcards.case]["dataset"]),
        program=in_project(BENCHMARK["authors_program"]) if AUTHORS_CASES else [],
    output:
        "results/work/benchmark/authors/{case}.csv",
    log:
        "results/logs/time_authors/{case}.log",
    conda:
        ENV
    threads: every_core
    resources:
        mem_mb=4000,
    params:
        code=STOPWATCH_CODE,
        timer=TIMER,
        case=lambda wildcards: AUTHORS_CASES[wildcards.case],
    script:
        "../scripts/time_authors.py"


rule benchmark_processes:
    input:
        data=lambda wildcards: PROCESSES[wildcards.part],
    output:
        "results/work/benchmark/processes/{part}.csv",
    log:
        "results/logs/time_processes/{part}.log",
    conda:
        ENV
    threads: every_core
    resources:
        mem_mb=4000,
    params:
        code=lambda w: STOPWATCH_CODE if w.part == "previous_release" else TIMING_CODE,
        timer=TIMER,
    script:
        "../scripts/time_processes.py"


rule benchmark_calls:
    input:
        data=lambda wildcards: benchmark_table(wildcards.size),
    output:
        "results/work/benchmark/calls/{interface}/{size}.csv",
    log:
        "results/logs/time_calls/{interface}/{size}.log",
    conda:
        ENV
    threads: every_core
    resources:
        mem_mb=4000,
    params:
        code=TIMING_CODE,
        timer=TIMER,
    script:
        "../scripts/time_calls.py"


rule benchmark_quality:
    input:
        data=lambda wildcards: BENCHMARK_DATA[wildcards.name],
    output:
        "results/work/benchmark/quality/{task,classes|filling|outliers}/{name}.csv",
    log:
        "results/logs/measure_quality/{task}/{name}.log",
    conda:
        ENV
    resources:
        mem_mb=2000,
    params:
        code=CODE,
        class_items=lambda wildcards: PLAN["class_items"].get(wildcards.name),
    script:
        "../scripts/measure_quality.py"


use rule gather_search as gather_benchmark with:
    input:
        parts=lambda wildcards: TOPICS[wildcards.topic],
    output:
        "results/benchmark/{topic,times|authors|processes|calls|quality}.csv",
    log:
        "results/logs/gather_benchmark/{topic}.log",


rule judge_benchmark:
    input:
        tables=expand(rules.gather_benchmark.output, topic=TOPICS),
    output:
        "results/benchmark/targets.csv",
    log:
        "results/logs/judge_benchmark.log",
    conda:
        ENV
    resources:
        mem_mb=500,
    params:
        code=CODE,
    script:
        "../scripts/judge_benchmark.py"


rule benchmark_machine:
    input:
        rules.judge_benchmark.output,
    output:
        "results/benchmark/machine.csv",
    log:
        "results/logs/name_machine.log",
    conda:
        ENV
    resources:
        mem_mb=500,
    script:
        "../scripts/name_machine.py"


rule plot_benchmark:
    input:
        times="results/benchmark/times.csv",
        authors="results/benchmark/authors.csv" if AUTHORS_CASES else [],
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
            *rules.judge_benchmark.input,
            *rules.judge_benchmark.output,
            *rules.benchmark_machine.output,
        ],
        figure=rules.plot_benchmark.output,
    output:
        "docs/performance.md",
    log:
        "results/logs/write_performance.log",
    params:
        code=REPORT_CODE,
        template="performance.md.j2",
        config={"benchmark": {"rows": PLAN["rows"], **TIMER}},


rule benchmark:
    input:
        "docs/performance.md",
        # As for the default target: ignored by git, so a fresh clone measures everything.
        *TOPICS.values(),
