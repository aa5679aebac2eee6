#pragma once

#include "check/limits.hpp"
#include "check/matrix.hpp"
#include "homework/grader.hpp"
#include "live/live_run.hpp"
#include "step/scenario.hpp"

namespace locklab::cli {

enum class Action : std::uint8_t { list, run, check, compare, matrix, replay, course, grade };

enum class ExitStatus : std::uint8_t { holds, violated, badInput, noVerdict };

/// The command line as it was typed; nothing in it has been looked up yet.
struct Options {
  Action action = Action::list;
  std::string subject;  ///< The scenario, the trace, the course or the assignment.
  std::string submissions;
  std::map<std::string, std::string> settings;
  Names faults;
  Names allowed;  ///< Invariants that may break.
  Names locks;
  Names programs;  ///< Command lines.
  std::optional<int> servers;
  Names workloads;
  std::vector<Failing> failing{Failing::workers, Failing::servers};
  std::optional<std::uint64_t> seed;
  std::optional<std::size_t> samples;
  bool live = false;
  bool step = false;
  bool json = false;
  bool everyStep = false;
  // Files to write.
  std::string trace;
  std::string html;
  std::string mermaid;
  std::string csv;

  std::optional<std::string> redisUrl;
  ServerProgram program;
  CheckControl control;
  std::chrono::seconds timeForEach = Grader::usualTimeLimit;  ///< Of the submissions.
};

/// Nothing if it has printed the help or the version. Throws InputError.
std::optional<Options> parseOptions(const Names& arguments);

/// The scenario that the options name, with their settings laid over it. Throws InputError.
Scenario scenarioFrom(const Options& options);

}  // namespace locklab::cli
