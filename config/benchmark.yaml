# The settings of the benchmark. docs/performance.md describes its method.
benchmark_data: null # a folder of datasets, with the subfolders real/, anomalies/ and density/
authors_program: null # the path of the C++ program of Krimp's authors
benchmark:
  cases: config/benchmark.csv
  # These parts run before the others, in this order.
  first: [krimp, hard, default, mlxtend, shop, big_shop, made_up_rows, many_columns, reading, hard_bms1, hard_chess, limits, reading_alone, first_runs, commands, functions, estimators, large]
  skip: [] # parts and tasks to leave out
  repeats: 3 # the most runs of one measurement
  repeat_seconds: 2.5 # no further run starts once this much is spent
  timeout: 600 # seconds for one process
  rows: {small: 1000, large: 100000, bulk: 1000000, broad: 2000} # of the generated inputs
  # The datasets of each task in workflow/scripts/benchmark/quality/, in the order of the report.
  quality:
    density: [density/nltcs, density/dna, density/plants, density/jester, density/accidents]
    classes: [iris, breast, pima, led7, tictactoe, wine, anneal, nursery, ionosphere, chess, mushroom, chessBig, adult, pendigits]
    filling: [breast, pima, wine, anneal, nursery, ionosphere, chess, mushroom, adult, pendigits]
    filling_numbers: [own/iris, own/wine, own/diabetes, own/breast_cancer, own/penguins]
    suggesting: [groceries, real/bakery, real/online-retail, plants, density/jester]
    generating: [real/adult, real/titanic, real/survey-flying]
    outliers: [anomalies/aid362, anomalies/apascal, anomalies/bank, anomalies/cmc, anomalies/krkopt, anomalies/reuters, anomalies/solar]
    odd_baskets: [groceries, bms2]
