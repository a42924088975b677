// Replacing files without risk to what they held.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace rbfnet {

/// Writes beside `path`, and takes its place only on Commit. "-" is standard
/// output; it, pipes and devices are written directly.
class OutputFile {
 public:
  explicit OutputFile(const std::filesystem::path& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void Write(std::string_view bytes);
  void Commit();

 private:
  void Check(bool succeeded) const;

  std::filesystem::path path_;
  std::filesystem::path draft_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
};

void WriteFile(const std::filesystem::path& path, std::string_view bytes);

}  // namespace rbfnet
