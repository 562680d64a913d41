#include <fmt/core.h>

#include <array>

#include "hivelink/detail/text.hpp"
#include "hivelink/error.hpp"
#include "hivelink/table.hpp"

namespace hivelink {
namespace {

struct FileFormat {
  std::string_view name;
  std::string_view input;
  std::string_view output;
  std::string_view serde;
};

constexpr std::string_view text_input = "org.apache.hadoop.mapred.TextInputFormat";
constexpr std::string_view text_output = "org.apache.hadoop.hive.ql.io.IgnoreKeyTextOutputFormat";
constexpr std::string_view simple_serde = "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe";

// A format's first row is what is written; later rows are how Hive itself spells the same.
constexpr auto file_formats = std::to_array<FileFormat>({
    {"textfile", text_input, text_output, simple_serde},
    {"sequencefile", "org.apache.hadoop.mapred.SequenceFileInputFormat",
     "org.apache.hadoop.mapred.SequenceFileOutputFormat", simple_serde},
    {"rcfile", "org.apache.hadoop.hive.ql.io.RCFileInputFormat", "org.apache.hadoop.hive.ql.io.RCFileOutputFormat",
     "org.apache.hadoop.hive.serde2.columnar.LazyBinaryColumnarSerDe"},
    {"orc", "org.apache.hadoop.hive.ql.io.orc.OrcInputFormat", "org.apache.hadoop.hive.ql.io.orc.OrcOutputFormat",
     "org.apache.hadoop.hive.ql.io.orc.OrcSerde"},
    {"parquet", "org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat",
     "org.apache.hadoop.hive.ql.io.parquet.MapredParquetOutputFormat",
     "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe"},
    {"avro", "org.apache.hadoop.hive.ql.io.avro.AvroContainerInputFormat",
     "org.apache.hadoop.hive.ql.io.avro.AvroContainerOutputFormat", "org.apache.hadoop.hive.serde2.avro.AvroSerDe"},
    {"jsonfile", text_input, text_output, "org.apache.hadoop.hive.serde2.JsonSerDe"},
    {"textfile", text_input, "org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat", simple_serde},
    {"sequencefile", "org.apache.hadoop.mapred.SequenceFileInputFormat",
     "org.apache.hadoop.hive.ql.io.HiveSequenceFileOutputFormat", simple_serde},
});

}  // namespace

Storage stored_as(std::string_view format) {
  for (const FileFormat& known : file_formats) {
    // Hive also takes ORCFILE, PARQUETFILE and AVROFILE.
    const bool with_suffix = format.size() == known.name.size() + 4 && !known.name.ends_with("file") &&
                             detail::iequals(format.substr(known.name.size()), "file");
    if (detail::iequals(with_suffix ? format.substr(0, known.name.size()) : format, known.name)) {
      return {.input_format = std::string(known.input),
              .output_format = std::string(known.output),
              .serde = std::string(known.serde)};
    }
  }
  throw InvalidArgument(fmt::format("unknown storage format {}", detail::quote_string(format)),
                        "use textfile, sequencefile, rcfile, orc, parquet, avro or jsonfile");
}

std::optional<std::string_view> file_format_of(const Storage& storage) {
  for (const FileFormat& known : file_formats) {
    if (storage.input_format == known.input && storage.output_format == known.output && storage.serde == known.serde) {
      return known.name;
    }
  }
  return std::nullopt;
}

}  // namespace hivelink
