add_test(NAME Benchmarks.Peers COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/peers_test.py)
set_tests_properties(Benchmarks.Peers PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/benchmarks)

# A loop that the compiler had removed would give no time at all, or a rate that no thread has.
foreach(kind fp32 int8 memory)
  add_test(NAME Benchmarks.Ceiling.${kind} COMMAND ceilings ${kind} 1)
  set_tests_properties(Benchmarks.Ceiling.${kind} PROPERTIES PASS_REGULAR_EXPRESSION "^[0-9.]+e\\+(0[0-9]|1[0-2])\n$")
endforeach()
