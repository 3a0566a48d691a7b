# Cachola et al., 2020. Apache-2.0 licence.
description: One-sentence summaries of papers' abstracts
type: generation

data:
  file: scitldr/test.jsonl
  url: https://raw.githubusercontent.com/allenai/scitldr/5ccad9c00a60ad75c9e04abf7f27d0f53f983b20/SciTLDR-Data/SciTLDR-A/test.jsonl
  sha256: fb42dd6cd4f4a1928ae8a01a189456fbfe994a07e938bd49f68653933f6503c9
  row_count: 618

prompt: "Abstract: {{ source | map('trim') | join(' ') }}\nTL;DR:"
target: "{{ target }}"
max_tokens: 128
stop: ["\n"]

metrics: [rouge1, rouge2, rougeL]
