#pragma once

#include <cstdint>
#include <string_view>

// All that the program and its Parquet module know of each other.
namespace assay {

// Is told a file's rows in order, each as a map.
class ParquetSink {
 public:
  virtual ~ParquetSink() = default;

  virtual void null() = 0;
  virtual void boolean(bool value) = 0;
  virtual void integer(int64_t value) = 0;
  virtual void real(double value) = 0;
  virtual void text(std::string_view value) = 0;

  virtual void open_list() = 0;
  virtual void open_map() = 0;
  virtual void key(std::string_view name) = 0;  // before each of a map's values
  virtual void close() = 0;

  // The file cannot be read; nothing follows.
  virtual void fail(std::string_view reason) = 0;
};

extern "C" void assay_read_parquet(const char* bytes, int64_t size, ParquetSink* sink);

}  // namespace assay
