# Zhou et al., 2023. CC BY 4.0 licence.
description: Instructions that a program can check
type: generation

data:
  file: ifeval/input_data.jsonl
  url: hf://datasets/google/IFEval@main/ifeval_input_data.jsonl
  row_count: 541

prompt: "{{ prompt }}"
max_tokens: 1280

metrics:
  - scorer: instructions
    kinds: "{{ instruction_id_list }}"
    arguments: "{{ kwargs }}"
