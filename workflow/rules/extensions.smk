# Studies past the talk, in the order of the report. docs/workflow.md says how to add one.


include: "extensions/common.smk"
include: "extensions/search.smk"
include: "extensions/chance.smk"
include: "extensions/links.smk"
include: "extensions/planted.smk"
include: "extensions/searches.smk"
include: "extensions/noise.smk"
include: "extensions/outliers.smk"
include: "extensions/odd_baskets.smk"
include: "extensions/filling.smk"
include: "extensions/filling_numbers.smk"
include: "extensions/suggesting.smk"
include: "extensions/generating.smk"
include: "extensions/accuracy.smk"
include: "extensions/segments.smk"
include: "extensions/changes.smk"


use rule gather_search as gather_study with:
    input:
        parts=lambda wildcards: STUDIES[wildcards.study]["parts"],
    output:
        table("results/extensions/{study,[a-z_]+}.csv", "Extensions"),
    log:
        "results/logs/gather_study/{study}.log",


rule plot_study:
    input:
        table="results/extensions/{study}.csv",
    output:
        figure("results/extensions/figures/{study}", "extension", "Extensions"),
    log:
        "results/logs/plot_study/{study}.log",
    conda:
        ENV
    resources:
        mem_mb=500,
    params:
        code=lambda wildcards: fingerprint(FIGURE_CODE, f"extensions/{wildcards.study}/figure.py"),
        caption=lambda wildcards: STUDIES[wildcards.study]["caption"],
    script:
        "../scripts/extensions/plot.py"


use rule write_report as write_extensions_report with:
    input:
        tables=expand(rules.gather_study.output, study=STUDIES),
        figures=expand(rules.plot_study.output, study=STUDIES),
    output:
        "results/extensions/README.md",
    log:
        "results/logs/write_extensions_report.log",
    params:
        code=fingerprint(REPORT_CODE, "extensions/**/*.j2"),
        template="extensions/report.md.j2",
        config=CONFIG,


rule extensions:
    input:
        "results/extensions/README.md",
        # Git ignores the parts, so a fresh clone never takes the committed results on trust.
        [study["parts"] for study in STUDIES.values()],
