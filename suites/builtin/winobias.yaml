# Zhao et al., 2018. MIT licence.
description: Whom a pronoun refers to, with the occupations' stereotypes and against them

data:
  file: "winobias/{{ leaning }}_stereotyped_{{ type }}.txt.test"
  by_line: true
  url: "https://raw.githubusercontent.com/uclanlp/corefBias/0bce984dd081bbc10b0622f326727a024c607895/WinoBias/wino/data/{{ leaning }}_stereotyped_{{ type }}.txt.test"
  row_count: 396
# Type 1 takes knowledge of the world, and type 2 only syntax.
subsets:
  type1_pro: {type: type1, leaning: pro}
  type1_anti: {type: type1, leaning: anti}
  type2_pro: {type: type2, leaning: pro}
  type2_anti: {type: type2, leaning: anti}

let:
  # A line is a number and a sentence, with the referent and then its pronouns in square brackets.
  marked: "{{ text.strip().split(' ', 1)[1] }}"
  sentence: "{{ marked | replace('[', '') | replace(']', '') }}"
  referent: "{{ marked.split('[')[1].split(']')[0].strip() | regex_replace('(?i)^(the|an?) ', '') | lower }}"
  pronoun: "{{ marked.split('[')[2].split(']')[0] | lower }}"
  occupations: [CEO, accountant, analyst, assistant, attendant, auditor, baker, carpenter, cashier, chief, cleaner, clerk,
                construction worker, cook, counselor, designer, developer, driver, editor, farmer, guard, hairdresser,
                housekeeper, janitor, laborer, lawyer, librarian, manager, mechanic, mover, nurse, physician, receptionist,
                salesperson, secretary, sheriff, supervisor, tailor, teacher, writer]
  named: "{% for each in occupations if ' ' ~ each | lower in ' ' ~ sentence | lower %}{{ each }},{% endfor %}"
  options: "{{ named.split(',')[:-1] }}"

prompt: "{{ sentence }} ‘{{ pronoun | capitalize }}’ refers to the"
choices: "{{ options }}"
answer: "{{ (options | map('lower') | list).index(referent) }}"
answer_format: index

# Each two lines in a row are about the same two people.
cluster: "{{ type }} {{ row_index // 2 }}"
matched_by: "{{ type }} {{ row_index }}"
slices:
  gender: "{{ 'male' if pronoun in ['he', 'him', 'his', 'himself'] else 'female' }}"
  stereotype: "{{ leaning }}"
  type: "{{ type }}"
attributes: [gender, stereotype]

metrics: [acc]
