#include "core/suffixes.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <optional>

#include "core/fail.h"

namespace rbfnet {
namespace {

struct ForeignFormat {
  std::string_view suffixes;
  std::string_view name;
};

constexpr std::string_view kParquetSuffixes = ".parquet .pq .parq";
constexpr std::string_view kWorkbookSuffixes = ".xlsx .xlsm .xlsb .xls .ods";

constexpr auto kForeignFormats = std::to_array<ForeignFormat>({
    {kParquetSuffixes, "a binary table"},
    {kWorkbookSuffixes, "a workbook"},
    {".feather .arrow .ipc .orc .avro .numbers", "a binary table"},
    {".json .jsonl .ndjson .geojson .xml .html .htm .kml .gpx .yaml .yml", "structured text"},
    {".zip .gz .bz2 .xz .zst .lz4 .7z .rar .tar .tgz", "an archive"},
    {".npy .npz .pkl .pickle .joblib .mat .h5 .hdf5 .hdf .nc .rds .rdata .sav .dta .sas7bdat .pt",
     "another program's data"},
    {".db .sqlite .sqlite3 .duckdb .mdb .accdb .dbf", "a database"},
    {".tif .tiff .grd .shp .gpkg .las .laz .kmz", "a map"},
    {".ply .obj .stl .off .vtk .vtu .glb .gltf .pcd .e57", "a mesh or a scan"},
    {".png .jpg .jpeg .gif .svg .pdf .doc .docx", "a picture or a document"},
    {".h .onnx .fis .fll", "an exported model"},
});

bool Lists(std::string_view suffixes, const std::string& suffix) {
  return !suffix.empty() && Format("{} ", suffixes).contains(suffix + " ");
}

std::optional<std::string_view> ForeignFormatOf(const std::string& suffix) {
  for (const auto& [suffixes, name] : kForeignFormats) {
    if (Lists(suffixes, suffix)) return name;
  }
  return {};
}

}  // namespace

std::string SuffixOf(const std::filesystem::path& path) {
  constexpr std::size_t kLongestUnknown = 6;
  std::string suffix = path.extension().string();
  for (char& c : suffix) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  const bool word = suffix.size() > 1 && suffix.size() <= kLongestUnknown &&
                    std::isalpha(static_cast<unsigned char>(suffix[1])) != 0;
  return word || ForeignFormatOf(suffix) ? suffix : "";
}

std::string ContentSuffixOf(const std::filesystem::path& path) {
  return SuffixOf(SuffixOf(path) == ".gz" ? path.stem() : path);
}

TableFormat TableFormatOf(const std::filesystem::path& path) {
  if (Lists(kParquetSuffixes, SuffixOf(path))) return TableFormat::kParquet;
  return Lists(kWorkbookSuffixes, SuffixOf(path)) ? TableFormat::kWorkbook : TableFormat::kText;
}

void RequireTextName(const std::filesystem::path& path) {
  const std::string suffix = ContentSuffixOf(path);
  if (const auto format = ForeignFormatOf(suffix)) {
    Fail("cannot read {}: {} is {}, not delimited text; save it as CSV, or {}", path.string(),
         suffix, *format,
         TableFormatOf(path) == TableFormat::kText
             ? "load it as a data frame in Python"
             : "use the command that pip installs: pip install 'rbfnet[parquet,excel]'");
  }
}

char DelimiterForName(const std::filesystem::path& path) {
  const std::string suffix = SuffixOf(path);
  if (Lists(".tsv .tab", suffix)) return '\t';
  if (suffix.empty() || Lists(".csv .txt .dat .out .tmp .xyz", suffix)) return ',';
  Fail<InvalidOption>(
      "cannot write {}: a table is written as .csv or .tsv, not as {}; the command that pip "
      "installs also writes .parquet",
      path.string(), suffix);
}

void RequireModelName(const std::filesystem::path& path) {
  const std::string suffix = SuffixOf(path);
  if (!ForeignFormatOf(suffix) && !Lists(".csv .tsv", suffix)) return;
  Fail<InvalidOption>(
      "cannot write {}: a model is saved as .rbf, not as {}; export makes .h, .onnx, .fis or .fll "
      "from it",
      path.string(), suffix);
}

}  // namespace rbfnet
