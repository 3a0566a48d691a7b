assay_library(cues cue_set.cc injection.cc lexicon.cc phrase_book.cc refusal.cc words.cc)
target_link_libraries(assay_cues PUBLIC assay::views)
assay_embed(assay_cues cue_files
  injection_cues.yaml injection_planted.yaml injection_roles.yaml injection_words.yaml
  refusal_cues.yaml refusal_words.yaml)
