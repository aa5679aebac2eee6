#include "programs.hpp"

#include "base/language.hpp"
#include "code/workload.hpp"
#include "program/program_lock.hpp"

namespace locklab::cli {
namespace {

LockKindPtr start(const Options& options, const std::string& command, const Settings& settings) {
  return programLock({command, options.servers.value_or(1), options.program}, settings);
}

}  // namespace

std::vector<LockKindPtr> programsFrom(const Options& options, const Settings& settings) {
  std::vector<LockKindPtr> locks;
  for (const std::string& command : options.programs)
    locks.push_back(locks.empty() ? settings.lock : start(options, command, settings));
  return locks;
}

void applyProgram(const Options& options, Settings& settings) {
  if (options.programs.empty()) {
    if (options.servers)
      throw InputError(translated("--servers is for a lock given with --program"));
    return;
  }
  if (options.settings.contains("lock"))
    throw InputError(translated("give --lock or --program, but not both"));
  const bool takesSeveral = options.action == Action::compare || options.action == Action::matrix;
  if (options.programs.size() > 1 && !takesSeveral)
    throw InputError(translated("only compare and matrix take more than one --program"));
  if (options.redisUrl)
    throw InputError(
        translated("a program runs only on the lab's own servers, so leave --redis out"));
  requireLockIsTaken(*settings.workload);
  const bool searches = options.action == Action::check || options.action == Action::matrix;
  if (searches && options.subject.empty() && !options.settings.contains("workers"))
    settings.workers = settings.permits + 1;
  settings.lock = start(options, options.programs.front(), settings);
}

}  // namespace locklab::cli
