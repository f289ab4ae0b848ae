# A job that measures time takes every core, so that it runs alone.


rule generate_input:
    input:
        data=lambda wildcards: DATA.get(wildcards.name, []),
    output:
        "results/work/benchmark/data/{how,generated|tenfold|tenth}/{name,[^.]+}.{ending}",
    log:
        "results/logs/benchmark/data/{how}/{name}.{ending}.log",
    priority: len(PLAN["first"]) + 1
    conda:
        ENV
    resources:
        mem_mb=8000,
    params:
        code=INPUT_CODE,
    script:
        "../scripts/benchmark/generate_input.py"


rule time_cases:
    input:
        data=lambda wildcards: [file_of(case["dataset"]) for case in CASES[wildcards.part]],
    output:
        "results/work/benchmark/times/{part}.csv",
    log:
        "results/logs/benchmark/times/{part}.log",
    priority: lambda wildcards: importance(wildcards.part)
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
        "../scripts/benchmark/timing/cases.py"


rule time_authors:
    input:
        data=lambda wildcards: file_of(AUTHORS_CASES[wildcards.case]["dataset"]),
        program=in_project(CONFIG["authors_program"]) if AUTHORS_CASES else [],
    output:
        "results/work/benchmark/authors/{case}.csv",
    log:
        "results/logs/benchmark/authors/{case}.log",
    priority: lambda wildcards: importance(AUTHORS_CASES[wildcards.case]["part"])
    conda:
        ENV
    threads: every_core
    resources:
        mem_mb=8000,
    params:
        code=TIMER_CODE,
        timer=TIMER,
        case=lambda wildcards: AUTHORS_CASES[wildcards.case],
    script:
        "../scripts/benchmark/timing/authors.py"


rule time_processes:
    input:
        data=lambda wildcards: PROCESSES[wildcards.part],
    output:
        "results/work/benchmark/processes/{part}.csv",
    log:
        "results/logs/benchmark/processes/{part}.log",
    priority: lambda wildcards: importance(wildcards.part)
    conda:
        PEERS_ENV
    threads: every_core
    resources:
        mem_mb=8000,
    params:
        code=TIMING_CODE,
        timer=TIMER,
        rows=PLAN["rows"]["bulk"],
    script:
        "../scripts/benchmark/timing/processes.py"


rule time_calls:
    input:
        table=lambda wildcards: generated("groups", wildcards.size),
        orders=lambda wildcards: generated("orders", wildcards.size),
    output:
        "results/work/benchmark/calls/{part}/{size}.csv",
    log:
        "results/logs/benchmark/calls/{part}/{size}.log",
    priority: lambda wildcards: importance(wildcards.part)
    conda:
        ENV
    threads: every_core
    resources:
        mem_mb=4000,
    params:
        code=TIMING_CODE,
        timer=TIMER,
    script:
        "../scripts/benchmark/timing/calls.py"


rule measure_quality:
    input:
        data=lambda wildcards: [DATA[name] for name in TASKS[wildcards.task] if name in DATA],
    output:
        "results/work/benchmark/quality/{task}/{side,ours|baselines}.csv",
    log:
        "results/logs/benchmark/quality/{task}/{side}.log",
    conda:
        PEERS_ENV
    resources:
        mem_mb=4000,
    params:
        code=quality_code,
        datasets=lambda wildcards: TASKS[wildcards.task],
    script:
        "../scripts/benchmark/measure_quality.py"
