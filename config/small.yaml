# A quick run to try a cluster with. It is merged into config.yaml, where null drops a section.
datasets:
  mushroom: {min_support: 3000, deep_min_support: null}
  chess: null
slides: null
extensions: {linked_tables: 2, planted_cases: [small]}
