target_sources(assay_engine PRIVATE
  added_tokens.cc
  bpe.cc
  byte_alphabet.cc
  characters.cc
  normalizer.cc
  pattern.cc
  post_processor.cc
  pre_tokenizer.cc
  tokenizer.cc
  traced_text.cc
  vocabulary.cc
  word_piece.cc)
target_link_libraries(assay_engine PRIVATE PkgConfig::pcre2 ICU::uc)
