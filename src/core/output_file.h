// Replacing files without risk to what they held.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace rbfnet {

/// Writes a draft, which takes the place of the file at `path` only on Commit. Links are followed.
/// Pipes, devices and open descriptors such as /dev/stdout or "-" are written directly.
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
  bool DraftBeside();
  void CopyInPlace();

  std::filesystem::path name_;    // As the user gave it.
  std::filesystem::path target_;  // Where its links lead.
  std::filesystem::path draft_;   // If there is one beside the target.
  bool in_place_ = false;         // Whether the draft is nameless, and will be copied.
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
};

bool IsStandardOutput(const std::filesystem::path& path);

void WriteFile(const std::filesystem::path& path, std::string_view bytes);

}  // namespace rbfnet
