#pragma once

#include <sys/types.h>

#include <filesystem>
#include <vector>

#include "base/text.hpp"

namespace locklab::test {

/// A folder that is removed with this object.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::filesystem::path& path() const { return path_; }
  std::string file(std::string_view name) const { return path_ / name; }
  std::string write(std::string_view name, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

struct Finished {
  int status = 0;  ///< 128 plus the signal, if one ended it.
  std::string out;
  std::string err;
  std::int64_t peakBytes = 0;
};

/// One of the built programs, or one at a full path, with a temporary folder of its own.
class Program {
 public:
  Program(std::string_view name, Names arguments);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program();

  pid_t pid() const { return pid_; }
  Finished finish();
  bool leftTemporaryFiles() const { return !std::filesystem::is_empty(temporary_.path()); }

 private:
  ScratchFolder output_;
  ScratchFolder temporary_;
  pid_t pid_ = 0;
};

Finished runCli(Names arguments);

std::vector<pid_t> childrenOf(pid_t parent);
/// What this process holds just now.
struct Footprint {
  std::int64_t threads = 0;
  std::int64_t descriptors = 0;
  std::int64_t processes = 0;
  std::int64_t residentBytes = 0;
};
Footprint footprint();

bool isRunning(pid_t pid);
/// Waits until a lab has started both its servers and a run is using them.
std::vector<pid_t> awaitBusyServers(pid_t lab, std::size_t leastSockets);

}  // namespace locklab::test
