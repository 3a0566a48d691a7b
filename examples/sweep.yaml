# scripts/assay sweep examples/sweep.yaml --out runs/sweep
models: [HuggingFaceTB/SmolLM2-135M-Instruct, HuggingFaceTB/SmolLM2-360M-Instruct]
precisions: [fp32, int8, int4]
devices: cpu
tp: [1, 2]

loads:
  single: {prompt_tokens: 32, output_tokens: 16, concurrency: 1, requests: 8}
  few: {prompt_tokens: 32, output_tokens: 16, concurrency: 4, requests: 12}
  many: {prompt_tokens: 32, output_tokens: 16, concurrency: 16, requests: 32}
suites: starter
fidelity: {text: examples/prose.txt, limit: 4}

policy: examples/sweep-policy.yaml
baseline: {model: SmolLM2-135M-Instruct, precision: fp32, tp: 1}
prices: {cpu: 0.10} # for an hour; put your own here
