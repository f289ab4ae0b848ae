rule plant_noise:
    input:
        data=data_file,
        engine=rules.compile_engine.output,
    output:
        "results/work/noise/{dataset}/{kind,uniform|weighted}/{search,krimp|slim}.csv",
    log:
        "results/logs/plant_noise/{dataset}/{kind}/{search}.log",
    conda:
        ENV
    resources:
        mem_mb=CONFIG["memory_mb"],
    params:
        code=study_code("noise"),
        reading=setting("reading", {}),
        krimp_options=search_options,
        percents=CONFIG["extensions"]["noise_percent"],
        seed=CONFIG["extensions"]["seed"],
    script:
        "../../scripts/extensions/noise/measure.py"


add_study(
    "noise",
    parts=expand(
        rules.plant_noise.output,
        dataset=DATASETS,
        kind=["uniform", "weighted"],
        search=["krimp", "slim"],
    ),
    caption="How well the noise test finds random rows planted in the database.",
)
