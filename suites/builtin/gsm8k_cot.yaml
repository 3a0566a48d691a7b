# Cobbe et al., 2021. MIT licence. The prompt is that of Kojima et al., 2022, as in lm-eval's gsm8k_cot_zeroshot.
description: School maths problems, with a chain of thought and no shots
type: generation

data:
  file: gsm8k/test.jsonl
  url: https://raw.githubusercontent.com/openai/grade-school-math/3101c7d5072418e28b9008a6636bde82a006892c/grade_school_math/data/test.jsonl
  sha256: 3730d312f6e3440559ace48831e51066acaca737f6eabec99bccb9e4b3c39d14
  row_count: 1319

shots: {count: 0, fixed: true}
prompt: "Q: {{ question }}\nA: Let's think step by step."
target: "{{ answer }}"
stop: ["Q:", "</s>", "<|im_end|>"]

filters:
  flexible-extract: {regex: '(-?[$0-9.,]{2,})|(-?[0-9]+)', match: last}
  strict-match: {regex: 'The answer is (\-?[0-9\.\,]+).'}
  numeric: number
  majority: [number, majority_vote]
metrics:
  - scorer: exact_match
    ignore_case: true
    ignore: [',', '\$', '(?s).*#### ', '\.$']
