#pragma once

#include <stdexcept>
#include <string>

namespace locklab {

/// What the user gave is wrong. The message names the place and the cause.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An InputError at a line of a file.
class FileError : public InputError {
 public:
  FileError(const std::string& file, int atLine, const std::string& why)
      : InputError(file + ":" + std::to_string(atLine) + ": " + why), line(atLine), cause(why) {}

  int line;
  std::string cause;
};

/// The input is fine but no verdict can be had: no server, a dead server, a limit reached.
class LabError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace locklab
