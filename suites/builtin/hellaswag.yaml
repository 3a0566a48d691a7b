# Zellers et al., 2019. MIT licence.
description: The likeliest ending of an everyday scene

data:
  test:
    - file: hellaswag/validation.parquet
      url: hf://datasets/Rowan/hellaswag@218ec52e09a7e7462a5400043bb9a69a41d06b76/data/validation-00000-of-00001.parquet
      row_count: 10042
    - file: [hellaswag/hellaswag_val.jsonl, hellaswag/hellaswag_val_sample1000.jsonl]
  shots:
    - file: hellaswag/train.parquet
      url: hf://datasets/Rowan/hellaswag@218ec52e09a7e7462a5400043bb9a69a41d06b76/data/train-00000-of-00001.parquet
      row_count: 39905
    - file: hellaswag/hellaswag_train.jsonl

# The filters remove WikiHow's [header] and [step] marks.
prompt: >-
  {{ (activity_label ~ ': ' ~ ctx_a ~ ' ' ~ ctx_b | capitalize) | trim
  | replace(' [title]', '. ') | regex_replace('\[.*?\]', '') | replace('  ', ' ') }}
choices: >-
  {{ endings | map('trim')
  | map('replace', ' [title]', '. ') | map('regex_replace', '\[.*?\]', '') | map('replace', '  ', ' ') | list }}
answer: "{{ label }}"
answer_format: index
metrics: [acc, acc_norm]
