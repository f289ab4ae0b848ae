# A quick run to try the benchmark with. It is merged into benchmark.yaml.
benchmark:
  cases: config/benchmark-small.csv
  skip: [first_runs]
  repeats: 1
  rows: {small: 200, large: 500, bulk: 2000, broad: 200}
