$schema: https://json-schema.org/draft/2020-12/schema
description: The workflow's configuration. A failed rule's `expected`, if any, is shown to the user.
type: object
additionalProperties: false
required: [download, download_timeout, datasets, algorithms, item_order, objective, memory_mb, verdicts, extensions]
properties:
  # Snakemake leaves the value of `--config download=true` as text.
  download: {enum: [true, false, "true", "false"], expected: true or false}
  download_timeout: {type: number, exclusiveMinimum: 0}
  datasets:
    type: object
    minProperties: 1
    propertyNames:
      type: string
      pattern: ^[A-Za-z0-9][A-Za-z0-9_-]*$
      expected: a name of letters, digits, _ and -
    additionalProperties: {$ref: "#/$defs/dataset"}
  algorithms:
    type: array
    minItems: 1
    uniqueItems: true
    items: {enum: [Naive, Naive+Sanit, Naive&Prune, All]}
  item_order: {$ref: "#/$defs/item_order"}
  objective: {$ref: "#/$defs/objective"}
  memory_mb: {type: integer, minimum: 500}
  verdicts:
    type: object
    additionalProperties: false
    required: [far_fewer_factor, no_effect_percent]
    properties:
      far_fewer_factor: {type: number, exclusiveMinimum: 1}
      no_effect_percent: {$ref: "#/$defs/percent"}
  slides:
    type: object
    additionalProperties: false
    required: [table, dataset, fitted, tolerance_percent, tie_seeds]
    properties:
      table: {type: string}
      dataset: {type: string}
      fitted:
        type: object
        additionalProperties: false
        required: [min_support, item_order, objective]
        properties:
          min_support: {$ref: "#/$defs/min_support"}
          item_order: {$ref: "#/$defs/item_order"}
          objective: {$ref: "#/$defs/objective"}
      tolerance_percent:
        type: object
        additionalProperties: false
        required: [c_items, c_table, db, compress]
        properties:
          c_items: {$ref: "#/$defs/percent"}
          c_table: {$ref: "#/$defs/percent"}
          db: {$ref: "#/$defs/percent"}
          compress: {$ref: "#/$defs/percent"}
      tie_seeds:
        anyOf:
          - {$ref: "#/$defs/count"}
          - type: object
            additionalProperties: false
            required: [all, closed]
            properties: {all: {$ref: "#/$defs/count"}, closed: {$ref: "#/$defs/count"}}
        expected: "a number of shuffles, or one for each source, such as {all: 24, closed: 200}"
  extensions:
    type: object
    additionalProperties: false
    required: [seed, linked_tables, planted_cases, noise_percent, outlier_percent, folds]
    properties:
      seed: {type: integer, minimum: 0, maximum: 4294967295}
      linked_tables: {$ref: "#/$defs/count"}
      planted_cases:
        type: array
        minItems: 1
        uniqueItems: true
        items: {enum: [small, medium, wide, large, damaged]}
      noise_percent:
        type: array
        minItems: 1
        uniqueItems: true
        items: {type: number, exclusiveMinimum: 0, maximum: 100}
      outlier_percent: {type: number, exclusiveMinimum: 0, maximum: 100}
      folds: {type: integer, minimum: 2}

$defs:
  count: {type: integer, minimum: 1}
  names: {type: [string, integer, array], items: {type: [string, integer]}}
  class_items: {type: array, minItems: 2, uniqueItems: true, items: {type: [string, integer]}}
  percent: {type: number, minimum: 0}
  objective: {enum: [total, data]}
  item_order:
    anyOf: [{enum: [frequent, rare]}, {type: integer}]
    expected: frequent, rare or an integer seed
  min_support:
    anyOf:
      - {type: integer, minimum: 1}
      - {type: number, exclusiveMinimum: 0, maximum: 1}
      - {type: string, pattern: '^([1-9][0-9]*|(?=.*[1-9])(100|[0-9]{1,2}(\.[0-9]+)?) ?%)$'}
    expected: a number of rows (1 or more) or a share up to 100%, such as 50 or 10%
  dataset:
    type: object
    additionalProperties: false
    required: [min_support]
    oneOf: [{required: [url]}, {required: [path]}]
    expected: either a path, or a url with its sha256
    dependentRequired: {url: [sha256], sha256: [url], bundled: [url]}
    properties:
      path: {type: string}
      url: {type: string, pattern: "^https?://[^/]+/.*[^/]$"}
      sha256: {type: string, pattern: "^[0-9a-fA-F]{64}$"}
      bundled: {type: string}
      reading:
        type: object
        additionalProperties: false
        properties:
          layout: {enum: [baskets, table, onehot, pairs]}
          header: {type: boolean}
          columns: {$ref: "#/$defs/names"}
          exclude: {$ref: "#/$defs/names"}
          transaction: {$ref: "#/$defs/names"}
          item: {$ref: "#/$defs/names"}
          list: {$ref: "#/$defs/names"}
          text: {$ref: "#/$defs/names"}
          missing: {$ref: "#/$defs/names"}
          skip_line: {type: [integer, array], minimum: 1, items: {$ref: "#/$defs/count"}}
          keep_case: {type: boolean}
          sheet: {type: string}
          bins: {type: integer, minimum: 0}
          separator: {type: string}
          encoding: {type: string}
      names: {type: string}
      credit: {type: string}
      min_support: {$ref: "#/$defs/min_support"}
      deep_min_support: {$ref: "#/$defs/min_support"}
      class_items: {$ref: "#/$defs/class_items"}
