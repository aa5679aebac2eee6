#include "commands.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "base/language.hpp"
#include "check/sample.hpp"
#include "course_command.hpp"
#include "export/handout.hpp"
#include "formats/cure_pair.hpp"
#include "formats/lock_file.hpp"
#include "formats/replay.hpp"
#include "formats/report_json.hpp"
#include "formats/setting_table.hpp"
#include "grade.hpp"
#include "live/runner.hpp"
#include "outputs.hpp"
#include "programs.hpp"
#include "reports.hpp"

namespace locklab::cli {
namespace {

ExitStatus exitStatusOf(Verdict verdict) {
  constexpr std::array statuses{ExitStatus::holds, ExitStatus::violated, ExitStatus::noVerdict};
  return statuses.at(static_cast<std::size_t>(verdict));
}

Verdict worseOf(Verdict one, Verdict other) {
  return one == Verdict::violated || other == Verdict::holds ? one : other;
}

/// The statuses of each run or check that a command has made.
using Findings = std::vector<Statuses>;

Verdict verdictOf(const Findings& findings, InvariantSet allowed = {}) {
  Verdict verdict = Verdict::holds;
  for (const Statuses& statuses : findings)
    verdict = worseOf(verdict, verdictOf(statuses, allowed));
  return verdict;
}

void printJson(const Json& json) {
  std::cout << jsonText(json, 2) << '\n';
}

/// Why a run was cut short is an error, whatever else has been printed.
void reportFailure(const Run& run) {
  if (!run.caveats.failure.empty()) std::cerr << "locklab-cli: " << run.caveats.failure << '\n';
}

std::vector<LockKindPtr> locksFrom(const Names& names) {
  std::vector<LockKindPtr> locks;
  for (const std::string& name : names) locks.push_back(findLock(name));
  return locks;
}

/// The programs, and then the locks.
std::vector<LockKindPtr> locksGiven(const Options& options, const Settings& settings) {
  std::vector<LockKindPtr> locks = programsFrom(options, settings);
  std::ranges::move(locksFrom(options.locks), std::back_inserter(locks));
  return locks;
}

/// The course's locks, after the run's own if that is none of them.
std::vector<LockKindPtr> usualLocksBeside(const LockKindPtr& own) {
  std::vector<LockKindPtr> locks = locksFrom(courseLockNames());
  if (!own->isBuiltIn() || std::ranges::count(courseLockNames(), own->name) == 0)
    locks.insert(locks.begin(), own);
  return locks;
}

/// Each of the given versions with each of the given locks. With neither, a lesson meets its cure;
/// failing that, the counter runs the course's locks, and another workload all its versions.
std::vector<Variant> variantsFor(const Options& options, const Scenario& scenario) {
  const Settings& settings = scenario.settings;
  const bool given =
      !options.locks.empty() || !options.workloads.empty() || options.programs.size() > 1;
  if (auto pair = given ? std::vector<Variant>() : problemAndCure(scenario); !pair.empty())
    return pair;
  const std::vector<const Workload*> family = versionsOf(*settings.workload);
  std::vector<const Workload*> versions{settings.workload};
  if (!given && !settings.workload->family.countsUp) versions = family;
  if (!options.workloads.empty()) versions.clear();
  for (const std::string& name : options.workloads) {
    versions.push_back(workloadNamed(name));
    if (std::ranges::count(family, versions.back()) > 0) continue;
    throw InputError(translated("{} and {} are not versions of one workload",
                                settings.workload->name(), versions.back()->name()));
  }
  std::vector<LockKindPtr> locks = !given && settings.workload->family.countsUp
                                       ? usualLocksBeside(settings.lock)
                                       : locksGiven(options, settings);
  if (locks.empty()) locks.push_back(settings.lock);
  std::vector<Variant> variants;
  for (const Workload* version : versions) {
    for (const LockKindPtr& lock :
         std::span(locks).first(version->version.usesLock ? locks.size() : 1)) {
      variants.push_back({lock, version});
    }
  }
  const auto takesLock = [](const Workload* version) { return version->version.usesLock; };
  if (!options.locks.empty() && std::ranges::none_of(versions, takesLock)) {
    throw InputError(translated("{} takes no lock; compare its versions with --workloads",
                                settings.workload->name()));
  }
  return variants;
}

Runner runnerFor(const Options& options) {
  return {options.program,
          options.redisUrl ? std::optional(parseRedisUrl(*options.redisUrl)) : std::nullopt};
}

Findings listCommand(const Options& options) {
  const std::vector<Chapter> chapters = course();
  if (!options.json) {
    printCatalog(Terminal(), chapters);
    printAssignments();
    return {};
  }
  Json json;
  for (const LockKindPtr& lock : builtInLocks())
    json["locks"].push_back({{"name", lock->name}, {"summary", translation(lock->summary)}});
  for (const auto& workload : builtInWorkloads()) {
    json["workloads"].push_back(
        {{"name", workload->name()}, {"summary", translation(workload->version.summary)}});
  }
  for (const Chapter& chapter : chapters) {
    for (const Scenario& lesson : chapter.lessons) {
      json["scenarios"].push_back({{"name", lesson.name},
                                   {"title", lesson.title},
                                   {"chapter", chapter.title},
                                   {"workload", lesson.settings.workload->name()},
                                   {"lock", lesson.settings.lock->name},
                                   {"mode", nameOf(lesson.mode)}});
    }
  }
  for (const std::string& name : assignmentNames())
    json["assignments"].push_back({{"name", name}, {"title", findAssignment(name).title}});
  printJson(json);
  return {};
}

Findings runCommand(const Options& options) {
  const Scenario scenario = scenarioFrom(options);

  const auto kept =
      std::make_shared<const Run>(runnerFor(options).run(scenario, options.control.stop));
  const Run& run = *kept;
  saveRun(options, kept, scenario);
  if (options.json) {
    printJson(runJson(run));
  } else {
    printRun(Terminal(), run, &scenario, options.everyStep);
  }
  reportFailure(run);
  return {run.statuses()};
}

Findings compareCommand(const Options& options) {
  const Scenario scenario = scenarioFrom(options);

  const std::vector<Variant> variants = variantsFor(options, scenario);
  const auto comparison = std::make_shared<const Comparison>(
      runnerFor(options).runEach(scenario, variants, options.control.stop), namesOf(variants));
  const std::vector<Run>& runs = comparison->runs;
  if (!options.html.empty()) writeFile(options.html, comparisonHandout(comparison));
  Findings findings;
  for (const Run& run : runs) findings.push_back(run.statuses());
  if (options.json) {
    Json json{{"verdict", nameOf(verdictOf(findings))}, {"parting", nullptr}};
    if (const auto parting = comparison->parting()) {
      json["parting"] = {{"step", parting->position}, {"sentence", parting->sentence}};
    }
    for (const Run& run : runs) json["runs"].push_back(runJson(run));
    printJson(json);
  } else {
    printComparison(Terminal(), *comparison);
  }
  for (const Run& run : runs) reportFailure(run);
  return findings;
}

Findings checkCommand(const Options& options) {
  if (options.seed && !options.samples)
    throw InputError(translated("--seed is for --sample: a full check draws nothing"));
  const Scenario scenario = scenarioFrom(options);

  CheckControl control = options.control;
  const bool watched = isatty(STDERR_FILENO) != 0;
  constexpr std::string_view wipeLine = "\r\033[K";
  control.onProgress = [&](const CheckProgress& progress) {
    if (!watched) return;
    const auto count = static_cast<std::int64_t>(progress.states);
    const double seconds = fractionalMillis(progress.elapsed) / 1000;
    std::cerr << wipeLine
              << (options.samples
                      ? translatedPlural("{} schedule in {:.0f} s; Ctrl+C stops",
                                         "{} schedules in {:.0f} s; Ctrl+C stops", count, seconds)
                      : translatedPlural("{} state in {:.0f} s; Ctrl+C stops",
                                         "{} states in {:.0f} s; Ctrl+C stops", count, seconds));
  };
  InvariantSet printed;
  if (scenario.settings.lock->program && !options.json) {
    control.onCounterexample = [&](InvariantId id, const Run& run) {
      if (watched) std::cerr << wipeLine;
      if (!printed[indexOf(id)]) printCounterexample(Terminal(), id, run, false);
      printed.set(indexOf(id));
      std::cout.flush();
    };
  }
  CheckLabs labs(options.program);
  const CheckResult result = options.samples
                                 ? sample(labs, scenario.settings, scenario.budget,
                                          {*options.samples, options.seed.value_or(0)}, control)
                                 : check(labs, scenario.settings, scenario.budget, control);
  if (watched) std::cerr << wipeLine;
  if (const auto counterexample = result.fullestCounterexample()) {
    saveRun(options, counterexample);
  } else if (!(options.trace + options.html + options.mermaid + options.csv).empty()) {
    std::cerr << "locklab-cli: " << translated("there is no counterexample, so no file was written")
              << '\n';
  }
  if (options.json) {
    printJson(checkJson(result));
  } else {
    printCheck(Terminal(), result, printed);
  }
  return {result.statuses};
}

Findings matrixCommand(const Options& options) {
  const Settings settings = scenarioFrom(options).settings;
  const std::vector<LockKindPtr> locks = locksGiven(options, settings);
  std::vector<MatrixRow> rows;
  Findings findings;
  computeMatrix(options.program, settings, locks.empty() ? builtInLocks() : locks, options.failing,
                options.control, [&](MatrixRow row) {
                  for (const CheckResult& cell : row.cells) findings.push_back(cell.statuses);
                  rows.push_back(std::move(row));
                });
  if (!options.html.empty()) writeFile(options.html, matrixHandout(settings, rows));
  if (options.json) {
    Json json{{"verdict", nameOf(verdictOf(findings))}};
    for (std::size_t first = 0; first < rows.size(); first += options.failing.size()) {
      json["rows"].push_back(matrixRowJson(std::span(rows).subspan(first, options.failing.size())));
    }
    printJson(json);
  } else {
    printMatrix(Terminal(), settings, rows);
  }
  return findings;
}

Findings replayCommand(const Options& options) {
  Trace trace = readTrace(options.subject);
  if (!options.programs.empty() && !trace.settings.lock->program)
    throw InputError(translated("this is not the trace of a program, so leave --program out"));
  Options again = options;
  if (!options.programs.empty()) again.servers = trace.settings.lock->traits.servers;
  applyProgram(again, trace.settings);
  Lab lab(options.program);
  const auto kept = std::make_shared<const Replay>(replay(lab, trace));
  const Replay& replayed = *kept;
  saveRun(options, {kept, &kept->run});
  if (options.json) {
    Json json = runJson(replayed.run);
    json["verdict"] = nameOf(replayed.verdict());
    json["parting"] = replayed.parting.empty() ? Json() : Json(replayed.parting);
    printJson(json);
  } else {
    printRun(Terminal(), replayed.run, nullptr, options.everyStep);
    if (replayed.parting.empty())
      Terminal().line(translated("Every reply was the same as in the trace."));
  }
  reportFailure(replayed.run);
  return {replayed.parting.empty() ? replayed.run.statuses() : allUnknown(trace.settings)};
}

}  // namespace

ExitStatus carryOut(const Options& options) {
  checkOutputs(options);
  if (isAboutCourse(options)) return courseCommand(options);
  if (options.action == Action::grade)
    return gradeCommand(options, options.submissions, options.timeForEach);
  InvariantSet allowed;
  for (const std::string& name : options.allowed) allowed.set(indexOf(invariantNamed(name)));
  // In the order of Action.
  constexpr std::array commands{listCommand,    runCommand,    checkCommand,
                                compareCommand, matrixCommand, replayCommand};
  const Findings findings = commands.at(static_cast<std::size_t>(options.action))(options);
  const Verdict verdict = verdictOf(findings, allowed);
  if (verdict == Verdict::holds && verdictOf(findings) != verdict && !options.json)
    Terminal().line(
        translated("Everything holds that --allow does not name, so the exit status is 0."));
  return exitStatusOf(verdict);
}

}  // namespace locklab::cli
