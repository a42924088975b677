// Everything that the library throws on purpose.
#pragma once

#include <cerrno>
#include <stdexcept>
#include <string>

namespace rbfnet {

class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A table, an array or a model file cannot be used as it is.
class InvalidData : public Error {
 public:
  using Error::Error;
};

/// No interpolant of the kind asked for passes through the data.
class IllPosed : public InvalidData {
 public:
  using InvalidData::InvalidData;
};

/// An option is unknown, out of range, or contradicts another.
class InvalidOption : public Error {
 public:
  using Error::Error;
};

/// The job is past a stated limit or the memory budget.
class TooLarge : public Error {
 public:
  using Error::Error;
};

/// The operating system refused a read or a write.
class FileError : public Error {
 public:
  explicit FileError(const std::string& message) : Error(message) {}

  /// The value of `errno` at the failure.
  int code() const { return code_; }

 private:
  int code_ = errno;
};

}  // namespace rbfnet
