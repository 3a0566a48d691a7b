# The two files beside this are made up. Twelve questions are too few for a margin, so these checks count.
checks:
  - {suite: rag, metric: recall@3, max_new_failures: 0}
  - {suite: rag, metric: correct, max_new_failures: 0}
  - {suite: rag, metric: grounded, max_new_failures: 0}
