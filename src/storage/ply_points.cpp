// Debian's one library for PLY reads into single precision, which moves a northing by half a metre.
#include <bit>
#include <charconv>
#include <cstring>
#include <sstream>

#include "core/fail.h"
#include "core/input_file.h"
#include "rbfnet/io/mesh_file.h"
#include "table/text.h"

namespace rbfnet {
namespace {

struct PlyType {
  std::string_view name;
  std::string_view sized_name;
  std::size_t size;
  double (*read)(const char*);
};

template <class T>
constexpr PlyType PlyTypeOf(std::string_view name, std::string_view sized_name) {
  return {name, sized_name, sizeof(T), [](const char* bytes) {
            T value;
            std::memcpy(&value, bytes, sizeof value);
            return static_cast<double>(value);
          }};
}

constexpr std::array kPlyTypes = {
    PlyTypeOf<std::int8_t>("char", "int8"),    PlyTypeOf<std::uint8_t>("uchar", "uint8"),
    PlyTypeOf<std::int16_t>("short", "int16"), PlyTypeOf<std::uint16_t>("ushort", "uint16"),
    PlyTypeOf<std::int32_t>("int", "int32"),   PlyTypeOf<std::uint32_t>("uint", "uint32"),
    PlyTypeOf<std::int64_t>("long", "int64"),  PlyTypeOf<std::uint64_t>("ulong", "uint64"),
    PlyTypeOf<float>("float", "float32"),      PlyTypeOf<double>("double", "float64")};

class PlyReader {
 public:
  PlyReader(std::string_view bytes, std::string source)
      : rest_(bytes), source_(std::move(source)) {}

  Table Vertices() {
    for (const Element& element : ReadHeader()) {
      std::vector<Vector> columns = ReadRows(element);
      if (element.name != "vertex") continue;
      Table table{.rows = element.count, .source = source_};
      for (std::size_t k = 0; k < columns.size(); ++k) {
        if (element.properties[k].length == nullptr)
          table.columns.push_back(
              Column::Numbers(element.properties[k].name, std::move(columns[k])));
      }
      if (!table.columns.empty()) return table;
    }
    Fail("{} has no vertices", source_);
  }

 private:
  struct Property {
    std::string name;
    const PlyType* type = nullptr;
    const PlyType* length = nullptr;  // Of a list.
  };
  struct Element {
    std::string name;
    Index count = -1;
    std::vector<Property> properties = {};
  };

  const PlyType* TypeNamed(const std::string& name) const {
    for (const PlyType& type : kPlyTypes) {
      if (name == type.name || name == type.sized_name) return &type;
    }
    Fail("{}: its header has the type {}, which PLY does not; export it again", source_,
         Quoted(name));
  }

  std::vector<Element> ReadHeader() {
    if (rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);
    if (!rest_.starts_with("ply"))
      Fail("{} is not a PLY file, which starts with 'ply'; if it is a table, name it .csv",
           source_);
    std::vector<Element> elements;
    for (std::string word; word != "end_header";) {
      const std::size_t end = rest_.find('\n');
      if (end == std::string_view::npos)
        Fail("{} ends within its header; copy or export it again", source_);
      std::istringstream line{std::string(rest_.substr(0, end))};
      rest_.remove_prefix(end + 1);
      word.clear();
      line >> word;
      if (word == "format") line >> format_;
      if (word == "element") {
        Element& element = elements.emplace_back();
        if (!(line >> element.name >> element.count) || element.count < 0)
          Fail("{}: its header gives no count for {}; export it again", source_,
               Quoted(element.name));
      }
      if (word == "property" && !elements.empty())
        elements.back().properties.push_back(ReadProperty(line));
    }
    if (format_ != "ascii" && format_ != "binary_little_endian" && format_ != "binary_big_endian")
      Fail("{}: its header has the format {}, which PLY does not; export it again", source_,
           Quoted(format_));
    text_ = format_ == "ascii";
    swapped_ = (format_ == "binary_big_endian") != (std::endian::native == std::endian::big);
    return elements;
  }

  Property ReadProperty(std::istringstream& line) const {
    Property property;
    std::string type;
    if (line >> type; type == "list") {
      line >> type;
      property.length = TypeNamed(type);
      line >> type;
    }
    property.type = TypeNamed(type);
    line >> property.name;
    return property;
  }

  // Lists are passed over.
  std::vector<Vector> ReadRows(const Element& element) {
    std::vector<Vector> columns(element.properties.size());
    for (Index row = 0; row < element.count && !columns.empty(); ++row) {
      const auto next = [&](const PlyType* type) {
        const std::optional<double> number = text_ ? NextWord() : NextBytes(*type);
        if (!number) {
          Fail("{}: {} {} of {} is {}; copy or export the file again", source_,
               Printable(element.name), row + 1, element.count,
               rest_.empty() || !text_ ? "cut off" : "not made of numbers");
        }
        return *number;
      };
      for (std::size_t k = 0; k < columns.size(); ++k) {
        const auto& [name, type, length] = element.properties[k];
        if (length == nullptr) {
          columns[k].push_back(next(type));
          continue;
        }
        const double items = next(length);
        for (Index n = 0; n < items; ++n) next(type);
      }
    }
    return columns;
  }

  std::optional<double> NextWord() {
    constexpr std::string_view kBlank = " \t\r\n";
    rest_.remove_prefix(std::min(rest_.find_first_not_of(kBlank), rest_.size()));
    const std::string_view word = rest_.substr(0, rest_.find_first_of(kBlank));
    const std::string_view digits = word.substr(word.starts_with('+') ? 1 : 0);
    double number = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
    if (error != std::errc() || end != digits.end()) return {};
    rest_.remove_prefix(word.size());
    return number;
  }

  std::optional<double> NextBytes(const PlyType& type) {
    if (rest_.size() < type.size) return {};
    std::array<char, 8> bytes = {};
    rest_.copy(bytes.data(), type.size);
    if (swapped_) std::ranges::reverse(std::span(bytes).first(type.size));
    rest_.remove_prefix(type.size);
    return type.read(bytes.data());
  }

  std::string_view rest_;
  std::string source_;
  std::string format_;
  bool text_ = false;
  bool swapped_ = false;
};

}  // namespace

Table ParsePly(std::string_view bytes, const std::string& source) {
  return PlyReader(bytes, source).Vertices();
}

Table ReadPly(const std::filesystem::path& path, const Context& context) {
  return ParsePly(ReadFile(path, context.memory() / 8), path.string());
}

}  // namespace rbfnet
