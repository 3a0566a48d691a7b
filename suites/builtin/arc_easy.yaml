# Clark et al., 2018. CC BY-SA 4.0 licence.
description: School science questions, the easier set

data:
  test:
    - file: arc/ARC-Easy-Test.parquet
      url: hf://datasets/allenai/ai2_arc@210d026faf9955653af8916fad021475a3f00453/ARC-Easy/test-00000-of-00001.parquet
      row_count: 2376
    - file: arc/ARC-Easy-Test.jsonl
      derive: &derive
        question: "{{ question.stem }}"
        choices: >-
          {{ dict(text=question.choices | map(attribute='text') | list,
          label=question.choices | map(attribute='label') | list) }}
  shots:
    - file: arc/ARC-Easy-Train.parquet
      url: hf://datasets/allenai/ai2_arc@210d026faf9955653af8916fad021475a3f00453/ARC-Easy/train-00000-of-00001.parquet
      row_count: 2251
    - file: arc/ARC-Easy-Train.jsonl
      derive: *derive

id: "{{ row_index }}"
shots: {draw_spare: false}
prompt: "Question: {{ question }}\nAnswer:"
choices: "{{ choices.text }}"
answer: "{{ choices.label.index(answerKey) }}"
answer_format: index
metrics: [acc, acc_norm]
