#pragma once

#include <QButtonGroup>
#include <QMainWindow>
#include <QStackedWidget>

#include "check_page/check_view.hpp"
#include "check_page/matrix_view.hpp"
#include "homework_page/homework_view.hpp"
#include "live_page/live_view.hpp"
#include "shell/course_guide.hpp"
#include "shell/files.hpp"
#include "shell/program_chooser.hpp"
#include "shell/sidebar.hpp"
#include "shell/unsaved_work.hpp"

namespace locklab::ui {

enum class Page : std::uint8_t { step, live, compare, check, matrix, editor, homework };
/// In the order of Page.
Names pageNames();

/// Holds the pages, the sidebar and the top bar, and passes requests between them.
class MainWindow : public QMainWindow {
  Q_OBJECT

 public:
  explicit MainWindow(const ServerProgram& program);
  ~MainWindow() override;

  static QStringList pageTitles();

  void openLesson(const QString& name, const std::filesystem::path& folder = {});
  /// Along the course, or off one along the library.
  void openNeighbour(int direction);
  /// Opens what the last launch had open; the first launch offers the courses.
  void resume();
  void startCourse(std::optional<std::size_t> plan);
  void openStop(const std::string& stop);
  /// Shows it in the sidebar, and starts it.
  void openCourse(const Course& course);
  /// How a course names a lesson.
  static std::string stopOf(const Scenario& lesson);
  /// Goes on where a window in another language is, and takes its unsaved work.
  void takeOver(MainWindow& old);
  const CourseGuide& guide() const { return guide_; }
  void showPage(Page page);

  Page page() const { return static_cast<Page>(pages_->currentIndex()); }
  View& view() const { return *views_.at(pages_->currentIndex()); }
  bool isBusy() const { return files_.isBusy() || programChooser_.isBusy() || view().isBusy(); }
  Workspace& workspace() { return workspace_; }
  UnsavedWork& unsavedWork() { return unsaved_; }
  Files& files() { return files_; }
  StepView& stepView() const { return *step_; }
  LiveView& liveView() const { return *live_; }
  Sidebar& sidebar() const { return *sidebar_; }

  void askToOpen();
  void saveLock();
  /// Opens the lesson's lock as a lock file beside Step, which then plays on that text.
  void editLock();
  /// Whether Save means the lock file.
  bool isOnLockText() const;

 signals:
  void languageChosen(const QString& tag);

 protected:
  void closeEvent(QCloseEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;

 private:
  QWidget* makeTopBar();
  void openScenario(Scenario scenario);
  void connectFiles();
  void openOn(Page page, Scenario scenario, const std::string& stop);
  void openPlace(int place);
  void openPlaceOfAdopted(int place);
  /// `source` is its name or its path.
  void openAssignment(const Assignment& assignment, const QString& source);
  LockEditor& editor() const { return *ownLock_->editor(); }
  void loadLock(const QString& text);
  void placeEditor();
  void takeOverLesson(MainWindow& old);
  void arriveAt(const std::string& stop);
  void backToPreviousLesson();
  void showTitle();
  void showSummary();
  void openRun(const std::shared_ptr<const Run>& run, const QString& title);
  /// Puts a run's settings on the workspace without the page that shows it starting a run of its
  /// own.
  void prepareFor(const Run& run, const QString& title);
  void noteScenario(const QObject* origin);
  void bringBack(const UnsavedWork::Item& item);
  void applyLook();
  void fitToWidth();

  Workspace workspace_;
  CourseGuide guide_;
  Files files_;
  ProgramChooser programChooser_{workspace_};
  Sidebar* sidebar_;
  StepView* step_;
  LiveView* live_;
  MatrixView* matrix_;
  CheckView* ownLock_;
  QLayout* editorHome_;
  HomeworkView* homework_;
  UnsavedWork unsaved_;
  std::vector<View*> views_;
  std::vector<bool> current_;  ///< Whether each view has seen the workspace's scenario.
  bool switching_ = false;
  bool roomy_ = true;
  QBoxLayout* topBar_ = nullptr;
  QStackedWidget* pages_ = new QStackedWidget;
  QStackedWidget* controls_ = new QStackedWidget;
  QButtonGroup* tabs_ = new QButtonGroup(this);
  ElidedLabel* summary_ = new ElidedLabel("faint");
  QWidget* tabBar_ = nullptr;
  QPushButton* present_ = makeButton("present", tr("Present"));
  QPushButton* edit_ = makeButton("edit", tr("Edit…"));
};

}  // namespace locklab::ui
