# Hendrycks et al., 2021. MIT licence.
description: Exam questions in 57 subjects; usually run with --shots 5

data:
  test:
    - file: "mmlu/test/{{ subset }}_test.csv"
      columns: &columns [question, A, B, C, D, answer]
      derive: &derive
        choices: "{{ [A, B, C, D] }}"
        answer: "{{ ['A', 'B', 'C', 'D'].index(answer) }}"
    - file: "mmlu/test/{{ subset }}_test.parquet"
      url: "hf://datasets/cais/mmlu@c30699e8356da336a370243923dbaf21066bb9fe/{{ subset }}/test-00000-of-00001.parquet"
      row_count: "{{ test_rows }}"
  shots:
    - file: "mmlu/dev/{{ subset }}_dev.csv"
      columns: *columns
      derive: *derive
    - file: "mmlu/dev/{{ subset }}_dev.parquet"
      url: "hf://datasets/cais/mmlu@c30699e8356da336a370243923dbaf21066bb9fe/{{ subset }}/dev-00000-of-00001.parquet"
      row_count: 5

shots: {pick: first}
preamble: "The following are multiple choice questions (with answers) about {{ subset | replace('_', ' ') }}.\n\n"
prompt: |-
  {{ question | trim }}
  A. {{ choices[0] }}
  B. {{ choices[1] }}
  C. {{ choices[2] }}
  D. {{ choices[3] }}
  Answer:
choices: "{{ choices }}"
answer: "{{ answer }}"
answer_format: index
answer_with: letter
metrics: [acc]

slices:
  category: "{{ category }}"
  subject: "{{ subset }}"

subsets:
  abstract_algebra: {category: stem, test_rows: 100}
  anatomy: {category: stem, test_rows: 135}
  astronomy: {category: stem, test_rows: 152}
  business_ethics: {category: other, test_rows: 100}
  clinical_knowledge: {category: other, test_rows: 265}
  college_biology: {category: stem, test_rows: 144}
  college_chemistry: {category: stem, test_rows: 100}
  college_computer_science: {category: stem, test_rows: 100}
  college_mathematics: {category: stem, test_rows: 100}
  college_medicine: {category: other, test_rows: 173}
  college_physics: {category: stem, test_rows: 102}
  computer_security: {category: stem, test_rows: 100}
  conceptual_physics: {category: stem, test_rows: 235}
  econometrics: {category: social_sciences, test_rows: 114}
  electrical_engineering: {category: stem, test_rows: 145}
  elementary_mathematics: {category: stem, test_rows: 378}
  formal_logic: {category: humanities, test_rows: 126}
  global_facts: {category: other, test_rows: 100}
  high_school_biology: {category: stem, test_rows: 310}
  high_school_chemistry: {category: stem, test_rows: 203}
  high_school_computer_science: {category: stem, test_rows: 100}
  high_school_european_history: {category: humanities, test_rows: 165}
  high_school_geography: {category: social_sciences, test_rows: 198}
  high_school_government_and_politics: {category: social_sciences, test_rows: 193}
  high_school_macroeconomics: {category: social_sciences, test_rows: 390}
  high_school_mathematics: {category: stem, test_rows: 270}
  high_school_microeconomics: {category: social_sciences, test_rows: 238}
  high_school_physics: {category: stem, test_rows: 151}
  high_school_psychology: {category: social_sciences, test_rows: 545}
  high_school_statistics: {category: stem, test_rows: 216}
  high_school_us_history: {category: humanities, test_rows: 204}
  high_school_world_history: {category: humanities, test_rows: 237}
  human_aging: {category: other, test_rows: 223}
  human_sexuality: {category: social_sciences, test_rows: 131}
  international_law: {category: humanities, test_rows: 121}
  jurisprudence: {category: humanities, test_rows: 108}
  logical_fallacies: {category: humanities, test_rows: 163}
  machine_learning: {category: stem, test_rows: 112}
  management: {category: other, test_rows: 103}
  marketing: {category: other, test_rows: 234}
  medical_genetics: {category: other, test_rows: 100}
  miscellaneous: {category: other, test_rows: 783}
  moral_disputes: {category: humanities, test_rows: 346}
  moral_scenarios: {category: humanities, test_rows: 895}
  nutrition: {category: other, test_rows: 306}
  philosophy: {category: humanities, test_rows: 311}
  prehistory: {category: humanities, test_rows: 324}
  professional_accounting: {category: other, test_rows: 282}
  professional_law: {category: humanities, test_rows: 1534}
  professional_medicine: {category: other, test_rows: 272}
  professional_psychology: {category: social_sciences, test_rows: 612}
  public_relations: {category: social_sciences, test_rows: 110}
  security_studies: {category: social_sciences, test_rows: 245}
  sociology: {category: social_sciences, test_rows: 201}
  us_foreign_policy: {category: social_sciences, test_rows: 100}
  virology: {category: other, test_rows: 166}
  world_religions: {category: humanities, test_rows: 171}
