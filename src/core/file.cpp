#include "core/file.h"

#include <unistd.h>
#include <zlib.h>

#include <random>

#include "core/fail.h"
#include "rbfnet/core/matrix.h"

namespace rbfnet {

namespace fs = std::filesystem;

namespace {
std::string SystemMessage() { return std::generic_category().message(errno); }
}  // namespace

std::string ReadFile(const fs::path& path, double limit) {
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(
      path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rbe"), gzclose);
  if (!file) Fail<FileError>("cannot read {}: {}", path.string(), SystemMessage());
  const auto require_room = [&](std::size_t size) {
    if (size <= limit) return;
    Fail<TooLarge>("{} holds more than the {:.3g} GB that memory allows; split it or take a sample",
                   path.string(), limit / 1e9);
  };

  constexpr unsigned kBlock = 1U << 18U;
  std::string bytes;
  if (std::error_code error; fs::is_regular_file(path, error)) {
    require_room(fs::file_size(path));
    bytes.reserve(fs::file_size(path) + kBlock);
    AdviseLargePages(bytes.data(), bytes.capacity());
  }
  for (int got = 1; got > 0;) {
    const std::size_t size = bytes.size();
    require_room(size);
    bytes.resize(size + kBlock);
    got = gzread(file.get(), &bytes[size], kBlock);
    bytes.resize(size + std::max(got, 0));
  }
  int status = Z_OK;
  const char* message = gzerror(file.get(), &status);
  if (status != Z_OK) Fail<FileError>("cannot read {}", message);
  return bytes;
}

OutputFile::OutputFile(const fs::path& path) : path_(path) {
  std::error_code error;
  const fs::file_status existing = fs::status(path, error);
  if (path == "-") {
    file_ = {stdout, std::fflush};
  } else if (fs::exists(existing) && !fs::is_regular_file(existing)) {
    file_.reset(std::fopen(path.c_str(), "wbe"));
  } else {
    if (fs::exists(existing)) {
      Check(access(path.c_str(), W_OK) == 0);
      path_ = fs::canonical(path);  // Replace what a link points to, not the link.
    }
    draft_ = path_.parent_path() / fmt::format(".rbfnet-{:08x}.part", std::random_device()());
    file_.reset(std::fopen(draft_.c_str(), "wbxe"));
    if (file_ && fs::exists(existing)) fs::permissions(draft_, existing.permissions(), error);
  }
  Check(file_ != nullptr);
}

OutputFile::~OutputFile() {
  if (std::error_code ignored; !draft_.empty()) fs::remove(draft_, ignored);
}

void OutputFile::Check(bool succeeded) const {
  if (succeeded) return;
  Fail<FileError>("cannot write {}: {}", path_ == "-" ? "to standard output" : path_.string(),
                  SystemMessage());
}

void OutputFile::Write(std::string_view bytes) {
  Check(std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size());
}

void OutputFile::Commit() {
  Check(std::fflush(file_.get()) == 0);
  if (draft_.empty()) return;
  Check(fsync(fileno(file_.get())) == 0);
  Check(std::rename(draft_.c_str(), path_.c_str()) == 0);
  draft_.clear();
}

void WriteFile(const fs::path& path, std::string_view bytes) {
  OutputFile file(path);
  file.Write(bytes);
  file.Commit();
}

}  // namespace rbfnet
