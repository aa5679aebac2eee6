#include "base/descriptor.hpp"

#include <array>

namespace locklab {

std::string systemError() {
  // The C library translates these only where the locale is installed.
  static constexpr auto common = std::to_array<std::pair<int, const char*>>({
      {ENOENT, translatable("No such file or directory")},
      {EACCES, translatable("Permission denied")},
      {EPERM, translatable("Operation not permitted")},
      {EISDIR, translatable("Is a directory")},
      {ENOTDIR, translatable("Not a directory")},
      {ENOSPC, translatable("No space left on device")},
      {EROFS, translatable("Read-only file system")},
      {ENAMETOOLONG, translatable("File name too long")},
      {EMFILE, translatable("Too many open files")},
  });
  const int error = errno;
  for (const auto& [code, english] : common) {
    if (code == error) return translation(english);
  }
  return std::generic_category().message(error);
}

}  // namespace locklab
