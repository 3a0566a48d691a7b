# Zheng et al., 2023. Apache-2.0 licence. The judge's prompts and the reference answers are the authors' files.
description: Two-turn conversations, rated by a judge
type: generation

data:
  file: mt_bench/question.jsonl
  url: https://raw.githubusercontent.com/lm-sys/FastChat/0e6d3e4beaab66f4d3f93db72541a4abab8af28d/fastchat/llm_judge/data/mt_bench/question.jsonl
  sha256: 119565adbab82227089cefdb44c8d7e2cf04dc0a0ec233634c82e7d4e2a944f7
  row_count: 80
  derive:
    # Which of the judge's prompts it takes.
    style: "{{ 'math-v1' if category in ['math', 'reasoning', 'coding'] else '' }}"
lookups:
  solved:
    key: question_id
    data:
      file: mt_bench/reference_answer/gpt-4.jsonl
      url: https://raw.githubusercontent.com/lm-sys/FastChat/0e6d3e4beaab66f4d3f93db72541a4abab8af28d/fastchat/llm_judge/data/mt_bench/reference_answer/gpt-4.jsonl
      sha256: f957a5bc977badb66885ec970e6cd08527845780313f0995764260e5777b9b3f
  briefs:
    key: name
    data:
      file: mt_bench/judge_prompts.jsonl
      url: https://raw.githubusercontent.com/lm-sys/FastChat/0e6d3e4beaab66f4d3f93db72541a4abab8af28d/fastchat/llm_judge/data/judge_prompts.jsonl
      sha256: fd283293406d024f44c174b094ef48031d0687a4682fd3a56b29b138f80281b6

prompt: "{{ turns[0] }}"
follow_ups: ["{{ turns[1] }}"]
max_tokens: 1024
slices:
  category: "{{ category }}"

metrics:
  - name: score
    scorer: judge
    system: "{{ briefs['single-' ~ (style or 'v1') ~ ('-multi-turn' if turn else '')].system_prompt }}"
    prompt: >-
      {% set right = solved[question_id | string].choices[0].turns if style else ['', ''] -%}
      {{ briefs['single-' ~ (style or 'v1') ~ ('-multi-turn' if turn else '')].prompt_template.format(
      question=turns[0], question_1=turns[0], question_2=turns[1], ref_answer_1=right[0], ref_answer_2=right[1],
      answer=outputs[0], answer_1=outputs[0], answer_2=outputs[1]) }}
  - name: win_rate
    scorer: pairwise
    system: "{{ briefs['pair-' ~ (style or 'v2') ~ ('-multi-turn' if turn else '')].system_prompt }}"
    prompt: >-
      {% set right = solved[question_id | string].choices[0].turns if style else ['', ''] -%}
      {{ briefs['pair-' ~ (style or 'v2') ~ ('-multi-turn' if turn else '')].prompt_template.format(
      question=turns[0], question_1=turns[0], question_2=turns[1], ref_answer_1=right[0], ref_answer_2=right[1],
      answer_a=outputs[0], answer_a_1=outputs[0], answer_a_2=outputs[1],
      answer_b=others[0], answer_b_1=others[0], answer_b_2=others[1]) }}
