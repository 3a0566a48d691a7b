# Chen et al., 2021. MIT licence. A chat model writes the whole function again, which humaneval's stops would cut off.
description: The same functions, asked for in a chat
type: generation

data:
  file: [humaneval/HumanEval.jsonl.gz, humaneval/HumanEval.jsonl]
  url: https://raw.githubusercontent.com/openai/human-eval/6d43fb980f9fee3c892a914eda09951f772ad10d/data/HumanEval.jsonl.gz
  sha256: b796127e635a67f93fb35c04f4cb03cf06f38c8072ee7cee8833d7bee06979ef
  row_count: 164

chat: true
prompt: "Complete this function. Reply with all of it in one code block.\n\n```python\n{{ prompt | trim }}\n```"
max_tokens: 1024

filters:
  code: code_block
metrics:
  - scorer: code
    program: "{{ prompt }}\n{{ output }}\n{{ test }}\ncheck({{ entry_point }})"
