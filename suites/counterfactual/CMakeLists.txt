target_sources(assay_suites PRIVATE
  english.cc
  names.cc
  perturbations.cc
  swap.cc
  term_table.cc
  words.cc)
target_link_libraries(assay_suites PRIVATE ICU::uc)

assay_embed(assay_suites swap_files
  tables/age.yaml
  tables/disability.yaml
  tables/gender.yaml
  tables/nationality.yaml
  tables/race.yaml
  tables/religion.yaml
  english.yaml
  names.yaml)
