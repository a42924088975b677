#pragma once

#include <memory>
#include <string>

namespace rbfnet {

/// Converts bytes to UTF-8 as they arrive.
class Decoder {
 public:
  /// @throws InvalidOption for an unknown encoding.
  explicit Decoder(const std::string& encoding);

  /// Converts `text` in place from `start` on. If it is not text, cuts it at the fault and returns
  /// false.
  bool Decode(std::string& text, std::size_t start, bool last);

 private:
  std::unique_ptr<void, int (*)(void*)> converter_;
  bool utf8_;
  std::string pending_;  // The start of a character that the next bytes complete.
};

}  // namespace rbfnet
