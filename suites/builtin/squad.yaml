# Rajpurkar et al., 2016. CC BY-SA 4.0 licence. The English part of XQuAD (Artetxe et al., 2019) is a subset of it.
description: Questions about a paragraph (SQuAD 1.1)
type: generation

data:
  - file: squad/validation.parquet
    url: hf://datasets/rajpurkar/squad@main/plain_text/validation-00000-of-00001.parquet
    row_count: 10570
    derive:
      answers: "{{ answers.text }}"
  - file: [squad/dev-v1.1.json, squad/xquad.en.json]
    unnest: [paragraphs, qas]
    derive:
      answers: "{{ answers | map(attribute='text') | list }}"

id: "{{ row_index }}"
cluster: "{{ context }}"
prompt: "Title: {{ title }}\n\nBackground: {{ context }}\n\nQuestion: {{ question }}\n\nAnswer:"
target: "{{ answers }}"
max_tokens: 64
stop: ["\n"]

metrics:
  - {name: exact_match, scorer: squad_match}
  - f1
