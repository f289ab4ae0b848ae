# The keys of the benchmark target; docs/performance.md has the method.
benchmark_data: null # a folder of datasets, with the subfolders real/ and anomalies/
authors_program: null
benchmark:
  previous_release: null # a checkout of version 0.1, whose first runs ours are held against
  cases: config/benchmark.csv
  skip: [] # parts to leave out
  repeats: 3 # the most runs of one measurement
  repeat_seconds: 6 # no further run starts once this much is spent
  timeout: 180 # seconds for one process
  rows: {small: 1000, large: 100000, bulk: 1000000} # for the calls, and for reading
  class_items:
    iris: [17, 18, 19]
    breast: [19, 20]
    pima: [37, 38]
    led7: [15, 16, 17, 18, 19, 20, 21, 22, 23, 24]
    tictactoe: [28, 29]
    wine: [66, 67, 68]
    anneal: [68, 69, 70, 71, 72, 73]
    nursery: [28, 29, 30, 31, 32]
    ionosphere: [156, 157]
    chess: [1, 2]
    mushroom: [1, 2]
    chessBig: [41, 42, 43, 44, 45, 46, 47, 48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 58]
    adult: [96, 97]
    pendigits: [80, 81, 82, 83, 84, 85, 86, 87, 88, 89]
  filling: [breast, pima, wine, anneal, nursery, ionosphere, chess, mushroom, adult, pendigits]
