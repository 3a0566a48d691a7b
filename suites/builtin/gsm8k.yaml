# Cobbe et al., 2021. MIT licence.
description: School maths problems
type: generation

data:
  test:
    file: gsm8k/test.jsonl
    url: https://raw.githubusercontent.com/openai/grade-school-math/3101c7d5072418e28b9008a6636bde82a006892c/grade_school_math/data/test.jsonl
    sha256: 3730d312f6e3440559ace48831e51066acaca737f6eabec99bccb9e4b3c39d14
    row_count: 1319
  shots:
    file: gsm8k/train.jsonl
    url: https://raw.githubusercontent.com/openai/grade-school-math/3101c7d5072418e28b9008a6636bde82a006892c/grade_school_math/data/train.jsonl
    sha256: 17f347dc51477c50d4efb83959dbb7c56297aba886e5544ee2aaed3024813465
    row_count: 7473

shots: {count: 5, draw_spare: false}
prompt: "Question: {{ question }}\nAnswer:"
target: "{{ answer }}"
stop: ["Question:", "</s>", "<|im_end|>"]

# The first two are lm-eval's, which compare text. The others read a number, however it is written.
filters:
  strict-match: {regex: '#### (\-?[0-9\.\,]+)'}
  flexible-extract: {regex: '(-?[$0-9.,]{2,})|(-?[0-9]+)', match: last}
  numeric: number
  majority: [number, majority_vote]
metrics:
  - scorer: exact_match
    ignore_case: true
    ignore: [',', '\$', '(?s).*#### ', '\.$']
