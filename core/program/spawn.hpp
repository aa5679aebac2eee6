#pragma once

#include <sys/types.h>

#include <array>
#include <functional>

#include "base/descriptor.hpp"

namespace locklab {

struct Pipe {
  static Pipe make();

  Descriptor reading;
  Descriptor writing;
};

/// A command line for the shell, with what it runs in.
class ShellCommand {
 public:
  /// `variables` are added to the lab's own environment. `streams` become descriptors 0, 1 and 2.
  ShellCommand(std::string line, const Names& variables, std::array<int, 3> streams);
  ShellCommand(const ShellCommand&) = delete;
  ShellCommand& operator=(const ShellCommand&) = delete;
  ~ShellCommand() = default;

  /// For a child between fork and exec, so it makes system calls and nothing else.
  [[noreturn]] void become() const;

 private:
  Names arguments_;
  Names environment_;
  std::vector<char*> argv_;
  std::vector<char*> envp_;
  std::array<int, 3> streams_;
};

/// A command on the wall clock. Neither it nor any child of it outlives this object, nor the lab,
/// however that ends.
class GuardedProcess {
 public:
  explicit GuardedProcess(const ShellCommand& command);
  GuardedProcess(const GuardedProcess&) = delete;
  GuardedProcess& operator=(const GuardedProcess&) = delete;
  ~GuardedProcess();

  /// To its whole process group.
  void signal(int number) const;
  /// Whether every thread of it, and of its children, sleeps just now.
  bool isAsleep() const;

 private:
  Pipe lifeline_ = Pipe::make();
  pid_t guard_ = 0;
  pid_t group_ = 0;
};

}  // namespace locklab
