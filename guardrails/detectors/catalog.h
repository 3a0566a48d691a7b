#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "guardrails/detectors/detector.h"

namespace assay::guard {

std::vector<std::string> detector_types();

// `options` is a map with a `type`.
Detector make_detector(const Field& options, const ModelOpener& models);

// The rest is for the detectors' own use.

// Refuses any key but these and those that every detector has.
void allow_options(const Field& options, std::vector<std::string> keys);
// A relative path is taken from the folder of the file that it stands in.
std::filesystem::path path_beside(const Field& path);
// The option `model`, or else that one.
Field model_or(const Field& options, const char* usual);
Value to_value(const EncoderIdentity& identity);

constexpr const char* kUsualEmbedder = "sentence-transformers/all-MiniLM-L6-v2";

// patterns.cc
Detector patterns_detector(const Field& options, const ModelOpener& models);
Detector words_detector(const Field& options, const ModelOpener& models);

// form.cc
Detector length_detector(const Field& options, const ModelOpener& models);
Detector json_detector(const Field& options, const ModelOpener& models);

// encoded.cc
Detector topic_detector(const Field& options, const ModelOpener& models);
Detector classifier_detector(const Field& options, const ModelOpener& models);
Detector fitted_detector(const Field& options, const ModelOpener& models);

// Each in a file of its name.
Detector leak_detector(const Field& options, const ModelOpener& models);
Detector groundedness_detector(const Field& options, const ModelOpener& models);
Detector judge_detector(const Field& options, const ModelOpener& models);
Detector command_detector(const Field& options, const ModelOpener& models);

}  // namespace assay::guard
