// Splits delimited text into fields without copying it.
#pragma once

#include <charconv>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "rbfnet/core/matrix.h"
#include "table/numbers.h"

namespace rbfnet {

/// A quote opens a field only at its start, so `5" pipe` is ordinary text. A
/// space as the delimiter means any run of spaces and tabs.
class CsvScanner {
 public:
  CsvScanner(std::string_view text, char delimiter)
      : at_(text.data()), end_(text.data() + text.size()), delimiter_(delimiter) {}

  bool done() const { return at_ == end_; }
  const char* position() const { return at_; }
  Index lines_passed() const { return lines_; }

  /// Whether the field just taken was the last of its record.
  bool record_ended() const { return record_ended_; }

  /// Whether a quoted field was never closed, and so ran to the end of the text.
  bool quote_unclosed() const { return quote_unclosed_; }

  /// The next field, trimmed and unquoted; valid until the next call.
  std::string_view Field();
  std::vector<std::string> Record();

  /// The rest of the line as it stands, whatever quotes it holds.
  std::string_view Line();

  /// Takes the next field only if it is nothing but a number. The fast path.
  bool Number(double& value) {
    if (ShortDecimal(value)) return true;
    const auto [stop, error] = std::from_chars(at_, end_, value);
    if (error != std::errc() || !EndsField(stop) || IsLongInteger({at_, stop}, value)) return false;
    Finish(stop);
    return true;
  }

 private:
  // Digits up to 2^53 and their power of ten are both exact, so one division rounds correctly.
  // This takes half the time of a general parser, mostly by not branching on the sign.
  bool ShortDecimal(double& value) {
    constexpr Index kMostDigits = 19;
    static constexpr double kSigns[] = {1, -1};
    static constexpr double kPowers[] = {1,    1e1,  1e2,  1e3,  1e4,  1e5,  1e6,
                                         1e7,  1e8,  1e9,  1e10, 1e11, 1e12, 1e13,
                                         1e14, 1e15, 1e16, 1e17, 1e18, 1e19};
    if (done()) return false;
    const int negative = static_cast<int>(*at_ == '-');
    const char* at = at_ + negative;
    std::uint64_t whole = 0;
    const auto take_digits = [&] {
      const char* const first = at;
      for (; at != end_ && static_cast<unsigned char>(*at - '0') < 10; ++at)
        whole = 10 * whole + (*at - '0');
      return at - first;
    };
    const Index before = take_digits();
    Index after = 0;
    if (at != end_ && *at == '.') {
      ++at;
      for (; end_ - at >= 8 && AppendEightDigits(at, whole); at += 8) after += 8;
      after += take_digits();
    }
    if (before + after == 0 || !EndsField(at)) return false;
    if (before + after > kMostDigits || whole > std::uint64_t{1} << 53U) {
      if (after == 0) return false;
      std::from_chars(at_ + negative, at, value);
    } else {
      value = static_cast<std::int64_t>(whole) / kPowers[after];
    }
    value *= kSigns[negative];
    Finish(at);
    return true;
  }

  // If the next eight bytes are all digits, reads them at once, in the lanes of one integer.
  static bool AppendEightDigits(const char* at, std::uint64_t& whole) {
    constexpr std::uint64_t kEachByte = 0x0101010101010101;
    std::uint64_t lanes = 0;
    std::memcpy(&lanes, at, sizeof lanes);
    lanes ^= '0' * kEachByte;
    // A lane over 9 has a bit in its upper half, or gains one when 6 is added.
    if (((lanes | (lanes + 6 * kEachByte)) & (0xF0 * kEachByte)) != 0) return false;
    lanes = (10 * lanes + (lanes >> 8U)) & 0x00FF00FF00FF00FFU;
    lanes = (100 * lanes + (lanes >> 16U)) & 0x0000FFFF0000FFFFU;
    whole = 100'000'000 * whole + ((10'000 * lanes + (lanes >> 32U)) & 0xFFFFFFFFU);
    return true;
  }

  bool EndsField(const char* at) const {
    return at == end_ || *at == delimiter_ || *at == '\n' || *at == '\r' ||
           (delimiter_ == ' ' && *at == '\t');
  }
  const char* SkipBlanks(const char* at) const {
    while (at != end_ && (*at == ' ' || (*at == '\t' && delimiter_ != '\t'))) ++at;
    return at;
  }
  void Finish(const char* stop) {
    at_ = delimiter_ == ' ' ? SkipBlanks(stop) : stop;
    record_ended_ = done() || *at_ == '\n' || *at_ == '\r';
    if (done() || (delimiter_ == ' ' && !record_ended_)) return;
    at_ += *at_ == '\r' && at_ + 1 != end_ && at_[1] == '\n' ? 2 : 1;
    if (record_ended_) ++lines_;
  }
  void TakeQuoted();

  const char* at_;
  const char* end_;
  char delimiter_;
  Index lines_ = 0;
  bool record_ended_ = false;
  bool quote_unclosed_ = false;
  std::string unquoted_;
};

}  // namespace rbfnet
