// Any bytes, as CSV or PLY, give a table that can be encoded, or one of the library's own errors.
#include "rbfnet/rbfnet.h"
#include "rows/training_rows.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data,
                                      std::size_t size) {  // NOLINT(readability-identifier-naming)
  using namespace rbfnet;
  const Context context({.threads = 1});
  try {
    const std::string bytes(data, size);
    const Table table =
        bytes.starts_with("ply")
            ? ParsePly(bytes, "fuzz")
            : ParseCsv(context, bytes, "fuzz", {.header = size % 8 != 0, .expected = {"a"}});
    if (table.columns.empty()) return 0;
    const std::vector<std::string> target = {table.columns.back().name};
    const auto rows =
        TrainingRows::Learn(context, {table.Without(target), table.Select(target)}, {});
    (void)rows.Head(10);
    (void)rows.input_map().Align(context, table);
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
