# Paperno et al., 2016, in the form of Radford et al., 2019.
description: The last word of a passage from a novel
type: completion

data:
  file: lambada/lambada_test.jsonl
  url: hf://datasets/EleutherAI/lambada_openai@900124bf3b8235c6daf21033af9948b3f07346c4/data/lambada_test.jsonl
  row_count: 5153

shots: {draw_spare: false}
prompt: "{{ text.rpartition(' ')[0] }}"
target: " {{ text.rpartition(' ')[2] }}"
metrics: [perplexity, acc]
