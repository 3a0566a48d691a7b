#include "engine/parallel/channel.h"

#include <algorithm>

#include "base/field.h"
#include "base/json.h"

namespace assay {
namespace {

// A frame ends in one of these.
constexpr char kMessage = 'm';
constexpr char kError = 'e';

}  // namespace

void Channel::send(std::string_view message) { put(std::string(message) + kMessage); }

void Channel::send(const Error& error) {
  put(to_json(Value::Map{{"input", error.fault() == Fault::input},
                         {"place", to_string(error.place())},
                         {"problem", error.problem()},
                         {"remedy", error.remedy()}}) +
      kError);
}

std::string Channel::receive() {
  std::string content = get();
  const char kind = content.back();
  content.pop_back();
  if (kind == kMessage) return content;
  const Field error = json_document(content, {});
  throw Error(error.at("input").boolean() ? Fault::input : Fault::run, {error.at("place").text()},
              error.at("problem").text(), error.at("remedy").text());
}

template <class... T>
void Channel::send_arrays(const std::vector<T>&... arrays) {
  static_assert((std::is_trivially_copyable_v<T> && ...));
  (send(std::string_view(reinterpret_cast<const char*>(arrays.data()), arrays.size() * sizeof(T))), ...);
}

template <class... T>
void Channel::receive_arrays(std::vector<T>&... arrays) {
  const auto fill = [&](auto& array) {
    const std::string bytes = receive();
    array.resize(bytes.size() / sizeof array[0]);
    std::ranges::copy(bytes, reinterpret_cast<char*>(array.data()));
  };
  (fill(arrays), ...);
}

// The bindings make it a compile error to add a member and leave it out here.
void Channel::send(const Step& step) {
  const auto& [rows, spans, key_slots, scored_rows, targets, draws, shown_rows] = step;
  send_arrays(rows, spans, key_slots, scored_rows, targets, draws, shown_rows);
}

Step Channel::receive_step() {
  Step step;
  auto& [rows, spans, key_slots, scored_rows, targets, draws, shown_rows] = step;
  receive_arrays(rows, spans, key_slots, scored_rows, targets, draws, shown_rows);
  return step;
}

void Channel::send(const ShardResult& result) {
  const auto& [softmaxes, target_logits, drawn, logits] = result;
  send_arrays(softmaxes, target_logits, drawn, logits);
}

ShardResult Channel::receive_result() {
  ShardResult result;
  auto& [softmaxes, target_logits, drawn, logits] = result;
  receive_arrays(softmaxes, target_logits, drawn, logits);
  return result;
}

}  // namespace assay
