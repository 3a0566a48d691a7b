target_sources(assay_base PRIVATE
  access.cc
  builtins.cc
  evaluator_expressions.cc
  evaluator_statements.cc
  expression_parser.cc
  lexer.cc
  list_filters.cc
  methods.cc
  object.cc
  operators.cc
  parser.cc
  predicates.cc
  printing.cc
  regex_replace.cc
  scalar_filters.cc
  strings.cc
  template.cc)
target_link_libraries(assay_base PRIVATE PkgConfig::re2)
