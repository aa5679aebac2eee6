#pragma once

#include <stdexcept>
#include <string>
#include <system_error>

#include "base/language.hpp"
#include "base/text.hpp"

namespace locklab {

/// What the user gave is wrong. The message names the place and the cause.
class InputError : public std::runtime_error {
 public:
  explicit InputError(std::string_view why) : std::runtime_error(withoutPassword(why)) {}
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
  explicit LabError(std::string_view why) : std::runtime_error(withoutPassword(why)) {}
};

/// Why something failed, for a person.
inline std::string causeOf(const std::exception& error) {
  if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr)
    return translated("the machine has run out of memory");
  // This is all that std::thread says when it gets no stack.
  const auto* system = dynamic_cast<const std::system_error*>(&error);
  if (system != nullptr && system->code() == std::errc::resource_unavailable_try_again)
    return translated("the machine has run out of memory or of threads");
  return error.what();
}

}  // namespace locklab
