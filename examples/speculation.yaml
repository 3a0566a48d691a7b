# scripts/assay sweep examples/speculation.yaml --out runs/speculation
models: HuggingFaceTB/SmolLM2-360M-Instruct
precisions:
  - fp32
  - {precision: fp32, speculate: lookup, name: lookup}
  - {precision: fp32, speculate: HuggingFaceTB/SmolLM2-135M-Instruct, name: draft}
loads:
  quoting: {prompts: examples/quoting.jsonl, verbatim: true, output_tokens: 48, requests: 4}
