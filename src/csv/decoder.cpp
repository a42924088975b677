#include "csv/decoder.h"

#include <iconv.h>

#include <array>
#include <cstdint>

#include "core/fail.h"
#include "table/text.h"

namespace rbfnet {

Decoder::Decoder(const std::string& encoding)
    : converter_(nullptr, iconv_close), utf8_(encoding == "UTF-8") {
  iconv_t opened = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(opened) == -1)
    Fail<InvalidOption>("unknown encoding '{}'", encoding);
  converter_.reset(opened);
}

bool Decoder::Decode(std::string& text, std::size_t start, bool last) {
  if (utf8_ && pending_.empty() && IsAscii(std::string_view(text).substr(start))) return true;
  pending_.append(text, start);
  text.resize(start);
  char* in = pending_.data();
  std::size_t in_left = pending_.size();
  int fault = E2BIG;
  while (fault == E2BIG) {
    const std::size_t done = text.size();
    std::size_t out_left = in_left + 64;
    text.resize(done + out_left);
    char* out = &text[done];
    fault = iconv(converter_.get(), &in, &in_left, &out, &out_left) == static_cast<std::size_t>(-1)
                ? errno
                : 0;
    text.resize(text.size() - out_left);
  }
  pending_ = std::string(in, in_left);
  if (last && fault == 0) {
    // Some encodings hold a letter back, in case an accent follows it.
    std::array<char, 64> held{};
    char* out = held.data();
    std::size_t out_left = held.size();
    iconv(converter_.get(), nullptr, nullptr, &out, &out_left);
    text.append(held.data(), out);
  }
  const std::size_t nul = text.find('\0', start);
  if (nul != std::string::npos) text.resize(nul);
  return nul == std::string::npos && (fault == 0 || (fault == EINVAL && !last));
}

}  // namespace rbfnet
