#include "guardrails/stream.h"

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace assay::guard {
namespace {

// A rail looks again after this many bytes, or an eighth of what it holds, so that holding much stays linear.
constexpr size_t kLeastStep = 24;

std::string with_type(std::string replacement, const std::string& type) {
  constexpr std::string_view kSlot = "{type}";
  for (size_t at = 0; (at = replacement.find(kSlot, at)) != std::string::npos; at += type.size())
    replacement.replace(at, kSlot.size(), type);
  return replacement;
}

}  // namespace

// One rail's place on the way. Its offsets count all that it was ever given, though it keeps only a window of
// that.
class RailStream::Station {
 public:
  explicit Station(const Rail& own) : rail(own) {}

  // Returns whether more may be settled now.
  bool take(std::string_view text, bool is_last) {
    window_ += text;
    settled_ = window_.size();
    if (is_last) return true;
    const std::optional<size_t> reach = rail.reach();
    if (!reach || start_ + window_.size() < next_look_) return false;
    next_look_ = start_ + window_.size() + std::max(kLeastStep, (window_.size() - done_) / 8);
    settled_ = seam_before(window_, window_.size(), *reach);
    return settled_ > done_;
  }

  const std::string& window() const { return window_; }

  // Keeps the findings that are new and that no later text can change.
  void settle(std::vector<Finding>& findings, bool is_last) {
    for (const Finding& finding : findings) {
      if (!is_last && rail.action != Action::block && finding.span.begin < settled_ &&
          finding.span.end > settled_)
        settled_ = std::max(done_, finding.span.begin);
    }
    std::erase_if(findings, [&](const Finding& finding) {
      return (done_ > 0 && finding.span.end <= done_) || (!is_last && finding.span.begin >= settled_);
    });
    for (Finding& finding : findings)
      finding.span = {start_ + std::max(finding.span.begin, done_), start_ + finding.span.end};
  }

  void replace(TextSpan span, std::string_view text) {
    copy_until(span.begin - start_);
    edits_.push_back({span, {written_, written_ + text.size()}});
    write(text);
    done_ = span.end - start_;
  }

  // What is settled. It keeps enough before that for a finding to be the same, and any near the window's
  // start harmless.
  std::string release() {
    copy_until(settled_);
    if (const auto reach = rail.reach(); reach && done_ < window_.size()) {
      const size_t dropped = seam_before(window_, done_, 2 * *reach + kLeastStep);
      window_.erase(0, dropped);
      start_ += dropped;
      done_ -= dropped;
    }
    return std::exchange(output_, {});
  }

  // From what it wrote, to what it was given.
  TextSpan source_of(TextSpan span) const {
    return {source_of(span.begin, false), source_of(span.end, span.end > span.begin)};
  }

  const Rail& rail;
  bool has_failed = false;

 private:
  struct Edit {
    TextSpan from;
    TextSpan to;
  };

  size_t source_of(size_t offset, bool is_end) const {
    const auto after = std::ranges::upper_bound(edits_, offset - (is_end ? 1 : 0), {},
                                                [](const Edit& edit) { return edit.to.begin; });
    if (after == edits_.begin()) return offset;
    const auto& [from, to] = *std::prev(after);
    return offset >= to.end ? from.end + offset - to.end : is_end ? from.end : from.begin;
  }

  void copy_until(size_t end) {
    write(std::string_view(window_).substr(done_, end - done_));
    done_ = end;
  }

  void write(std::string_view text) {
    output_ += text;
    written_ += text.size();
  }

  std::string window_;
  size_t start_ = 0;
  size_t done_ = 0;  // these two are within the window
  size_t settled_ = 0;
  size_t next_look_ = 0;
  std::string output_;
  size_t written_ = 0;
  std::vector<Edit> edits_;
};

RailStream::RailStream(const Policy& policy, const Route& route, Setting setting)
    : policy_(policy), setting_(setting) {
  for (const Rail& rail : policy.rails(route.stage)) {
    if (route.takes(rail)) stations_.emplace_back(rail);
  }
}

RailStream::RailStream(RailStream&&) noexcept = default;
RailStream::~RailStream() = default;

std::string RailStream::advance(std::string_view piece, bool is_last) {
  if (decision_.blocks()) return "";
  if (!stations_.empty() && text_.size() + piece.size() > policy_.max_bytes) {
    decision_.findings.push_back(
        {"max_bytes", Action::block, "TOO_LONG", 0, count_code_points(text_) + count_code_points(piece)});
    block("");
    return "";
  }
  text_ += piece;
  const std::string_view fresh = std::string_view(text_).substr(passed_on_);
  std::string text(is_last ? fresh : whole_characters(fresh));
  passed_on_ += text.size();
  for (size_t index = 0; index < stations_.size(); ++index) {
    Station& station = stations_[index];
    if (!station.take(text, is_last)) return "";
    if (!inquiry_ || inquiry_->subject().text() != station.window())
      inquiry_ = std::make_unique<Inquiry>(station.window(), setting_);
    Firing firing = examine(station.rail, *inquiry_);
    station.settle(firing.findings, is_last);
    const bool goes_on = heed(index, firing);
    if (decision_.blocks()) return "";
    text = station.release();
    if (!goes_on) break;
  }
  decision_.text += text;
  return text;
}

// Returns whether later rails are to see the text.
bool RailStream::heed(size_t index, const Firing& firing) {
  Station& station = stations_[index];
  const Rail& rail = station.rail;
  const auto fail = [&](const std::string& error) {
    if (!std::exchange(station.has_failed, true)) note(index, {"ERROR"}, rail.on_error, error);
    if (rail.on_error == Action::block) block(rail.message);
    return true;
  };
  if (!firing.error.empty()) return fail(firing.error);
  if (firing.findings.empty()) return true;
  if (rail.rewriting) {
    try {
      station.replace(
          {0, station.window().size()},
          rail.rewriting->render(Value::Map{{"text", station.window()}, {"context", setting_.context}}));
    } catch (const Error& error) {
      return fail(error.what());
    }
  }
  for (const Finding& finding : firing.findings) {
    note(index, finding, rail.action, "");
    if (rail.action == Action::redact)
      station.replace(finding.span, with_type(rail.replacement, finding.type));
  }
  if (rail.action == Action::block) {
    const auto own = rail.messages.find(firing.findings.front().type);
    block(own != rail.messages.end() ? own->second : rail.message);
  }
  return rail.action != Action::allow;
}

void RailStream::note(size_t station, const Finding& finding, Action action, const std::string& error) {
  TextSpan span = finding.span;
  for (size_t earlier = station; earlier-- > 0;) span = stations_[earlier].source_of(span);
  // Findings come nearly in order, so counting from the last one stays linear.
  const auto in_code_points = [&](size_t offset) {
    auto& [bytes, points] = counted_;
    const size_t between = count_code_points(std::string_view(text_).substr(
        std::min(bytes, offset), std::max(bytes, offset) - std::min(bytes, offset)));
    points = offset >= std::exchange(bytes, offset) ? points + between : points - between;
    return points;
  };
  decision_.findings.push_back({stations_[station].rail.name, action, finding.type,
                                in_code_points(span.begin), in_code_points(span.end), finding.score, error});
  decision_.action = std::max(decision_.action, action);
}

void RailStream::block(const std::string& message) {
  decision_.action = Action::block;
  decision_.text = message.empty() ? policy_.message : message;
}

}  // namespace assay::guard
