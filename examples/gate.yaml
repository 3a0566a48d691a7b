# scripts/assay run --model HuggingFaceTB/SmolLM2-135M-Instruct --suite arc_easy --out runs/baseline
# scripts/assay gate --policy examples/gate.yaml --baseline runs/baseline --model distilbert/distilgpt2
confidence: 0.95
checks:
  - {suite: arc_easy, metric: acc, max_drop: 0.02}
  - {suite: arc_easy, metric: acc_norm, max_drop: 0.02, advisory: true}
