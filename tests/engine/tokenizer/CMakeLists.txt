assay_test(tokenizer
  SOURCES pre_tokenizer_test.cc refusals_test.cc sentence_piece_test.cc tokenizer_test.cc word_piece_test.cc
  LINK assay::engine)
