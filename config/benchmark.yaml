# The keys of the benchmark target; docs/performance.md has the method.
benchmark_data: null # a folder of NAME.dat or NAME.dat.gz files
authors_program: null
benchmark:
  cases: config/benchmark.csv
  repeats: 3
  timeout: 120 # seconds for one process
  class_items: {mushroom: [1, 2], tictactoe: [28, 29], ionosphere: [156, 157], pima: [37, 38]}
