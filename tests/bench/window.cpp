#include <sys/resource.h>

#include <QApplication>
#include <QElapsedTimer>
#include <cmath>

#include "bench/bench.hpp"
#include "formats/course.hpp"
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
  for (const ui::Page page : {ui::Page::compare, ui::Page::matrix}) {
    report("Opening the page " + ui::pageNames().at(static_cast<std::size_t>(page)),
           {millisOf([&] { window.showPage(page), settle(window); })});
  }
}

/// The gaps between the turns of the event loop while a run goes on.
void benchLiveRun(ui::MainWindow& window, const std::string& toml) {
  window.showPage(ui::Page::live);
  window.desk().setScenario(test::scenarioFromText(toml));
  settle(window);
  std::vector<double> gaps;
  QElapsedTimer sinceTurn;
  QTimer heartbeat;
  heartbeat.setTimerType(Qt::PreciseTimer);
  heartbeat.callOnTimeout([&] {
    gaps.push_back(static_cast<double>(sinceTurn.nsecsElapsed()) / 1e6);
    sinceTurn.start();
  });
  heartbeat.start(2);
  sinceTurn.start();
  window.view().start();
  settle(window);
  const Run& run = *window.view().finishedRun();
  report(fmt::format("Event loop gaps, {} threads, {} events", run.settings.workers,
                     grouped(std::ssize(run.events))),
         gaps);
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
    benchLiveRun(window, toml);
    benchFrames(window);
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    fmt::print("Peak memory so far: {} MB\n", usage.ru_maxrss * 1024 / 1'000'000);
  }
}

}  // namespace locklab::bench
