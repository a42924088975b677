#include "core/input_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#include "core/fail.h"

namespace rbfnet {

namespace fs = std::filesystem;

namespace {

// They stay in the cache between being read and being used.
constexpr std::size_t kReadBytes = 1 << 18;

void Dispose(z_stream* stream) {
  inflateEnd(stream);
  delete stream;
}

bool StartsAsGzip(std::FILE* file) {
  const int first = std::getc(file);
  const int second = std::getc(file);
  for (const int byte : {second, first}) std::ungetc(byte, file);
  return first == 0x1F && second == 0x8B;
}

}  // namespace

InputFile::InputFile(const fs::path& path, std::string name)
    : file_(path == "-" ? fdopen(dup(STDIN_FILENO), "rb") : std::fopen(path.c_str(), "rbe"),
            std::fclose),
      name_(std::move(name)) {
  if (!file_) Fail<FileError>("cannot read {}: {}", name_, SystemMessage());
  if (std::error_code error; fs::is_regular_file(path, error)) size_ = fs::file_size(path);
  if (!StartsAsGzip(file_.get())) return;
  gzip_ = {new z_stream{}, Dispose};
  constexpr int kGzipFormat = 16 + MAX_WBITS;
  if (inflateInit2(gzip_.get(), kGzipFormat) != Z_OK) throw std::bad_alloc();
  packed_.resize(kReadBytes);
}

std::size_t InputFile::ReadStored(std::span<char> bytes) {
  const std::size_t count = std::fread(bytes.data(), 1, bytes.size(), file_.get());
  if (std::ferror(file_.get()) != 0) Fail<FileError>("cannot read {}: {}", name_, SystemMessage());
  return count;
}

// A gzip file is a series of members. zlib's own gzread stops in silence at one that is damaged.
std::size_t InputFile::ReadUnpacked(std::span<char> bytes) {
  z_stream& stream = *gzip_;
  stream.next_out = reinterpret_cast<Bytef*>(bytes.data());
  stream.avail_out = bytes.size();
  while (stream.avail_out > 0) {
    if (stream.avail_in == 0) {
      stream.next_in = reinterpret_cast<Bytef*>(packed_.data());
      stream.avail_in = ReadStored(packed_);
    }
    const bool between_members = stream.total_in == 0;
    if (between_members && stream.avail_in == 0) break;
    if (between_members && *stream.next_in == 0) {  // Tapes and some archivers pad with zeros.
      ++stream.next_in;
      --stream.avail_in;
    } else if (const int status = inflate(&stream, Z_NO_FLUSH); status == Z_STREAM_END) {
      inflateReset(&stream);
    } else if (status != Z_OK) {
      errno = EIO;
      Fail<FileError>("cannot read {}: its gzip data is damaged ({}); copy or compress it again",
                      name_, stream.msg != nullptr ? stream.msg : "unexpected end of file");
    }
  }
  return bytes.size() - stream.avail_out;
}

void InputFile::Reserve(std::string& bytes) const {
  bytes.reserve(static_cast<std::size_t>(size_) + kReadBytes);
  AdviseLargePages(bytes.data(), bytes.capacity());
}

bool InputFile::Append(std::string& bytes, std::size_t count) {
  while (count > 0) {
    const std::size_t size = bytes.size();
    bytes.resize(size + std::min(count, kReadBytes));
    const std::span<char> room = std::span(bytes).subspan(size);
    const std::size_t got = gzip_ ? ReadUnpacked(room) : ReadStored(room);
    bytes.resize(size + got);
    if (got < room.size()) return false;
    count -= got;
  }
  return true;
}

double InputFile::done() const { return size_ > 0 ? std::ftell(file_.get()) / size_ : 0; }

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
