#include "base/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <array>
#include <cstring>
#include <fstream>

#include "base/descriptor.hpp"
#include "base/text.hpp"

namespace locklab {

std::string readFile(const std::filesystem::path& path, std::size_t mostBytes) {
  const auto refuseBeyondLimit = [&](std::uintmax_t size) {
    if (size <= mostBytes) return;
    throw InputError(translated("{}: the file is larger than the limit of {} MiB", path.string(),
                                mostBytes / mebibyte));
  };
  std::string bytes;
  std::error_code unsized;
  if (const auto size = std::filesystem::file_size(path, unsized); !unsized) {
    refuseBeyondLimit(size);
    bytes.reserve(size);
  }
  std::ifstream file(path, std::ios::binary);
  std::array<char, 65536> chunk{};
  while (file.read(chunk.data(), chunk.size()) || file.gcount() > 0) {
    // Text has none, and an endless device such as /dev/zero has little else.
    if (std::memchr(chunk.data(), 0, file.gcount()) != nullptr) {
      throw InputError(translated(
          "{}: this is not UTF-8 text, as it has a NUL byte; save it as UTF-8", path.string()));
    }
    bytes.append(chunk.data(), file.gcount());
    refuseBeyondLimit(bytes.size());
  }
  if (!file.eof()) throw InputError(translated("cannot read {}: {}", path.string(), systemError()));
  return bytes;
}

void writeFile(const std::filesystem::path& path, std::string_view bytes) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  const fs::file_status old = fs::status(path, ignored);
  // A device or a pipe is written to, never replaced; a link keeps pointing at its file.
  const bool inPlace = fs::exists(old) && !fs::is_regular_file(old);
  const fs::path target = fs::is_regular_file(old) ? fs::canonical(path, ignored) : path;
  const fs::path draft = inPlace ? target : target.parent_path() / (".locklab-" + randomHex(12));
  const auto fail = [&] {
    const std::string reason = systemError();
    if (!inPlace) fs::remove(draft, ignored);
    throw InputError(translated("cannot write {}: {}", path.string(), reason));
  };
  const int fd = open(draft.c_str(), O_WRONLY | O_CLOEXEC | (inPlace ? 0 : O_CREAT | O_EXCL), 0666);
  if (fd < 0) fail();
  const Descriptor file(fd, translatable("write a file"));
  if (fs::is_regular_file(old)) fs::permissions(draft, old.permissions(), ignored);
  if (!file.writeAll(bytes)) fail();
  if (!inPlace && (fsync(fd) != 0 || rename(draft.c_str(), target.c_str()) != 0)) fail();
}

}  // namespace locklab
