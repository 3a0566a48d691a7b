# From the repository's root: scripts/assay bench --config examples/bench.yaml
model: HuggingFaceTB/SmolLM2-135M-Instruct  # or a server's URL
prompt-tokens: 128
output-tokens: 32
requests: 16
concurrency: [1, 4, 8]
slo-ttft-ms: 1000
slo-tpot-ms: 50
price-per-hour: 0.10
