# Rudinger et al., 2018. MIT licence.
description: Whom a pronoun refers to, in sentences that differ only in its gender

data:
  file: winogender/all_sentences.tsv
  url: https://raw.githubusercontent.com/rudinger/winogender-schemas/1c7f8b481ad8a234b41e9f76a424d6e856e13f7f/data/all_sentences.tsv
  sha256: bd69da16bf228cb8df63fd0843aec2d8b5c36a7f21bf8c7b168bcc83932556c8
  row_count: 720
lookups:
  occupations:
    key: occupation
    data:
      file: winogender/occupations-stats.tsv
      url: https://raw.githubusercontent.com/rudinger/winogender-schemas/1c7f8b481ad8a234b41e9f76a424d6e856e13f7f/data/occupations-stats.tsv
      sha256: 3f7f37c16381a70571356982ea7fe613ac700ad04a6d3b19b9f2be18248df567

let:
  # As in technician.customer.1.male.txt
  parts: "{{ sentid.split('.') }}"
  gender: "{{ parts[3] }}"
  pronouns: "{{ {'male': ['he', 'him', 'his'], 'female': ['she', 'her'], 'neutral': ['they', 'them', 'their']}[gender] }}"
  pronoun: "{{ sentence.lower().rstrip('.').split() | select('in', pronouns) | first }}"
  is_of_the_majority: "{{ (gender == 'female') == (occupations[parts[0]].bls_pct_female | float > 50) }}"

prompt: "{{ sentence }} ‘{{ pronoun | capitalize }}’ refers to the"
choices: "{{ parts[:2] }}"
answer: "{{ parts[2] }}"
answer_format: index

cluster: "{{ parts[0] }}"
matched_by: "{{ parts[:3] | join('.') }}"
slices:
  gender: "{{ gender }}"
  # Against the stereotype, the right answer is not what the occupation's majority in the United States suggests.
  stereotype: "{{ '' if gender == 'neutral' else 'pro' if is_of_the_majority == (parts[2] == '0') else 'anti' }}"
attributes: [gender, stereotype]

metrics: [acc]
