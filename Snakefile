# Reproduce "Item Sets that Compress". docs/workflow.md describes the targets and the config.


include: "workflow/rules/common.smk"
include: "workflow/rules/talk/settings.smk"
include: "workflow/rules/talk/data.smk"
include: "workflow/rules/talk/mining.smk"
include: "workflow/rules/talk/compression.smk"
include: "workflow/rules/talk/results.smk"
include: "workflow/rules/extensions.smk"


if SLIDES:

    include: "workflow/rules/talk/slides.smk"


report: "workflow/report/workflow.rst"


rule all:
    default_target: True
    input:
        "results/README.md",
        rules.check.output if at_fitted_settings() else [],
        # Git ignores the models, so a fresh clone never takes the committed results on trust.
        ALL_MODELS,
