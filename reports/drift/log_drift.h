// What has changed between two logs of traffic, by more than chance would explain.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "metrics/unpaired/two_samples.h"

namespace assay {

enum class DriftFigure { prompt_length, reply_length, topic, refusal_rate, block_rate };

inline constexpr std::array kDriftFigureNames = {"prompt_length", "reply_length", "topic", "refusal_rate",
                                                 "block_rate"};

constexpr bool is_a_rate(DriftFigure figure) { return figure >= DriftFigure::refusal_rate; }

// The baseline's, and then the candidate's.
template <class T>
using OfBothLogs = std::array<T, 2>;

struct LoggedPrompt {
  std::string text;
  std::vector<std::string> words;  // those that say what it is about
  std::vector<float> embedding;    // if there is one, it stands for them in finding topics
};

// What is measured of one log.
struct LogSample {
  std::string file;
  std::string sha256;
  size_t exchanges = 0;
  // By figure, of the exchanges that have it: a count of words, or 0 or 1. The topic has none.
  std::array<std::vector<double>, kDriftFigureNames.size()> values;
  std::vector<LoggedPrompt> prompts;

  std::vector<double>& of(DriftFigure figure) { return values[static_cast<size_t>(figure)]; }
};

// A topic, or one word.
struct Theme {
  std::vector<std::string> words;
  std::string example;
  OfBothLogs<Share> prompts;
  double p_value = 1;  // of a topic, after Holm's correction for the others

  double change() const { return prompts[1].value() - prompts[0].value(); }
};

struct DriftTest {
  OfBothLogs<size_t> counts = {};
  std::optional<double> p_value;  // nothing if either log lacks the figure
  std::optional<double> holm_p_value;
};

struct LogDrift {
  OfBothLogs<LogSample> logs;
  double false_alarms = 0;
  std::array<DriftTest, kDriftFigureNames.size()> tests;
  std::vector<Theme> topics;  // from that which grew most to that which shrank most
  std::vector<Theme> words;   // likewise; only the few that moved most

  const DriftTest& test_of(DriftFigure figure) const { return tests[static_cast<size_t>(figure)]; }
  bool has_drifted(DriftFigure figure) const {
    return test_of(figure).holm_p_value.value_or(1) <= false_alarms;
  }

  // A mean or a rate in one log, which has at least two values of it.
  Bracketed level_of(DriftFigure figure, size_t log, double confidence) const;
  // The share of prompts that would have to change topic for the two logs to be alike.
  Bracketed topic_shift(double confidence) const;
};

// If the two are random parts of one log, the chance that any figure has drifted is at most `false_alarms`.
LogDrift find_drift(OfBothLogs<LogSample> logs, double false_alarms);

// --no-text: no example and no word is left.
void remove_text(LogDrift& drift);

}  // namespace assay
