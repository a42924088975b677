// Reading files, gzip or not. "-" is standard input.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>
#include <string>

#include "rbfnet/core/context.h"

struct z_stream_s;  // NOLINT(readability-identifier-naming): zlib's.

namespace rbfnet {

class InputFile {
 public:
  /// `name` is for messages.
  InputFile(const std::filesystem::path& path, std::string name);

  /// Appends up to `count` unpacked bytes. False once there are no more.
  bool Append(std::string& bytes, std::size_t count);

  /// Makes room in `bytes` for the whole file, as far as its size is known.
  void Reserve(std::string& bytes) const;

  /// On disk; zero for a pipe.
  double size() const { return size_; }

  /// The share of the file that has been read.
  double done() const;

 private:
  std::size_t ReadStored(std::span<char> bytes);
  std::size_t ReadUnpacked(std::span<char> bytes);

  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::shared_ptr<z_stream_s> gzip_;  // Null for a plain file.
  std::string packed_;
  std::string name_;
  double size_ = 0;
};

/// @throws TooLarge past `limit` bytes.
std::string ReadFile(const std::filesystem::path& path, double limit);

/// A path that can be read many times. A pipe is first copied: to memory if it
/// is short, and otherwise to a nameless file in TMPDIR, which no crash leaves behind.
class Rereadable {
 public:
  Rereadable(const Context& context, std::filesystem::path path);

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> copy_{nullptr, std::fclose};
};

}  // namespace rbfnet
