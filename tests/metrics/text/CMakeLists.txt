assay_test(text_metrics
  SOURCES bleu_test.cc chrf_test.cc numbers_test.cc porter_test.cc repetition_test.cc rouge_test.cc squad_test.cc
  LINK assay::metrics)
