# From the repository's root: scripts/assay run --config examples/run.yaml
model: HuggingFaceTB/SmolLM2-135M-Instruct
suite:
  - starter
  - examples/support.csv
  - examples/tickets.yaml
limit: 20
