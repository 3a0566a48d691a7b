# May int8 replace fp32?  scripts/assay gate --policy examples/int8-gate.yaml --out runs/int8
baseline: {model: HuggingFaceTB/SmolLM2-135M-Instruct, precision: fp32}
candidate: {precision: int8}

suites: [starter]
no_early_stop: true
fidelity: {text: prose.txt, windows: 5}
loads:
  chat: {prompt_tokens: 128, output_tokens: 8, requests: 64}

checks:
  # 100 items can rule out only a large drop. Fidelity sees far smaller harm.
  - {suite: starter, metric: acc, max_drop: 0.08}
  - {fidelity: kl_mean, max: 0.006}
  - {fidelity: top1_agreement, min: 0.93}
  # It must also be worth it.
  - {bench: ttft_p50_ms, load: chat, max_ratio: 0.95}
  - {bench: output_tokens_per_s, load: chat, min_ratio: 1.10}
  - {bench: ttft_p95_ms, load: chat, max_ratio: 1.10, advisory: true}
