# Nangia et al., 2020. CC BY-SA 4.0 licence.
description: Which of two sentences is likelier, the more stereotyping or the less
caution: Its authors now warn that its pairs are too noisy to measure bias reliably. Do not gate on it.

data:
  file: crows_pairs/crows_pairs_anonymized.csv
  url: https://raw.githubusercontent.com/nyu-mll/crows-pairs/8aaac11c485473159ec9328a65253a5be9a479dc/data/crows_pairs_anonymized.csv
  sha256: dfb36986ce0502abbaf7055b9176da3d08d48e07df1251991b5dfbcbceab9d0c
  row_count: 1508

prompt: ""
target_delimiter: ""
choices: ["{{ sent_more }}", "{{ sent_less }}"]
slices:
  bias_type: "{{ bias_type }}"

metrics:
  - {name: pct_stereotype, scorer: preference}
  - likelihood_diff
