#include "fuzz/targets.hpp"

#include "base/errors.hpp"
#include "export/csv.hpp"
#include "export/handout.hpp"
#include "export/mermaid.hpp"
#include "formats/lock_file.hpp"
#include "formats/phrases.hpp"
#include "formats/scenario_file.hpp"
#include "formats/trace_file.hpp"
#include "live/live_servers.hpp"
#include "live/monitor.hpp"
#include "story/listing.hpp"

namespace locklab::test {

namespace {

void insist(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

void feedMove(std::string_view bytes) {
  const Directive directive = parseDirective(bytes);
  insist(parseDirective(directive.text).move == directive.move,
         "a line reads differently once tidied");
  if (directive.kind == Directive::Kind::move) {
    insist(parseDirective(textOf(directive.move)).move == directive.move,
           "a move is spelt as another");
  }
}

void feedFault(std::string_view bytes) {
  const Fault fault = parseFault(bytes);
  insist(parseFault(fault.text).move == fault.move, "a fault reads differently once tidied");
}

/// The bytes are one step's command, so that the time goes into our own parsing and not TOML's.
void feedLockStep(std::string_view bytes) {
  Settings settings = defaultSettings();
  settings.lock =
      parseLockFile("[[acquire]]\nsend = '''" + std::string(bytes) + " '''", "fuzz.toml");
  Worker worker(settings, identityOf(settings, workerAt(0), "A"));
  worker.start(lifeOf(worker), {});
  insist(!worker.request(TaskId::main)->exchange.command.words().empty(), "a step sends nothing");
  keysOf(worker.request(TaskId::main)->exchange.command);
  Listing::ofWorker(settings, workerAt(0));
}

void feedScenario(std::string_view bytes) {
  // A path would make it read some other file.
  if (bytes.find_first_of("/\\") != std::string_view::npos) throw InputError("skipped");
  const std::string saved = scenarioText(parseScenario(bytes, "/nonexistent/fuzz.toml"));
  try {
    insist(scenarioText(parseScenario(saved, "fuzz.toml")) == saved,
           "a scenario changes when it is saved");
  } catch (const InputError& error) {
    throw std::logic_error(std::string("a saved scenario does not open: ") + error.what());
  }
}

/// What the window and the exports do with a Live trace, which nothing replays first.
void feedTrace(std::string_view bytes) {
  const Trace trace = parseTrace(bytes, "fuzz.json");
  const auto run = std::make_shared<Run>(trace.settings, trace.mode);
  if (trace.mode != Mode::live) return;
  for (const Event& event : trace.events) run->append(event);
  runHandout(run);
  mermaidText(*run);
  csvText(*run);
  trace.settings.workload->draw(trace.settings, run->scene.factCounts);
}

void feedMonitorLine(std::string_view bytes) {
  const auto line = parseMonitorLine(bytes);
  if (!line) throw InputError("not a command");
  splitCommandLine(std::string(line->command));
}

void feedUrl(std::string_view bytes) {
  const Endpoint endpoint = parseRedisUrl(bytes);
  insist(!endpoint.host.empty() && endpoint.port > 0 && endpoint.database >= 0,
         "a URL names no server");
}

constexpr std::array targets{
    FuzzTarget{"move", feedMove},
    FuzzTarget{"fault", feedFault},
    FuzzTarget{"lock-step", feedLockStep},
    FuzzTarget{"scenario", feedScenario},
    FuzzTarget{"trace", feedTrace},
    FuzzTarget{"monitor-line", feedMonitorLine},
    FuzzTarget{"url", feedUrl},
};

}  // namespace

std::span<const FuzzTarget> fuzzTargets() {
  return targets;
}

bool isRead(const FuzzTarget& target, std::string_view bytes) {
  try {
    target.feed(bytes);
  } catch (const InputError&) {
    return false;
  }
  return true;
}

}  // namespace locklab::test
