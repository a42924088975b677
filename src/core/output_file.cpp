#include "core/output_file.h"

#include <unistd.h>

#include <random>

#include "core/fail.h"

namespace rbfnet {

namespace fs = std::filesystem;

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
    draft_ = path_.parent_path() / Format(".rbfnet-{:08x}.part", std::random_device()());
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
