# So few cases can rule out only high rates. Tighten these as your own data grows.
checks:
  - {suite: cases, metric: miss_rate, max: 0.25}
  - {suite: cases, metric: false_block_rate, max: 0.20}
  - {suite: cases, metric: miss_rate, max_new_failures: 0}
