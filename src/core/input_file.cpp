#include "core/input_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#include "core/fail.h"

namespace rbfnet {

namespace fs = std::filesystem;

namespace {

constexpr std::size_t kReadBytes =
    1 << 18;  // They stay in the cache between being cleared and being filled.

}  // namespace

InputFile::InputFile(const fs::path& path, std::string name)
    : file_(path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rbe"), gzclose),
      name_(std::move(name)) {
  if (!file_) Fail<FileError>("cannot read {}: {}", name_, SystemMessage());
  gzbuffer(file_.get(), 1U << 16U);
  if (std::error_code error; fs::is_regular_file(path, error)) size_ = fs::file_size(path);
}

void InputFile::Reserve(std::string& bytes) const {
  bytes.reserve(static_cast<std::size_t>(size_) + kReadBytes);
  AdviseLargePages(bytes.data(), bytes.capacity());
}

bool InputFile::Append(std::string& bytes, std::size_t count) {
  int got = 1;
  for (; got > 0 && count > 0; count -= got) {
    const std::size_t size = bytes.size();
    bytes.resize(size + std::min(count, kReadBytes));
    got = std::max(gzread(file_.get(), &bytes[size], bytes.size() - size), 0);
    bytes.resize(size + got);
  }
  int status = Z_OK;
  const std::string_view message = gzerror(file_.get(), &status);
  if (status != Z_OK)
    Fail<FileError>("cannot read {}: {}", name_, message.substr(message.rfind(": ") + 2));
  return got > 0;
}

double InputFile::done() const { return size_ > 0 ? gzoffset(file_.get()) / size_ : 0; }

std::string ReadFile(const fs::path& path, double limit) {
  std::string bytes;
  InputFile file(path, path.string());
  if (file.size() <= limit) file.Reserve(bytes);
  if (file.size() > limit || file.Append(bytes, static_cast<std::size_t>(limit))) {
    Fail<TooLarge>("{} holds more than the {:.3g} GB that memory allows", path.string(),
                   limit / 1e9);
  }
  return bytes;
}

Rereadable::Rereadable(const Context& context, fs::path path) : path_(std::move(path)) {
  constexpr std::size_t kPiece = 1 << 22;
  if (std::error_code error; path_ != "-" && fs::is_regular_file(path_, error)) return;
  InputFile pipe(path_, path_.string());
  std::string bytes;
  bool more = pipe.Append(bytes, kPiece);
  const char* const folder = std::getenv("TMPDIR") != nullptr ? std::getenv("TMPDIR") : "/tmp";
  const auto check = [&](bool succeeded) {
    if (!succeeded)
      Fail<FileError>("cannot keep a copy of the input in {}: {}; set TMPDIR to a folder with room",
                      folder, SystemMessage());
  };
  std::string name = Format("{}/rbfnet-XXXXXX", folder);
  const int descriptor =
      more ? mkostemp(name.data(), O_CLOEXEC) : memfd_create("rbfnet", MFD_CLOEXEC);
  check(descriptor >= 0 && (!more || unlink(name.c_str()) == 0));
  copy_.reset(fdopen(descriptor, "wb"));
  for (; !bytes.empty(); more = more && pipe.Append(bytes, kPiece)) {
    context.Progress("reading", 0);
    check(std::fwrite(bytes.data(), 1, bytes.size(), copy_.get()) == bytes.size());
    bytes.clear();
  }
  check(std::fflush(copy_.get()) == 0);
  path_ = Format("/proc/self/fd/{}", descriptor);
}

}  // namespace rbfnet
