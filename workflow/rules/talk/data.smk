rule download:
    output:
        "results/work/downloaded/{dataset}/{file}",
    log:
        "results/logs/download/{dataset}/{file}.log",
    localrule: True
    conda:
        ENV
    resources:
        mem_mb=200,
    params:
        url=setting("url"),
        sha256=setting("sha256"),
        timeout=CONFIG["download_timeout"],
    script:
        "../../scripts/common/download.py"


rule unpack:
    input:
        bundled=lambda wildcards: in_project(DATASETS[wildcards.dataset]["bundled"]),
    output:
        "results/work/bundled/{dataset}/{file}",
    log:
        "results/logs/unpack/{dataset}/{file}.log",
    localrule: True
    conda:
        ENV
    resources:
        mem_mb=200,
    params:
        sha256=setting("sha256"),
    script:
        "../../scripts/common/unpack.py"
