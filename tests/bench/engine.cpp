#include <thread>

#include "bench/bench.hpp"
#include "formats/course.hpp"
#include "lab/group.hpp"
#include "live/live_run.hpp"
#include "step/scheduler.hpp"
#include "support/lab_helpers.hpp"
#include "support/processes.hpp"
#include "support/programs.hpp"

namespace locklab::bench {
namespace {

void benchLessons() {
  std::vector<double> times;
  for (const Chapter& chapter : course()) {
    for (const Scenario& lesson : chapter.lessons) {
      for (int repeat = 0; repeat < 3 && lesson.mode == Mode::step; ++repeat) {
        times.push_back(millisOf([&] { test::runCli({"run", lesson.name}); }));
      }
    }
  }
  report("A stepped lesson from the command line, servers included", times);
}

void benchTopologies() {
  for (const auto start : {startSentinelGroup, startCluster}) {
    std::vector<double> times(5);
    for (double& time : times) time = millisOf([&] { start(test::serverUnderTest()); });
    report(
        start == startCluster ? "Starting a Cluster" : "Starting a primary, replicas and Sentinels",
        times);
  }
}

void benchStep() {
  Lab lab(test::serverUnderTest());
  for (const char* toml :
       {"lock = 'ttl'\nrounds = 1000", "lock = 'fencing'\nworkers = 500\nrounds = 10"}) {
    std::size_t moves = 0;
    const double ms =
        millisOf([&] { moves = playScenario(lab, test::scenarioFromText(toml)).moves.size(); });
    fmt::print("Step, {}: {} moves, {:.0f} a second\n", printable(toml), moves,
               static_cast<double>(moves) / ms * 1000);
  }
}

/// Each move is one that the lab has not seen the program make.
void benchProgram(const char* command) {
  Lab lab(test::serverUnderTest());
  Settings settings = test::settingsFor("none");
  settings.rounds = 5;
  Session session(lab, test::withProgram(fmt::format("cd '{}/examples/programs' && {}",
                                                     LOCKLAB_SOURCE_DIR, command),
                                         settings));
  ByChance chance(1);
  std::vector<double> moves;
  while (const auto move = chance.next(session.run()))
    moves.push_back(millisOf([&] { session.play(*move); }));
  report(fmt::format("A move of {}", command), moves);
  report("  going back one", {millisOf([&] { session.goBack(moves.size() - 1); })});
}

/// GET and SET by turns, with a monitor that is read as often as Live reads its own.
double redisBenchmarkRate(const Endpoint& server, int commands) {
  Connection feed(server);
  feed.require(Command("MONITOR"));
  const std::jthread reader([&](const std::stop_token& stop) {
    for (; !stop.stop_requested(); feed.drain()) std::this_thread::sleep_for(Millis{15});
  });
  const std::string line = fmt::format("redis-benchmark -p {} -a {} -c 1 -n {} -t get,set --csv",
                                       server.port, server.password, commands / 2);
  const test::Finished finished = test::Program("/bin/sh", {"-c", line}).finish();
  double secondsEach = 0;
  for (const std::string_view row : split(trimmed(finished.out), '\n')) {
    if (!row.starts_with("\"test\""))
      secondsEach += 0.5 / std::stod(std::string(split(row, '"').at(3)));
  }
  return 1 / secondsEach;
}

void benchLive() {
  const Server server(test::serverUnderTest(), nullptr);
  const Settings settings =
      test::scenarioFromText("workers = 1\nincrements = 50000\nwork-ms = 0\nlease-ms = 600000")
          .settings;
  std::vector<double> ours;
  std::vector<double> theirs;
  for (int repeat = 0; repeat < 5; ++repeat) {
    const Run run = runLive(settings, {.redis = server.adminEndpoint()});
    ours.push_back(static_cast<double>(run.scene.totals.commands) /
                   fractionalMillis(run.scene.now) * 1000);
    theirs.push_back(redisBenchmarkRate(server.adminEndpoint(), 2 * settings.increments));
  }
  fmt::print("Live, one worker: {:.0f} commands a second; redis-benchmark -c 1: {:.0f}; {:.0f}%\n",
             median(ours), median(theirs), 100 * median(ours) / median(theirs));
}

}  // namespace

void benchEngine() {
  benchLessons();
  benchTopologies();
  benchStep();
  for (const char* command : {"/usr/bin/python3 redis_py.py", "/usr/bin/python3 redis_py.py extend",
                              "node redis_semaphore.mjs", "java GetThenDel.java"})
    benchProgram(command);
  benchLive();
}

}  // namespace locklab::bench
