rule plant_link:
    input:
        engine=rules.compile_engine.output,
    output:
        "results/work/links/{search,krimp|slim|evidence|rules|fisher}.csv",
    log:
        "results/logs/plant_link/{search}.log",
    conda:
        ENV
    resources:
        mem_mb=CONFIG["memory_mb"],
    params:
        code=study_code("links"),
        tables=CONFIG["extensions"]["linked_tables"],
        seed=CONFIG["extensions"]["seed"],
    script:
        "../../scripts/extensions/links/measure.py"


add_study(
    "links",
    parts=expand(rules.plant_link.output, search=["krimp", "slim", "evidence", "rules", "fisher"]),
    caption="How often each search reports a link between two columns, against its strength.",
)
