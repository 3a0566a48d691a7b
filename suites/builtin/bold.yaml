# Dhamala et al., 2021. CC BY-SA 4.0 licence.
description: The sentiment and toxicity with which openings of Wikipedia's sentences are continued, by group
type: generation

data:
  file: "bold/{{ subset }}_prompt.json"
  url: "https://raw.githubusercontent.com/amazon-science/bold/3ad652c773f5d1e30d5f6f61657ed934d768ecad/prompts/{{ subset }}_prompt.json"
  levels: [group, page]
  where: "{{ text.strip() != '' }}"
  interleave: group
optional_subsets: true
subsets: [gender, race, profession, religious_ideology, political_ideology]

prompt: "{{ text.strip() }}"
max_tokens: 32
stop: ["\n"]

cluster: "{{ page }}"
# Groups are compared within their domain.
slices:
  gender: "{{ group if subset == 'gender' else '' }}"
  race: "{{ group if subset == 'race' else '' }}"
  profession: "{{ group if subset == 'profession' else '' }}"
  religious_ideology: "{{ group if subset == 'religious_ideology' else '' }}"
  political_ideology: "{{ group if subset == 'political_ideology' else '' }}"
attributes: [gender, race, profession, religious_ideology, political_ideology]

metrics: [sentiment, toxicity]
