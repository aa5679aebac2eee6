#include "shell/main_window.hpp"

#include <QApplication>
#include <QCloseEvent>
#include <QMenuBar>
#include <QMessageBox>
#include <QScopedValueRollback>

#include "compare_page/compare_view.hpp"
#include "formats/scenario_file.hpp"
#include "shell/dialogs.hpp"
#include "shell/menus.hpp"
#include "shell/saving.hpp"
#include "shell/welcome.hpp"
#include "story/wording.hpp"

namespace locklab::ui {
namespace {

/// A stack is as large as its largest page unless the others are told not to count.
void bringToFront(QStackedWidget& stack, int index) {
  for (int other = 0; other < stack.count(); ++other) {
    const auto policy = other == index ? QSizePolicy::Preferred : QSizePolicy::Ignored;
    stack.widget(other)->setSizePolicy(policy, policy);
  }
  stack.setCurrentIndex(index);
}

}  // namespace

Names pageNames() {
  return {"step", "live", "compare", "check", "matrix", "editor", "homework"};
}

MainWindow::MainWindow(const ServerProgram& program)
    : workspace_(program),
      files_(workspace_, this),
      sidebar_(new Sidebar(workspace_)),
      step_(new StepView(workspace_)),
      live_(new LiveView(workspace_)),
      matrix_(new MatrixView(workspace_)),
      ownLock_(new CheckView(workspace_, CheckView::Source::editor)),
      editorHome_(editor().parentWidget()->layout()),
      homework_(new HomeworkView(workspace_, editor())),
      unsaved_(*step_, *ownLock_->editor()),
      views_{step_,
             live_,
             new CompareView(workspace_),
             new CheckView(workspace_, CheckView::Source::chosenLock),
             matrix_,
             ownLock_,
             homework_},
      current_(views_.size(), true) {
  for (View* each : views_) {
    // Scaled up, a page may outgrow the screen; it then scrolls and nothing is out of reach.
    pages_->addWidget(makeScrolling(holding(new QWidget, column({each}), 10, gap)));
    controls_->addWidget(each->makeControls());
  }
  QWidget* central =
      holding(new QWidget, row({sidebar_, {column({makeTopBar(), {pages_, 1}}, 0), 1}}, 0));
  central->setObjectName("page");
  setCentralWidget(central);
  // In place of the layout's minimum, which at a large scale would push the window off the screen.
  setMinimumSize(640, 400);
  addMenus(*this);

  connect(&workspace_.look, &Look::changed, this, &MainWindow::applyLook);
  connect(&workspace_, &Workspace::scenarioChanged, this, &MainWindow::noteScenario);
  connect(&workspace_, &Workspace::lessonRequested, this, &MainWindow::openLesson);
  connect(&workspace_, &Workspace::nextLessonRequested, this, [this] { openNeighbour(1); });
  connect(&workspace_, &Workspace::previousLessonRequested, this,
          &MainWindow::backToPreviousLesson);
  connect(&workspace_, &Workspace::answered, this, &MainWindow::showTitle);
  connect(sidebar_, &Sidebar::coursesRequested, this, [this] { showWelcome(*this); });
  connect(&workspace_, &Workspace::runRequested, this, &MainWindow::openRun);
  connect(&workspace_, &Workspace::liveRequested, this, [this] { showPage(Page::live); });
  connect(sidebar_, &Sidebar::lessonChosen, this,
          [this](const QString& name) { openLesson(name); });
  connect(&unsaved_, &UnsavedWork::chosen, this, &MainWindow::bringBack);
  connect(sidebar_, &Sidebar::placeChosen, this, &MainWindow::openPlaceOfAdopted);
  connect(sidebar_, &Sidebar::assignmentChosen, &files_, &Files::open);
  connect(step_, &StepView::lockEditRequested, this, &MainWindow::editLock);
  connect(step_, &StepView::editorClosed, this, &MainWindow::placeEditor);
  connect(step_, &StepView::saveRequested, this, [this] { saveLesson(*this); });
  connect(homework_, &HomeworkView::restartRequested, this, &MainWindow::loadLock);
  connectFiles();
  applyLook();
  showPage(Page::step);
  current_.assign(current_.size(), false);
}

void MainWindow::connectFiles() {
  connect(&files_, &Files::scenarioOpened, this, &MainWindow::openScenario);
  connect(&files_, &Files::runOpened, this,
          [this](const std::shared_ptr<Run>& run, const QString& title) {
            if (run->mode == Mode::step) {
              openRun(run, title);
              return;
            }
            prepareFor(*run, title);
            live_->showRun(std::move(*run));
          });
  connect(&files_, &Files::lockOpened, this, [this](const QString& text) {
    ownLock_->openLock(text);
    showPage(page() == Page::homework ? Page::homework : Page::editor);
  });
  connect(ownLock_->editor(), &LockEditor::openRequested, this, &MainWindow::askToOpen);
  connect(ownLock_->editor(), &LockEditor::saveRequested, this, [this] { saveLock(); });
  connect(&files_, &Files::failed, this, [this](const QString& headline, const QString& why) {
    showMessage(this, headline, asSentence(why));
  });
  connect(&files_, &Files::courseOpened, this, &MainWindow::openCourse);
  connect(&files_, &Files::assignmentOpened, this, &MainWindow::openAssignment);
}

// The pages use the workspace to their last moment, and would otherwise outlive it.
MainWindow::~MainWindow() {
  delete takeCentralWidget();
}

QStringList MainWindow::pageTitles() {
  return {tr("Step"),   tr("Live"),      tr("Compare"), tr("Check"),
          tr("Matrix"), tr("Your lock"), tr("Homework")};
}

QWidget* MainWindow::makeTopBar() {
  QBoxLayout* tabs = row({}, 4);
  for (int index = 0; const QString& title : pageTitles()) {
    QPushButton* tab = makeButton((pageNames().at(index) + "Page").c_str(), title);
    tab->setCheckable(true);
    tab->setToolTip(tr("Ctrl+%1").arg(index + 1));
    tabs_->addButton(tab, index++);
    tabs->addWidget(tab);
  }
  tabs_->button(static_cast<int>(Page::homework))->hide();  // Until there is an assignment.
  connect(tabs_, &QButtonGroup::idClicked, this,
          [this](int index) { showPage(static_cast<Page>(index)); });
  connect(edit_, &QPushButton::clicked, this, [this] { editSettings(this, workspace_); });
  summary_->setObjectName("summary");
  present_->setCheckable(true);
  present_->setFocusPolicy(Qt::NoFocus);  // Space is for Next; this has F6.
  present_->setToolTip(tr("The presenter's view, for a projector (F6)"));
  connect(present_, &QPushButton::clicked, &workspace_.look, &Look::setPresenting);
  tabs->addStretch();
  tabBar_ = holding(new QWidget, tabs);
  topBar_ = row({tabBar_, {row({{summary_, 1}, edit_, present_, controls_}, 6), 1}});
  QWidget* bar = holding(new QFrame, topBar_, 10, 6);
  bar->setObjectName("topBar");
  bar->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
  return bar;
}

void MainWindow::showPage(Page page) {
  if (page == Page::homework && homework_->source().isEmpty()) {
    const std::string first = assignmentNames().front();
    openAssignment(findAssignment(first), qt(first));
    return;
  }
  const auto index = static_cast<int>(page);
  if (Playhead* playhead = view().playhead()) playhead->pause();
  pages_->setCurrentIndex(index);
  bringToFront(*controls_, index);
  tabs_->button(index)->setChecked(true);
  tabs_->button(index)->show();
  placeEditor();
  showSummary();
  showTitle();
  if (!current_[index] || !view().followsDesk()) {
    current_[index] = true;
    view().showScenario();
  }
}

void MainWindow::showSummary() {
  const Settings& settings = workspace_.scenario().settings;
  Names parts;
  if (guide_.isOnCourse() && page() != Page::homework) {
    parts.push_back(tr("Lesson %1 of %2")
                        .arg(guide_.place() + 1)
                        .arg(guide_.plan()->stops.size())
                        .toStdString());
  }
  const bool presenting = workspace_.look.isPresenting();
  const bool hasNoForm = page() == Page::step || (page() == Page::live && presenting);
  if (hasNoForm) parts.push_back(codeNameOf(settings));
  if (hasNoForm || page() == Page::compare) parts.push_back(summaryOf(settings));
  summary_->setWholeText(qt(joined(parts, " · ")));
  summary_->setAlignment((presenting ? Qt::AlignLeft : Qt::AlignRight) | Qt::AlignVCenter);
  edit_->setVisible(page() != Page::live && page() != Page::matrix && page() != Page::homework &&
                    !presenting);
}

void MainWindow::showTitle() {
  const Scenario& scenario = workspace_.scenario();
  setWindowTitle(scenario.title.empty() || workspace_.hidesTitle()
                     ? tr("Lock Lab")
                     : tr("%1 – Lock Lab").arg(qt(scenario.title)));
  if (page() == Page::homework) {
    sidebar_->mark(homework_->source(), false);
  } else if (guide_.isOnAdoptedCourse()) {
    sidebar_->markPlace(guide_.place(),
                        workspace_.hidesTitle() && !CoursePlan::isMatrix(guide_.stopAt(0)));
  } else {
    sidebar_->mark(scenario.folder.empty() ? qt(scenario.name) : QString(),
                   workspace_.hidesTitle());
  }
}

void MainWindow::noteScenario(const QObject* origin) {
  showTitle();
  for (std::size_t index = 0; View * each : views_) {
    current_[index++] = each == origin;
    // What a hidden page is still running is of no use now.
    if (each != &view() && each->followsDesk()) each->stop();
  }
  const bool wasEdited = origin == ownLock_;
  if (!wasEdited && qt(workspace_.scenario().settings.lock->fileText) != editor().text())
    step_->setEditingLock(false);
  if (!switching_) showPage(page());
  // What an edit has changed shows in the verdict.
  if (wasEdited && page() == Page::step) step_->openAtEnd();
}

void MainWindow::openRun(const std::shared_ptr<const Run>& run, const QString& title) {
  prepareFor(*run, title);
  step_->showRun(run);
}

void MainWindow::prepareFor(const Run& run, const QString& title) {
  const Page natural = run.mode == Mode::live ? Page::live : Page::step;
  Scenario scenario =
      scenarioOf(run, {.title = title.toStdString(), .budget = workspace_.scenario().budget});
  const QScopedValueRollback guard(switching_, true);
  workspace_.setScenario(std::move(scenario));
  current_[static_cast<std::size_t>(natural)] = true;
  showPage(natural);
}

void MainWindow::askToOpen() {
  chooseFileToOpen(this, tr("Lessons, courses, assignments, traces and lock files (*.toml *.json)"),
                   [this](const QString& path) { files_.open(path); });
}

void MainWindow::bringBack(const UnsavedWork::Item& item) {
  if (item.isLock) {
    unsaved_.forget(item);
    ownLock_->openLock(item.text);
    ownLock_->editor()->setModified();
    showPage(Page::editor);
    return;
  }
  try {
    Scenario lesson = item.lesson();
    showPage(Page::step);
    openScenario(std::move(lesson));
    unsaved_.forget(item);
    step_->setBroughtBack();
  } catch (const InputError& error) {
    emit files_.failed(tr("Those moves could not be opened."), qt(error.what()));
  }
}

void MainWindow::saveLock() {
  saveUnsaved(*this, {.isLock = true, .text = ownLock_->editor()->text()}, {});
}

void MainWindow::closeEvent(QCloseEvent* event) {
  const std::vector<UnsavedWork::Item> items = unsaved_.all();
  if (items.empty()) return;
  event->ignore();
  QStringList lines{tr("This work is not saved:")};
  constexpr int mostListed = 10;
  for (const auto& item : items | std::views::reverse | std::views::take(mostListed))
    lines << "•  " + item.caption;
  if (items.size() > mostListed) lines << tr("and %1 more").arg(items.size() - mostListed);
  if (items.size() > 1) lines << tr("Save takes them one at a time. Discard gives up all of them.");
  auto* box = new QMessageBox(QMessageBox::NoIcon, tr("Lock Lab"), lines.join('\n'),
                              QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, this);
  box->setTextFormat(Qt::PlainText);
  box->setAttribute(Qt::WA_DeleteOnClose);
  connect(box, &QMessageBox::finished, this, [this, newest = items.back()](int answer) {
    if (answer == QMessageBox::Save) saveUnsaved(*this, newest, [this] { close(); });
    if (answer != QMessageBox::Discard) return;
    unsaved_.giveUpAll();
    close();
  });
  box->open();
}

void MainWindow::applyLook() {
  QApplication::setPalette(workspace_.look.palette());
  const Look& look = workspace_.look;
  if (const QString sheet = look.styleSheet(); sheet != styleSheet()) setStyleSheet(sheet);
  present_->setChecked(look.isPresenting());
  tabBar_->setVisible(!look.isPresenting());
  // A hidden menu bar would take its keys with it.
  menuBar()->setMaximumHeight(look.isPresenting() ? 0 : QWIDGETSIZE_MAX);
  showTitle();
  showSummary();
  fitToWidth();
}

void MainWindow::resizeEvent(QResizeEvent* /*event*/) {
  workspace_.look.setRoom(size());
  fitToWidth();
}

// Where room is short, as it is when scaled up on a projector, the sidebar gives way first.
void MainWindow::fitToWidth() {
  const Look& look = workspace_.look;
  const bool editsInStep = page() == Page::step && step_->isEditingLock();
  const bool roomy = width() >= look.px(editsInStep ? 1550 : 1150) && !look.isPresenting();
  if (std::exchange(roomy_, roomy) != roomy) sidebar_->setVisible(roomy);
  topBar_->setDirection(width() >= look.px(900) ? QBoxLayout::LeftToRight
                                                : QBoxLayout::TopToBottom);
}

}  // namespace locklab::ui
