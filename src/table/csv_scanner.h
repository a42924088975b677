// Splits delimited text into fields without copying it.
#pragma once

#include <charconv>
#include <string>
#include <string_view>
#include <vector>

#include "rbfnet/core/matrix.h"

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

  /// Takes the next field only if it is nothing but a number. The fast path.
  bool Number(double& value) {
    const auto [stop, error] = std::from_chars(at_, end_, value);
    if (error != std::errc() || !EndsField(stop)) return false;
    Finish(stop);
    return true;
  }

 private:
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
    if (*at_++ == '\r' && !done() && *at_ == '\n') ++at_;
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
