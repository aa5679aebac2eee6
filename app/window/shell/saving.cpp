#include "shell/saving.hpp"

#include "export/csv.hpp"
#include "export/mermaid.hpp"
#include "formats/replay.hpp"
#include "formats/scenario_file.hpp"
#include "formats/trace_file.hpp"
#include "live_page/live_view.hpp"
#include "shell/dialogs.hpp"
#include "step_page/step_view.hpp"

namespace locklab::ui {

namespace {

struct Saving {
  Q_DECLARE_TR_FUNCTIONS(Saving)
};

QString suggestedName(MainWindow& window, const char* ending) {
  const std::string& name = window.workspace().scenario().name;
  return (name.empty() ? Saving::tr("lesson") : qt(name)) + ending;
}

void saveRun(MainWindow& window, const QString& filter, const char* ending,
             std::string (*textOf)(const Run&), const std::function<void()>& saved = {}) {
  const std::shared_ptr<const Run> run = window.view().finishedRun();
  if (!run) {
    showMessage(
        &window, Saving::tr("There is no run to save."),
        Saving::tr("A run comes from Step, a Live run that has ended, or a counterexample."));
    return;
  }
  window.files().saveAs(
      filter, suggestedName(window, ending), [run, textOf] { return textOf(*run); }, saved);
}

void describeAndSave(MainWindow& window, const Scenario& draft,
                     const std::function<void()>& saved) {
  describeLesson(&window, draft, [&window, saved](const Scenario& lesson) {
    window.files().saveAs(
        Saving::tr("Lessons (*.toml)"), qt(lesson.name.empty() ? "lesson" : lesson.name) + ".toml",
        [lesson] { return scenarioText(lesson); }, saved);
  });
}

}  // namespace

void saveLesson(MainWindow& window) {
  if (const auto solution =
          window.page() == Page::step ? window.stepView().solutionText() : std::nullopt) {
    window.files().saveAs(Saving::tr("Lessons (*.toml)"), suggestedName(window, "-solved.toml"),
                          [solution] { return *solution; });
    return;
  }
  Scenario draft = window.workspace().scenario();
  try {
    if (window.page() == Page::step) draft = window.stepView().scenarioToSave();
    if (window.page() == Page::live) draft = window.liveView().scenarioToSave();
  } catch (const InputError& error) {
    showMessage(&window, Saving::tr("Check the settings."), asSentence(qt(error.what())));
    return;
  }
  if (const std::string why = whyNotSavable(draft); !why.empty()) {
    showMessage(&window, Saving::tr("That could not be saved."), asSentence(qt(why)));
    return;
  }
  // A line that no longer fits would make the saved file fail to open.
  if (draft.adapted && !draft.schedule.empty()) {
    showMessage(&window, Saving::tr("Save this from Step."),
                Saving::tr("The settings have changed, and Step fits the schedule to them."));
    return;
  }
  const auto shown = window.page() == Page::step ? window.stepView().finishedRun() : nullptr;
  describeAndSave(window, draft, [&window, shown] { window.stepView().setSaved(shown); });
}

void saveUnsaved(MainWindow& window, const UnsavedWork::Item& item,
                 const std::function<void()>& saved) {
  const auto afterwards = [&window, item, saved] {
    window.unsavedWork().forget(item);
    if (saved) saved();
  };
  if (item.isLock) {
    window.files().saveAs(
        Saving::tr("Lock files (*.toml)"), "my-lock.toml",
        [text = item.text.toStdString()] { return text; }, afterwards);
    return;
  }
  try {
    describeAndSave(window, item.lesson(), afterwards);
  } catch (const InputError& error) {
    showMessage(&window, Saving::tr("That could not be saved."), asSentence(qt(error.what())));
  }
}

void saveTrace(MainWindow& window) {
  const std::shared_ptr<const Run> run = window.view().finishedRun();
  saveRun(window, Saving::tr("Traces (*.json)"), ".json", traceText, [&window, run] {
    if (const std::string why = whyNotReplayable(*run); !why.empty()) {
      showMessage(&window, Saving::tr("The trace is saved, but it cannot be replayed."),
                  asSentences({asSentence(qt(why)), Saving::tr("The window still opens it.")}));
    }
  });
}

void exportMermaid(MainWindow& window) {
  saveRun(window, Saving::tr("Mermaid diagrams (*.mmd)"), ".mmd", mermaidText);
}

void exportCsv(MainWindow& window) {
  saveRun(window, Saving::tr("Tables (*.csv)"), ".csv", csvText);
}

void exportHandout(MainWindow& window) {
  const View::Writer handout = window.view().handout();
  if (!handout) {
    showMessage(&window, Saving::tr("There is nothing to hand out yet."),
                Saving::tr("A handout comes from a run, a comparison, a counterexample or the "
                           "matrix, once it has ended."));
    return;
  }
  window.files().saveAs(
      Saving::tr("Handouts (*.html)"),
      window.page() == Page::matrix ? "matrix.html" : suggestedName(window, ".html"), handout);
}

void exportTimeline(MainWindow& window, PictureFormat format) {
  const std::vector<TimelineView*> timelines = window.view().timelines();
  if (timelines.empty()) {
    showMessage(&window, Saving::tr("There is no timeline to export."),
                Saving::tr("Step, Live and Compare have one once they have run."));
    return;
  }
  const bool svg = format == PictureFormat::svg;
  window.files().saveAs(
      svg ? Saving::tr("SVG pictures (*.svg)") : Saving::tr("PNG pictures (*.png)"),
      suggestedName(window, svg ? ".svg" : ".png"),
      [picture = timelinePicture(timelines, window.workspace().look, format)] {
        return picture.toStdString();
      });
}

}  // namespace locklab::ui
