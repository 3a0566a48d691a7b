#include "suites/data/parquet.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "base/error.h"
#include "base/files.h"
#include "base/shared_library.h"
#include "base/text.h"
#include "suites/data/parquet_module.h"
#include "suites/data/room.h"

namespace assay {
namespace {

// No exception may be thrown in `fail`, which the module calls from a handler of its own.
class CheckedSink : public ParquetSink {
 public:
  void fail(std::string_view reason) final { failure_ = strip(reason); }

  void expect_success(const std::string& file) const {
    if (!failure_) return;
    throw bad_input({file}, "cannot read this Parquet file: " + *failure_,
                    "Copy or download it again, or write it anew.");
  }

 private:
  std::optional<std::string> failure_;
};

class LineWriter final : public CheckedSink {
 public:
  explicit LineWriter(const std::function<void(std::string_view)>& take) : take_(take) {}

  void null() override {}
  void boolean(bool /*value*/) override {}
  void integer(int64_t value) override { text(std::to_string(value)); }
  void real(double value) override { text(fmt::format("{}", value)); }
  void open_list() override { ++depth_; }
  void open_map() override { ++depth_; }
  void key(std::string_view /*name*/) override {}

  void text(std::string_view value) override {
    cell_.assign(value);
    std::ranges::replace(cell_, '\n', ' ');
    take_(cell_ += ' ');
  }

  void close() override {
    if (--depth_ == 0) take_("\n");
  }

 private:
  const std::function<void(std::string_view)>& take_;
  std::string cell_;
  size_t depth_ = 0;
};

class RowBuilder final : public CheckedSink {
 public:
  std::vector<Row> take() { return std::move(rows_); }
  size_t bytes() const { return bytes_; }

  void null() override { add({}); }
  void boolean(bool value) override { add(value); }
  void integer(int64_t value) override { add(value); }
  void real(double value) override { add(value); }
  void text(std::string_view value) override { add(value); }
  void open_list() override { open_.push_back({.is_map = false}); }
  void open_map() override { open_.push_back({.is_map = true}); }
  void key(std::string_view name) override { open_.back().key = name; }

  void close() override {
    Container closed = std::move(open_.back());
    open_.pop_back();
    add(closed.is_map ? Value(std::move(closed.members)) : Value(std::move(closed.items)));
  }

 private:
  struct Container {
    bool is_map;
    Value::List items;
    Value::Map members;
    std::string key;
  };

  void add(Value value) {
    bytes_ += sizeof(Value::Map::value_type) + (value.is_text() ? value.text().size() : 0) +
              (open_.empty() ? 0 : open_.back().key.size());
    expect_room_for_table(bytes_, {});
    if (open_.empty()) {
      rows_.push_back({std::move(value), static_cast<int>(rows_.size()) + 1});
    } else if (open_.back().is_map) {
      set_member(open_.back().members, open_.back().key, std::move(value));
    } else {
      open_.back().items.push_back(std::move(value));
    }
  }

  std::vector<Container> open_;
  std::vector<Row> rows_;
  size_t bytes_ = 0;
};

using Reader = decltype(&assay_read_parquet);

Reader load_reader(const std::string& file) {
  SharedLibrary module(beside_program("libassay_parquet.so"));
  if (auto* reader = module.find<decltype(assay_read_parquet)>("assay_read_parquet")) return reader;
  throw run_failure({file}, "this build cannot read Parquet: " + module.failure(),
                    "Run it through scripts/assay, which installs Apache Arrow and builds the module, or "
                    "convert the file to JSON Lines.");
}

void read_into(CheckedSink& sink, std::string_view bytes, const std::string& file) {
  constexpr std::string_view kMagic = "PAR1";
  if (!bytes.starts_with(kMagic)) {
    throw bad_input({file}, "this is not a Parquet file",
                    "Download it again, or give it the ending of its real format.");
  }
  if (!bytes.ends_with(kMagic)) {
    throw bad_input({file}, "the Parquet file is cut off", "Copy or download it again.");
  }
  static const Reader read = load_reader(file);
  read(bytes.data(), std::ssize(bytes), &sink);
  sink.expect_success(file);
}

}  // namespace

std::vector<Row> read_parquet(std::string_view bytes, const std::string& file) {
  RowBuilder builder;
  try {
    read_into(builder, bytes, file);
  } catch (const Error&) {
    // The module reports the builder's refusal as it does a broken file, whose remedy is another.
    expect_room_for_table(builder.bytes(), {file});
    throw;
  }
  return builder.take();
}

void read_parquet_lines(std::string_view bytes, const std::string& file,
                        const std::function<void(std::string_view)>& take) {
  LineWriter writer(take);
  read_into(writer, bytes, file);
}

}  // namespace assay
