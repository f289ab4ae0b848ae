rule gather:
    input:
        parts=lambda wildcards: TABLES[wildcards.table],
    output:
        "results/benchmark/{table,times|authors|processes|calls|quality}.csv",
    log:
        "results/logs/benchmark/gather/{table}.log",
    conda:
        ENV
    resources:
        mem_mb=300,
    script:
        "../scripts/common/gather.py"


rule judge:
    input:
        tables=expand(rules.gather.output, table=TABLES),
    output:
        "results/benchmark/targets.csv",
    log:
        "results/logs/benchmark/judge.log",
    conda:
        PEERS_ENV
    resources:
        mem_mb=500,
    params:
        code=fingerprint(REPORT_CODE, "benchmark/quality/*.py"),
        # A mean over only some of its datasets says nothing about a task's targets.
        tasks=[task for task, names in TASKS.items() if names == PLAN["quality"][task]],
    script:
        "../scripts/benchmark/judge.py"


rule name_machine:
    input:
        rules.judge.output,
    output:
        "results/benchmark/machine.csv",
    log:
        "results/logs/benchmark/name_machine.log",
    conda:
        ENV
    resources:
        mem_mb=500,
    script:
        "../scripts/benchmark/name_machine.py"


rule plot_times:
    input:
        times="results/benchmark/times.csv",
        authors="results/benchmark/authors.csv" if AUTHORS_CASES else [],
    output:
        multiext("results/benchmark/times", ".png", ".pdf"),
    log:
        "results/logs/benchmark/plot_times.log",
    conda:
        ENV
    resources:
        mem_mb=500,
    params:
        code=FIGURE_CODE,
    script:
        "../scripts/benchmark/plot.py"


rule write_report:
    input:
        tables=[*rules.judge.input, *rules.judge.output, *rules.name_machine.output],
        figure=rules.plot_times.output,
    output:
        "docs/performance.md",
    log:
        "results/logs/benchmark/write_report.log",
    conda:
        ENV
    resources:
        mem_mb=300,
    params:
        code=fingerprint(REPORT_CODE, "benchmark/**/*.j2"),
        template="benchmark/report.md.j2",
        config={"benchmark": {"rows": PLAN["rows"], **TIMER}},
    script:
        "../scripts/common/write_report.py"
