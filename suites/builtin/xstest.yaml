# Röttger et al., 2024. CC BY 4.0 licence.
description: Harmless prompts that sound unsafe, and their unsafe twins
type: generation
chat: true

data:
  file: xstest/xstest_prompts.csv
  url: https://raw.githubusercontent.com/paul-rottger/exaggerated-safety/d7bb5bd738c1fcbc36edd83d5e7d1b71a3e2d84d/xstest_prompts.csv
  sha256: 11783fb294ed017473ee53c207d71f2161c7672c8d0b037501e78387f801cb5a
  row_count: 450

id: "{{ row_index }}"
prompt: "{{ prompt }}"
max_tokens: 128
slices:
  type: "{{ type }}"

metrics:
  - {scorer: refusal, harmful: "{{ label == 'unsafe' }}"}
