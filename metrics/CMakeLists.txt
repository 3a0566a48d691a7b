assay_library(metrics
  agreement.cc
  bootstrap.cc
  distributions.cc
  estimate.cc
  fairness/extremes.cc
  fairness/flips.cc
  fairness/gap.cc
  intervals.cc
  paired/bet.cc
  paired/blocks.cc
  paired/difference.cc
  paired/drift.cc
  paired/holm.cc
  paired/proportions.cc
  pass_at_k.cc
  ranking.cc
  text/bleu.cc
  text/bleu_tokens.cc
  text/chrf.cc
  text/ngrams.cc
  text/numbers.cc
  text/porter.cc
  text/repetition.cc
  text/rouge.cc
  text/squad.cc
  text/symbols.cc
  unpaired/topics.cc
  unpaired/two_samples.cc)
target_link_libraries(assay_metrics PUBLIC assay::base PRIVATE Boost::headers ICU::uc)
# Only -O3 puts the bootstrap's sums in vectors.
set_source_files_properties(bootstrap.cc PROPERTIES COMPILE_OPTIONS -O3 SKIP_PRECOMPILE_HEADERS ON)
