# What a cell of sweep.yaml must pass. The suite's 100 items can show only a large drop, so fidelity is the finer test.
checks:
  - {suite: starter, metric: acc, max_drop: 0.10}
  - {fidelity: kl_mean, max: 0.05}
  - {bench: tpot_p50_ms, load: single, max: 50}
