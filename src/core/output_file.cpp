#include "core/output_file.h"

#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include <charconv>
#include <optional>
#include <random>

#include "core/fail.h"

namespace rbfnet {

namespace fs = std::filesystem;

namespace {

// Opening such a name again would start the file afresh, and undo the shell's ">>".
std::optional<int> DescriptorNamed(const fs::path& path) {
  if (path == "-") return STDOUT_FILENO;
  if (std::error_code error; !fs::equivalent(path.parent_path(), "/proc/self/fd", error)) return {};
  const std::string name = path.filename().string();
  int descriptor = -1;
  std::from_chars(name.data(), name.data() + name.size(), descriptor);
  return descriptor;
}

// Unlike fs::canonical, this also follows a link whose target is not there yet.
fs::path FollowLinks(fs::path path) {
  constexpr int kMostLinks = 40;
  std::error_code error;
  for (int n = 0; n < kMostLinks && !DescriptorNamed(path) && fs::is_symlink(path, error); ++n)
    path = path.parent_path() / fs::read_symlink(path);
  return path;
}

}  // namespace

OutputFile::OutputFile(const fs::path& path) : name_(path), target_(FollowLinks(path)) {
  std::error_code error;
  const fs::file_type type = fs::status(target_, error).type();
  if (const auto descriptor = DescriptorNamed(target_)) {
    file_.reset(fdopen(dup(*descriptor), "wb"));
  } else if (type == fs::file_type::not_found) {
    DraftBeside();
  } else if (type == fs::file_type::regular) {
    Check(access(target_.c_str(), W_OK) == 0);
    in_place_ = !DraftBeside();
    if (in_place_) file_.reset(std::tmpfile());
  } else {
    file_.reset(std::fopen(target_.c_str(), "wbe"));
  }
  Check(file_ != nullptr);
}

// False if a new file cannot stand in for the old: its folder is closed to us, or it would lose
// its owner or its other names.
bool OutputFile::DraftBeside() {
  draft_ = target_.parent_path() / Format(".rbfnet-{:08x}.part", std::random_device()());
  file_.reset(std::fopen(draft_.c_str(), "wbxe"));
  if (!file_) {
    draft_.clear();
    return false;
  }
  struct stat old{};
  const int draft = fileno(file_.get());
  if (stat(target_.c_str(), &old) != 0 ||
      (old.st_nlink == 1 && fchown(draft, old.st_uid, old.st_gid) == 0 &&
       fchmod(draft, old.st_mode) == 0)) {
    return true;
  }
  fs::remove(std::exchange(draft_, {}));
  return false;
}

// The room is claimed first, so that a full disk leaves the old contents whole.
void OutputFile::CopyInPlace() {
  const off_t size = ftello(file_.get());
  const decltype(file_) target(std::fopen(target_.c_str(), "r+be"), std::fclose);
  Check(target != nullptr);
  const int descriptor = fileno(target.get());
  errno = size > 0 ? posix_fallocate(descriptor, 0, size) : 0;
  Check(errno == 0);
  for (off_t done = 0; done < size;)
    Check(sendfile(descriptor, fileno(file_.get()), &done, size - done) > 0);
  Check(ftruncate(descriptor, size) == 0 && fsync(descriptor) == 0);
}

OutputFile::~OutputFile() {
  if (std::error_code ignored; !draft_.empty()) fs::remove(draft_, ignored);
}

void OutputFile::Check(bool succeeded) const {
  if (succeeded) return;
  Fail<FileError>("cannot write {}: {}", name_ == "-" ? "to standard output" : name_.string(),
                  SystemMessage());
}

void OutputFile::Write(std::string_view bytes) {
  Check(std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size());
}

void OutputFile::Commit() {
  Check(std::fflush(file_.get()) == 0);
  if (in_place_) CopyInPlace();
  if (draft_.empty()) return;
  Check(fsync(fileno(file_.get())) == 0);
  Check(std::rename(draft_.c_str(), target_.c_str()) == 0);
  draft_.clear();
}

bool IsStandardOutput(const fs::path& path) {
  return DescriptorNamed(FollowLinks(path)) == STDOUT_FILENO;
}

void WriteFile(const fs::path& path, std::string_view bytes) {
  OutputFile file(path);
  file.Write(bytes);
  file.Commit();
}

}  // namespace rbfnet
