#include <sys/resource.h>

#include <QApplication>
#include <QElapsedTimer>
#include <cmath>

#include "bench/bench.hpp"
#include "formats/course.hpp"
#include "formats/trace_file.hpp"
#include "shell/main_window.hpp"
#include "support/lab_helpers.hpp"
#include "support/processes.hpp"

namespace locklab::bench {
namespace {

void settle(const ui::MainWindow& window) {
  while (window.isBusy()) QApplication::processEvents(QEventLoop::WaitForMoreEvents);
  // The second round paints what the first laid out.
  QApplication::processEvents();
  QApplication::processEvents();
}

void benchLaunch() {
  const test::ScratchFolder folder;
  std::vector<double> times(7);
  for (double& time : times) {
    time = millisOf(
        [&] { test::Program("locklab", {"--screenshot", folder.file("s.bmp")}).finish(); });
  }
  report("Launch, lesson ready, screenshot saved, exit", times);
}

void benchSteps(ui::MainWindow& window) {
  std::vector<double> opening;
  std::vector<double> forth;
  std::vector<double> back;
  for (const Chapter& chapter : course()) {
    for (const Scenario& lesson : chapter.lessons) {
      if (lesson.mode == Mode::live || lesson.challenge) continue;
      opening.push_back(millisOf([&] { window.openLesson(ui::qt(lesson.name)), settle(window); }));
      ui::Playhead& playhead = *window.view().playhead();
      while (playhead.position() < playhead.length())
        forth.push_back(millisOf([&] { playhead.next(), settle(window); }));
      while (playhead.position() > 0)
        back.push_back(millisOf([&] { playhead.back(), settle(window); }));
    }
  }
  report("Opening a lesson", opening);
  report("Next, painted", forth);
  report("Back, painted", back);
}

/// Times what `start` sets going, and the longest gap between the turns of the event loop
/// meanwhile.
void watch(ui::MainWindow& window, const std::string& what, const std::function<void()>& start) {
  double longestGap = 0;
  QElapsedTimer sinceTurn;
  QTimer heartbeat;
  heartbeat.setTimerType(Qt::PreciseTimer);
  const auto noteGap = [&] {
    longestGap = std::max(longestGap, static_cast<double>(sinceTurn.nsecsElapsed()) / 1e6);
    sinceTurn.start();
  };
  heartbeat.callOnTimeout(noteGap);
  heartbeat.start(2);
  sinceTurn.start();
  const double ms = millisOf([&] { start(), settle(window); });
  noteGap();
  fmt::print("{:<58} {:9.0f} ms   longest pause {:4.0f} ms\n", what, ms, longestGap);
}

void benchPage(ui::MainWindow& window, ui::Page page, const std::string& toml,
               const std::string& what) {
  window.showPage(ui::Page::live);
  window.workspace().setScenario(test::scenarioFromText(toml));
  settle(window);
  watch(window, what, [&] {
    window.showPage(page);
    if (page == ui::Page::live || page == ui::Page::check) window.view().start();
  });
}

/// Each page at a usual size and at ten times that.
void benchPages(ui::MainWindow& window) {
  const test::ScratchFolder folder;
  for (const int times : {1, 10}) {
    const auto bench = [&](ui::Page page, const char* what, const char* toml, int size) {
      benchPage(window, page, fmt::format(fmt::runtime(toml), size * times),
                fmt::format("{} ×{}", what, times));
    };
    bench(ui::Page::step, "Step, 100 rounds", "rounds = {}", 100);
    ui::Playhead& playhead = *window.view().playhead();
    watch(window, "  to its end", [&] { playhead.moveTo(playhead.length()); });
    watch(window, "  Back", [&] { playhead.back(); });
    writeFile(folder.file("t.json"), traceText(*window.view().finishedRun()));
    watch(window, "  opening its trace",
          [&] { window.files().open(ui::qt(folder.file("t.json"))); });
    bench(ui::Page::compare, "Compare, 100 rounds", "lock = 'ttl'\nrounds = {}", 100);
    bench(ui::Page::live, "Live, 1,000 buyers",
          "workload = 'tickets-check'\nworkers = 100\nwork-ms = 2\nbuyers = 100000\nstock = "
          "{0}00\nrounds = {0}",
          10);
    bench(ui::Page::live, "Live, 10,000 unknown ids",
          "workload = 'cache-bloom'\nworkers = 100\nwork-ms = 2\npause-ms = 0\ncapacity = "
          "100\nkeys = 1000\nbits = 8192\nmissing = 1000000\nrounds = {}",
          100);
  }
  for (const int workers : {5, 7}) {
    benchPage(window, ui::Page::check, fmt::format("lock = 'fencing'\nworkers = {}", workers),
              fmt::format("Check, fencing, {} workers", workers));
  }
  watch(window, "Matrix, workers fail", [&] { window.showPage(ui::Page::matrix); });
  watch(window, "Matrix, Redis fails",
        [&] { window.findChild<QPushButton*>("serversFail")->click(); });
}

void benchFrames(ui::MainWindow& window) {
  ui::TimelineView& timeline = *window.view().timelines().front();
  const double length = timeline.timelineData()->end;
  std::vector<double> frames;
  for (int halvings = 0; halvings < 20; ++halvings) {
    const double span = std::ldexp(length, -halvings);
    for (const double place : {0.0, 0.3, 0.6, 1.0}) {
      timeline.showStretch(place * (length - span), place * (length - span) + span);
      frames.push_back(millisOf([&] { timeline.viewport()->repaint(); }));
    }
  }
  report("A timeline frame of that run, at every zoom", frames);
}

}  // namespace

void benchWindow() {
  benchLaunch();
  ui::MainWindow window(test::serverUnderTest());
  window.resize(1600, 900);
  window.show();
  benchSteps(window);
  for (const char* toml :
       {"lock = 'none'\nworkers = 100\nincrements = 3400\nwork-ms = 0",
        "workers = 100\nrounds = 100\nincrements = 26\nwork-ms = 0\nretry-ms = 20\nwait-ms = "
        "600000\nlease-ms = 3000"}) {
    benchPage(window, ui::Page::live, toml, "Live, 100 threads");
    fmt::print("  {} events\n", grouped(std::ssize(window.view().finishedRun()->events)));
    benchFrames(window);
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    fmt::print("Peak memory so far: {} MB\n", usage.ru_maxrss * 1024 / 1'000'000);
  }
  benchPages(window);
}

void benchSoak() {
  ui::MainWindow window(test::serverUnderTest());
  window.show();
  Names stepped;
  for (const Chapter& chapter : course()) {
    for (const Scenario& lesson : chapter.lessons) {
      if (lesson.mode == Mode::step) stepped.push_back(lesson.name);
    }
  }
  for (std::size_t turn = 1; turn <= 500; ++turn) {
    for (const std::string& lesson :
         {stepped[turn % stepped.size()], std::string("ten-threads-wait")}) {
      window.openLesson(ui::qt(lesson));
      settle(window);
    }
    window.view().start();
    QEventLoop briefly;
    QTimer::singleShot(static_cast<int>(turn % 40), &briefly, &QEventLoop::quit);
    briefly.exec();
    window.view().stop();
    settle(window);
    if (turn % 100 != 0) continue;
    // A lab keeps its workers' connections until the servers change, so each count follows that.
    for (const char* lesson : {"restart-with-aof", "no-lock"}) {
      window.openLesson(lesson);
      settle(window);
    }
    const test::Footprint held = test::footprint();
    fmt::print(
        "After {} lessons and stopped runs: {} MB, {} threads, {} descriptors, {} processes\n",
        turn, held.residentBytes / 1'000'000, held.threads, held.descriptors, held.processes);
  }
}

}  // namespace locklab::bench
