# Reproduce "Item Sets that Compress". docs/workflow.md describes the targets and the config.


include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/mining.smk"
include: "workflow/rules/compression.smk"
include: "workflow/rules/results.smk"
include: "workflow/rules/extensions.smk"


if SLIDES:

    include: "workflow/rules/slides.smk"


if benchmark_wanted():

    include: "workflow/rules/benchmark.smk"


report: "workflow/report/workflow.rst"


rule all:
    default_target: True
    input:
        "results/README.md",
        rules.check.output if at_fitted_settings() else [],
        # Git ignores the models, so a fresh clone never takes the committed results on trust.
        ALL_MODELS,
