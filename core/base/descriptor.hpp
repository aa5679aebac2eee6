#pragma once

#include <unistd.h>

#include <cerrno>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "base/errors.hpp"

namespace locklab {

/// What `errno` says, in the reader's language if it is a common error.
std::string systemError();

/// Owns a file descriptor.
class Descriptor {
 public:
  /// Takes the result of a system call, and throws LabError if that failed. Mark `purpose`
  /// with `translatable`.
  Descriptor(int fd, std::string_view purpose) : fd_(fd) {
    if (fd < 0) throw LabError(translated("cannot {}: {}", translation(purpose), systemError()));
  }
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(Descriptor&&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { close(); }

  int get() const { return fd_; }
  void close() {
    if (fd_ >= 0) ::close(std::exchange(fd_, -1));
  }

  bool writeAll(std::string_view bytes) const {
    while (!bytes.empty()) {
      const ssize_t written = ::write(fd_, bytes.data(), bytes.size());
      if (written < 0 && errno != EINTR) return false;
      if (written > 0) bytes.remove_prefix(written);
    }
    return true;
  }

 private:
  int fd_;
};

}  // namespace locklab
