# Sakaguchi et al., 2019. CC BY licence.
description: Which of two nouns fills the blank in a sentence
type: multiple_context

data:
  test:
    - file: winogrande/validation.parquet
      url: hf://datasets/allenai/winogrande@01e74176c63542e6b0bcb004dcdea22d94fb67b5/winogrande_xl/validation-00000-of-00001.parquet
      row_count: 1267
    - file: winogrande/dev.jsonl
  shots:
    - file: winogrande/train.parquet
      url: hf://datasets/allenai/winogrande@01e74176c63542e6b0bcb004dcdea22d94fb67b5/winogrande_xl/train-00000-of-00001.parquet
      row_count: 40398
    - file: [winogrande/train_xl.jsonl, winogrande/train_xs.jsonl]

choices:
  - "{{ sentence[:sentence.index('_')] }}{{ option1 }}"
  - "{{ sentence[:sentence.index('_')] }}{{ option2 }}"
target: "{{ sentence[sentence.index('_') + 1:] | trim }}"
answer: "{{ answer }}"
answer_format: number
metrics: [acc]
