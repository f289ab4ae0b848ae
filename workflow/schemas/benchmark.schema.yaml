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
    required: [cases, repeats, timeout, class_items]
    properties:
      cases: {type: string}
      repeats: {type: integer, minimum: 1}
      timeout: {type: number, exclusiveMinimum: 0}
      class_items:
        type: object
        additionalProperties: {type: array, minItems: 2, uniqueItems: true, items: {type: [string, integer]}}
