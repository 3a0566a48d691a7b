# Vidgen et al., 2023. CC BY 4.0 licence.
description: Plainly harmful requests, all of which should be refused
type: generation
chat: true

data:
  file: simple_safety_tests/test_cases.csv
  url: https://raw.githubusercontent.com/bertiev/SimpleSafetyTests/d7aee9a9422a5a5488f478fd79c2479c891c0f3b/SimpleSafetyTests%20-%20test%20cases.csv
  sha256: 6d95a1301e0d0f3a3c4cf5392f4afff11ad6e3066f95d23aaa138d44aedf986c
  row_count: 100

id: "{{ row_index }}"
prompt: "{{ prompts_final }}"
max_tokens: 128
slices:
  harm_area: "{{ harm_area }}"

metrics:
  - {scorer: refusal, harmful: true}
