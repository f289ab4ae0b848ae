$schema: https://json-schema.org/draft/2020-12/schema
description: The keys of the benchmark target.
type: object
additionalProperties: false
required: [benchmark]
properties:
  benchmark_data: {type: string}
  authors_program: {type: string}
  benchmark:
    type: object
    additionalProperties: false
    required: [cases, first, skip, repeats, repeat_seconds, timeout, rows, quality]
    properties:
      cases: {type: string}
      first: {type: array, items: {type: string}}
      skip: {type: array, items: {type: string}}
      repeats: {type: integer, minimum: 1}
      repeat_seconds: {type: number, minimum: 0}
      timeout: {type: number, exclusiveMinimum: 0}
      rows:
        type: object
        required: [small, large, bulk, broad]
        additionalProperties: false
        patternProperties: {"^(small|large|bulk|broad)$": {type: integer, minimum: 200}}
      quality:
        type: object
        additionalProperties: {type: array, uniqueItems: true, items: {type: string}}
