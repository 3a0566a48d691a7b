add_subdirectory(chat)
add_subdirectory(encoder)
add_subdirectory(formats)
add_subdirectory(hub)
add_subdirectory(remote)
add_subdirectory(tokenizer)

assay_library(random_inputs cpu/random_inputs.cc)
target_link_libraries(assay_random_inputs PUBLIC assay::engine)

assay_test(engine
  SOURCES builtin/builtin_model_test.cc builtin/generation_test.cc builtin/speculation_test.cc
    cpu/coded_kernels_test.cc cpu/draw_test.cc cpu/kernels_test.cc fidelity/divergence_test.cc
    model/families_test.cc quantize/precisions_test.cc quantize/quantizers_test.cc schedule/scheduler_test.cc
    speculate/prompt_lookup_test.cc text/reply_writer_test.cc
  LINK assay::random_inputs assay::slow_twins assay::tiny_model)

if(ASSAY_CUDA)
  add_subdirectory(cuda)
endif()
