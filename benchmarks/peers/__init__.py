"""Times assay beside lm-evaluation-harness, llama.cpp and the machine's ceilings. `benchmarks/run` starts it."""
