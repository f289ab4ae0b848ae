# The keys of the benchmark target; docs/performance.md has the method.
benchmark_data: null # a folder of datasets, with the subfolders real/ and anomalies/
authors_program: null
benchmark:
  cases: config/benchmark.csv
  skip: [] # parts to leave out
  repeats: 3 # the most runs of one measurement
  repeat_seconds: 6 # no further run starts once this much is spent
  timeout: 180 # seconds for one process
  rows: {small: 1000, large: 100000, bulk: 1000000} # for the calls, and for reading
  # The datasets of each task in workflow/scripts/benchmark/quality/, in the order of the report.
  quality:
    classes: [iris, breast, pima, led7, tictactoe, wine, anneal, nursery, ionosphere, chess, mushroom, chessBig, adult, pendigits]
    filling: [breast, pima, wine, anneal, nursery, ionosphere, chess, mushroom, adult, pendigits]
    outliers: [anomalies/aid362, anomalies/apascal, anomalies/bank, anomalies/cmc, anomalies/krkopt, anomalies/reuters, anomalies/solar]
