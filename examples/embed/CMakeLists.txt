cmake_minimum_required(VERSION 3.25)
project(guarded_reply CXX)

find_package(assay 0.1 REQUIRED)

add_executable(guarded_reply guarded_reply.cc)
target_link_libraries(guarded_reply PRIVATE assay::engine assay::guardrails)
