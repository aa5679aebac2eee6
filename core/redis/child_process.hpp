#pragma once

#include <sys/types.h>

#include <condition_variable>
#include <filesystem>
#include <mutex>
#include <thread>
#include <vector>

#include "base/text.hpp"
#include "base/time.hpp"

namespace locklab {

struct Launch {
  std::filesystem::path program;
  Names arguments;
  Names environment;
  std::filesystem::path folder;
  int input = -1;
  std::vector<int> inherited;  ///< These become descriptors 3, 4 and so on.
};

/// As exec takes them.
std::vector<char*> pointersTo(Names& texts);

/// A process that cannot outlive this object, nor this program, however that ends.
class ChildProcess {
 public:
  explicit ChildProcess(Launch launch);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  /// False if the process ends, or the time runs out, before it has printed `text`.
  bool awaitOutput(std::string_view text, Millis timeout);
  std::string output();
  pid_t pid();

 private:
  void keep(const Launch& launch);

  std::mutex mutex_;
  std::condition_variable changed_;
  pid_t pid_ = 0;
  bool ended_ = false;
  std::string output_;
  std::thread keeper_;
};

}  // namespace locklab
