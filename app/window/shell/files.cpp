#include "shell/files.hpp"

#include <QFileInfo>
#include <QSettings>

#include "common/banner.hpp"
#include "formats/course.hpp"
#include "formats/file_kind.hpp"
#include "formats/recorded_run.hpp"
#include "formats/replay.hpp"
#include "formats/version.hpp"
#include "program/program_lock.hpp"
#include "shell/dialogs.hpp"

namespace locklab::ui {
namespace {

constexpr auto recentKey = "recentFiles";
constexpr int mostRecent = 8;

}  // namespace

Files::Files(Workspace& workspace, QWidget* window) : workspace_(&workspace), window_(window) {
  saver_.setMaxThreadCount(1);
  connect(&opening_, &Jobs::failed, this,
          [this](const QString& why) { emit failed(tr("That could not be opened."), why); });
}

void Files::open(const QString& nameOrPath) {
  opening_.start([this, nameOrPath](const Jobs::Context&) {
    return [nameOrPath, opened = read(nameOrPath.toStdString())] {
      if (QFileInfo::exists(nameOrPath)) remember(nameOrPath);
      opened();
    };
  });
}

Jobs::Outcome Files::read(const std::string& path) {
  if (lowered(path).ends_with(".json")) {
    Trace trace = readTrace(path);
    const QString title = QFileInfo(qt(path)).fileName();
    if (trace.mode == Mode::live) {
      auto run = std::make_shared<Run>(trace.settings, Mode::live);
      run->events = std::move(trace.events);
      run->caveats = trace.caveats;
      return [this, run, title] { emit runOpened(run, title); };
    }
    if (isRecordedProgram(*trace.settings.lock))
      return [this, run = std::make_shared<Run>(recordedRun(trace)), title] {
        emit runOpened(run, title);
      };
    Lab lab(workspace_->program);
    return [this, run = std::make_shared<Run>(replay(lab, trace).run), title] {
      emit runOpened(run, title);
    };
  }
  if (isCourse(path)) return [this, course = findCourse(path)] { emit courseOpened(course); };
  if (std::ranges::count(assignmentNames(), lowered(path)) > 0)
    return readAssignment(lowered(path));
  if (std::filesystem::is_regular_file(path)) {
    const std::string text = readFile(path, mostTomlBytes);
    const FileKind kind = kindOfFile(text, path);
    if (kind == FileKind::assignment) return readAssignment(std::filesystem::absolute(path));
    if (kind == FileKind::course) return read(std::filesystem::absolute(path));
    if (kind == FileKind::lock)
      return [this, text] { emit lockOpened(qt(text).remove(QChar::ByteOrderMark)); };
    return [this, scenario = findScenario(std::filesystem::absolute(path).string())] {
      emit scenarioOpened(scenario);
    };
  }
  return [this, scenario = findScenario(path)] { emit scenarioOpened(scenario); };
}

Jobs::Outcome Files::readAssignment(const std::string& nameOrPath) {
  return [this, assignment = findAssignment(nameOrPath), source = qt(nameOrPath)] {
    emit assignmentOpened(assignment, source);
  };
}

void Files::saveAs(const QString& filter, const QString& suggestion,
                   const std::function<std::string()>& bytes, const std::function<void()>& saved) {
  chooseFileToSave(window_, filter, suggestion, [this, bytes, saved](const QString& path) {
    ++saving_;
    saver_.start([this, bytes, saved, path] {
      QString failure;
      try {
        writeFile(path.toStdString(), bytes());
      } catch (const std::exception& error) {
        failure = qt(error.what());
      }
      QMetaObject::invokeMethod(this, [this, saved, path, failure] {
        --saving_;
        if (!failure.isEmpty()) {
          emit failed(tr("That could not be saved."), failure);
          return;
        }
        if (path.endsWith(".toml") || path.endsWith(".json")) remember(path);
        if (saved) saved();
      });
    });
  });
}

void Files::remember(const QString& path) {
  QSettings settings;
  QStringList recent =
      QStringList{QFileInfo(path).absoluteFilePath()} + settings.value(recentKey).toStringList();
  recent.removeDuplicates();
  settings.setValue(recentKey, recent.mid(0, mostRecent));
}

void Files::fillRecentMenu(QMenu& menu) {
  menu.clear();
  for (const QString& path : QSettings().value(recentKey).toStringList()) {
    menu.addAction(plainCaption(path), this, [this, path] { open(path); });
  }
  if (menu.isEmpty()) menu.addAction(tr("None yet"))->setEnabled(false);
}

}  // namespace locklab::ui
