#include "storage/tensor_file.h"

#include <zlib.h>

#include <bit>
#include <cstring>
#include <nlohmann/json.hpp>

#include "core/fail.h"

namespace rbfnet {
namespace {

using Json = nlohmann::ordered_json;

static_assert(std::endian::native == std::endian::little, "the file is little-endian");

// The header always opens with the checksum, which covers every byte after itself.
constexpr std::string_view kOpening = R"({"__metadata__":{"format":"rbfnet","crc32":")";
constexpr std::size_t kLengthBytes = 8;
constexpr std::size_t kChecksumAt = kLengthBytes + kOpening.size();
constexpr std::size_t kChecksumBytes = 8;

std::string Checksum(std::string_view bytes) {
  const std::string_view covered = bytes.substr(kChecksumAt + kChecksumBytes);
  return Format("{:08x}",
                crc32_z(0, reinterpret_cast<const Bytef*>(covered.data()), covered.size()));
}

[[noreturn]] void FailDamaged(std::string_view why) {
  Fail("the model file is damaged ({}); copy it again or refit", why);
}

// Takes the next tensor from the front of `data`, so that none can claim the bytes of another.
Matrix TakeTensor(const Json& entry, std::string_view& data) {
  const auto rows = entry.at("shape").at(0).get<std::uint64_t>();
  const auto cols = entry.at("shape").at(1).get<std::uint64_t>();
  if (entry.at("dtype") != "F64" || std::max(rows, cols) >= (1U << 30U) ||
      rows * cols * sizeof(double) > data.size()) {
    FailDamaged("an array runs past its end");
  }
  Matrix tensor(static_cast<Index>(rows), static_cast<Index>(cols));
  const std::span<std::byte> cells = std::as_writable_bytes(tensor.flat());
  std::ranges::copy(std::as_bytes(std::span(data)).first(cells.size()), cells.begin());
  data.remove_prefix(cells.size());
  return tensor;
}

}  // namespace

std::string EncodeTensors(const TensorFile& file) {
  Json header;
  header["__metadata__"] = {{"format", "rbfnet"},
                            {"crc32", std::string(kChecksumBytes, '0')},
                            {"version", std::to_string(kFormatVersion)},
                            {"kind", file.kind},
                            {"description", file.description}};
  std::string data;
  for (const auto& [name, tensor] : file.tensors) {
    const std::size_t start = data.size();
    data.append(reinterpret_cast<const char*>(tensor.data()), tensor.flat().size_bytes());
    header[name] = {{"dtype", "F64"},
                    {"shape", {tensor.rows(), tensor.cols()}},
                    {"data_offsets", {start, data.size()}}};
  }
  std::string text = header.dump();
  text.append(-text.size() % sizeof(double), ' ');
  const auto length = std::bit_cast<std::array<char, kLengthBytes>>(std::uint64_t{text.size()});
  return WithChecksum(std::string(length.data(), length.size()) + text + data);
}

std::string WithChecksum(std::string bytes) {
  if (bytes.size() >= kChecksumAt + kChecksumBytes)
    bytes.replace(kChecksumAt, kChecksumBytes, Checksum(bytes));
  return bytes;
}

TensorFile DecodeTensors(std::string_view bytes) {
  if (bytes.size() < kChecksumAt + kChecksumBytes ||
      bytes.substr(kLengthBytes, kOpening.size()) != kOpening) {
    Fail("this is not an rbfnet model file, or its start is damaged");
  }
  std::uint64_t length = 0;
  std::memcpy(&length, bytes.data(), kLengthBytes);
  if (length > bytes.size() - kLengthBytes) FailDamaged("it is cut short");
  try {
    const Json header = Json::parse(bytes.substr(kLengthBytes, length));
    const Json& metadata = header.at("__metadata__");
    const int version = Json::parse(metadata.at("version").get<std::string>()).get<int>();
    if (version > kFormatVersion) {
      Fail(
          "the model file has format version {}, newer than the {} that this release reads; "
          "upgrade rbfnet",
          version, kFormatVersion);
    }
    if (bytes.substr(kChecksumAt, kChecksumBytes) != Checksum(bytes))
      FailDamaged("its checksum is wrong");
    TensorFile file{metadata.at("kind"), metadata.at("description"), {}};
    std::string_view data = bytes.substr(kLengthBytes + length);
    for (const auto& [name, entry] : header.items()) {
      if (name != "__metadata__") file.tensors[name] = TakeTensor(entry, data);
    }
    if (!data.empty()) FailDamaged("it has bytes to spare");
    return file;
  } catch (const Json::exception&) {
    FailDamaged("its header cannot be read");
  }
}

}  // namespace rbfnet
