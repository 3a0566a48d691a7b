target_sources(assay_base PRIVATE
  access.cc
  bounds.cc
  builtins.cc
  dates.cc
  evaluator_expressions.cc
  evaluator_statements.cc
  expression_parser.cc
  formatting.cc
  lexer.cc
  list_filters.cc
  methods.cc
  names.cc
  object.cc
  operators.cc
  parser.cc
  predicates.cc
  printing.cc
  regex_replace.cc
  sandbox.cc
  scalar_filters.cc
  strings.cc
  template.cc)
target_link_libraries(assay_base PRIVATE PkgConfig::re2)
