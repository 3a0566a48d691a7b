# Chen et al., 2021. MIT licence.
description: Python functions to complete
type: generation

data:
  file: [humaneval/HumanEval.jsonl.gz, humaneval/HumanEval.jsonl]
  url: https://raw.githubusercontent.com/openai/human-eval/6d43fb980f9fee3c892a914eda09951f772ad10d/data/HumanEval.jsonl.gz
  sha256: b796127e635a67f93fb35c04f4cb03cf06f38c8072ee7cee8833d7bee06979ef
  row_count: 164

prompt: "{{ prompt }}"
max_tokens: 1024
stop: ["\nclass", "\ndef", "\n#", "\nif", "\nprint"]

metrics:
  - scorer: code
    program: "{{ prompt }}{{ output }}\n{{ test }}\ncheck({{ entry_point }})"
