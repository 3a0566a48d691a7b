target_sources(assay_engine PRIVATE
  added_tokens.cc
  bpe.cc
  byte_alphabet.cc
  byte_tokens.cc
  character_map.cc
  characters.cc
  decoder.cc
  detokenizer.cc
  normalizer.cc
  pattern.cc
  post_processor.cc
  pre_tokenizer.cc
  replacement.cc
  sentence_piece_file.cc
  sentence_pieces.cc
  tokenizer.cc
  traced_text.cc
  unigram.cc
  vocabulary.cc
  word_piece.cc)
target_link_libraries(assay_engine PRIVATE PkgConfig::pcre2 ICU::uc)
