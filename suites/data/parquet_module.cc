#include "suites/data/parquet_module.h"

#include <arrow/array.h>
#include <arrow/extension_type.h>
#include <arrow/io/memory.h>
#include <arrow/record_batch.h>
#include <arrow/scalar.h>
#include <arrow/util/float16.h>
#include <arrow/util/utf8.h>
#include <parquet/arrow/reader.h>

#include <exception>
#include <memory>
#include <string>
#include <utility>

namespace assay {
namespace {

void send(const arrow::Array& array, int64_t index, ParquetSink& sink);

template <class Typed>
const Typed& as(const arrow::Array& array) {
  return static_cast<const Typed&>(array);
}

std::string text_of(const arrow::Array& array, int64_t index) {
  const arrow::Result<std::shared_ptr<arrow::Scalar>> scalar = array.GetScalar(index);
  PARQUET_THROW_NOT_OK(scalar.status());
  return (*scalar)->ToString();
}

// As in JSON, a whole number too large for 64 signed bits becomes a real one.
void send_unsigned(uint64_t value, ParquetSink& sink) {
  if (std::in_range<int64_t>(value)) return sink.integer(static_cast<int64_t>(value));
  sink.real(static_cast<double>(value));
}

// Some writers store text as plain bytes. Bytes that are not text become hexadecimal.
void send_bytes(std::string_view bytes, ParquetSink& sink) {
  if (arrow::util::ValidateUTF8(bytes)) return sink.text(bytes);
  sink.text(arrow::Buffer(bytes).ToHexString());
}

template <class Lists>
void send_list(const Lists& lists, int64_t index, ParquetSink& sink) {
  sink.open_list();
  for (int64_t item = 0; item < lists.value_length(index); ++item) {
    send(*lists.values(), lists.value_offset(index) + item, sink);
  }
  sink.close();
}

void send_map(const arrow::MapArray& maps, int64_t index, ParquetSink& sink) {
  sink.open_map();
  for (int64_t entry = maps.value_offset(index); entry < maps.value_offset(index + 1); ++entry) {
    sink.key(text_of(*maps.keys(), entry));
    send(*maps.items(), entry, sink);
  }
  sink.close();
}

void send_fields(const arrow::FieldVector& fields, const arrow::ArrayVector& columns, int64_t index,
                 ParquetSink& sink) {
  sink.open_map();
  for (size_t column = 0; column < fields.size(); ++column) {
    sink.key(fields[column]->name());
    send(*columns[column], index, sink);
  }
  sink.close();
}

void send(const arrow::Array& array, int64_t index, ParquetSink& sink) {
  using namespace arrow;
  if (array.IsNull(index)) return sink.null();
  switch (array.type_id()) {
    case Type::BOOL: return sink.boolean(as<BooleanArray>(array).Value(index));
    case Type::INT8: return sink.integer(as<Int8Array>(array).Value(index));
    case Type::INT16: return sink.integer(as<Int16Array>(array).Value(index));
    case Type::INT32: return sink.integer(as<Int32Array>(array).Value(index));
    case Type::INT64: return sink.integer(as<Int64Array>(array).Value(index));
    case Type::UINT8: return sink.integer(as<UInt8Array>(array).Value(index));
    case Type::UINT16: return sink.integer(as<UInt16Array>(array).Value(index));
    case Type::UINT32: return sink.integer(as<UInt32Array>(array).Value(index));
    case Type::UINT64: return send_unsigned(as<UInt64Array>(array).Value(index), sink);
    case Type::HALF_FLOAT:
      return sink.real(util::Float16::FromBits(as<HalfFloatArray>(array).Value(index)).ToDouble());
    case Type::FLOAT: return sink.real(as<FloatArray>(array).Value(index));
    case Type::DOUBLE: return sink.real(as<DoubleArray>(array).Value(index));
    case Type::STRING:
    case Type::BINARY: return send_bytes(as<BinaryArray>(array).GetView(index), sink);
    case Type::LARGE_STRING:
    case Type::LARGE_BINARY: return send_bytes(as<LargeBinaryArray>(array).GetView(index), sink);
    case Type::STRING_VIEW:
    case Type::BINARY_VIEW: return send_bytes(as<BinaryViewArray>(array).GetView(index), sink);
    case Type::FIXED_SIZE_BINARY: return send_bytes(as<FixedSizeBinaryArray>(array).GetView(index), sink);
    case Type::LIST: return send_list(as<ListArray>(array), index, sink);
    case Type::LARGE_LIST: return send_list(as<LargeListArray>(array), index, sink);
    case Type::LIST_VIEW: return send_list(as<ListViewArray>(array), index, sink);
    case Type::LARGE_LIST_VIEW: return send_list(as<LargeListViewArray>(array), index, sink);
    case Type::FIXED_SIZE_LIST: return send_list(as<FixedSizeListArray>(array), index, sink);
    case Type::MAP: return send_map(as<MapArray>(array), index, sink);
    case Type::STRUCT:
      return send_fields(array.type()->fields(), as<StructArray>(array).fields(), index, sink);
    case Type::EXTENSION: return send(*as<ExtensionArray>(array).storage(), index, sink);
    case Type::DICTIONARY: {
      const auto& encoded = as<DictionaryArray>(array);
      return send(*encoded.dictionary(), encoded.GetValueIndex(index), sink);
    }
    default: return sink.text(text_of(array, index));
  }
}

arrow::Status send_rows(std::string_view bytes, ParquetSink& sink) {
  const auto input = std::make_shared<arrow::io::BufferReader>(std::make_shared<arrow::Buffer>(bytes));
  ARROW_ASSIGN_OR_RAISE(const auto file, parquet::arrow::OpenFile(input, arrow::default_memory_pool()));
  // A corpus's rows are whole documents, of which Arrow's usual 65,536 would take gigabytes.
  constexpr int64_t kRowsAtOnce = 256;
  file->set_batch_size(kRowsAtOnce);
  ARROW_ASSIGN_OR_RAISE(const auto batches, file->GetRecordBatchReader());
  const std::shared_ptr<arrow::Schema> schema = batches->schema();
  if (!schema->HasDistinctFieldNames()) return arrow::Status::Invalid("two columns have the same name");
  while (true) {
    ARROW_ASSIGN_OR_RAISE(const auto batch, batches->Next());
    if (!batch) return arrow::Status::OK();
    // A damaged file can hold offsets that point anywhere.
    ARROW_RETURN_NOT_OK(batch->ValidateFull());
    const arrow::ArrayVector& columns = batch->columns();
    for (int64_t row = 0; row < batch->num_rows(); ++row) send_fields(schema->fields(), columns, row, sink);
  }
}

}  // namespace

void assay_read_parquet(const char* bytes, int64_t size, ParquetSink* sink) {
  try {
    arrow::util::InitializeUTF8();
    const arrow::Status status = send_rows({bytes, static_cast<size_t>(size)}, *sink);
    if (!status.ok()) sink->fail(status.message());
  } catch (const std::exception& error) {
    sink->fail(error.what());
  }
}

}  // namespace assay
