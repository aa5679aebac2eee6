#include "check_page/matrix_view.hpp"

#include "base/language.hpp"
#include "check/taught_locks.hpp"
#include "check_page/findings.hpp"
#include "check_page/gains.hpp"
#include "common/verdict_panel.hpp"
#include "export/handout.hpp"

namespace locklab::ui {

MatrixView::MatrixView(Workspace& workspace)
    : View(workspace),
      bounds_{.settings = defaultSettings()},
      form_(new SettingsForm(workspace, {{"workers", "rounds", "lease-ms", "work-ms", "retry-ms",
                                          "wait-ms", "hosts"}})) {
  // It has settings of its own: a lesson's slow work or careless caller would spill into every
  // column.
  form_->load(bounds_);
  QPushButton* bounds = makeButton("matrixSettings", tr("Settings"), "small");
  bounds->setCheckable(true);
  connect(bounds, &QPushButton::toggled, form_, &QWidget::setVisible);
  allLocks_->setCheckable(true);
  connect(allLocks_, &QPushButton::clicked, this, &MatrixView::start);
  holding(this, column({row({{banner_, 1}, column({makeHalves(), row({allLocks_, bounds}, 4)}, 4)}),
                        form_,
                        {panelOf(column({area_})), 1}}));
  form_->hide();
  connect(&workspace, &Workspace::locksChanged, this, [this] { stale_ = true; });
  connect(&jobs_, &Jobs::failed, this, [this](const QString& why) {
    controls_->setRunning(false);
    presentFailure(tr("The matrix is incomplete."), why);
  });
}

QBoxLayout* MatrixView::makeHalves() {
  QBoxLayout* line = row({}, 4);
  for (QPushButton* half : {makeButton("workersFail", tr("Workers fail"), "small"),
                            makeButton("serversFail", tr("Redis fails"), "small")}) {
    half->setCheckable(true);
    halves_->addButton(half, line->count());
    line->addWidget(half, 1);
  }
  halves_->button(0)->setChecked(true);
  connect(halves_, &QButtonGroup::idClicked, this, [this](int half) {
    failing_ = static_cast<Failing>(half);
    start();
  });
  return line;
}

void MatrixView::chooseHalf(Failing failing) {
  stale_ = std::exchange(failing_, failing) != failing || stale_;
  halves_->button(static_cast<int>(failing))->setChecked(true);
}

void MatrixView::next() {
  if (workspace_->onCourse) emit workspace_->nextLessonRequested();
}

std::vector<LockKindPtr> MatrixView::shownLocks() const {
  if (allLocks_->isChecked()) return workspace_->locks();
  std::vector<LockKindPtr> locks = taughtLocks(failing_);
  std::ranges::copy_if(workspace_->locks(), std::back_inserter(locks),
                       [](const LockKindPtr& lock) { return !lock->isBuiltIn(); });
  return locks;
}

void MatrixView::showScenario() {
  if (stale_) start();
}

void MatrixView::start() {
  try {
    bounds_ = form_->edited(bounds_);
  } catch (const InputError& error) {
    banner_->fail(tr("Check the settings."), qt(error.what()));
    return;
  }
  stale_ = false;
  resetGrid();
  controls_->setRunning(true);
  banner_->say(Tone::plain, tr("Checking each cell…"), {});
  jobs_.start([this, settings = bounds_.settings, locks = shownLocks(), failing = failing_,
               program = workspace_->program](const Jobs::Context& job) {
    computeMatrix(program, settings, locks, std::array{failing},
                  {.bytesInUse = residentBytes(), .stop = job.stop}, [&](MatrixRow computed) {
                    job.post([this, row = std::move(computed)] { addRow(row); });
                    if (job.stop.stop_requested()) throw LabError(translated("it was cancelled"));
                  });
    return [this, workers = settings.workers] {
      controls_->setRunning(false);
      banner_->say(Tone::plain, tr("What breaks each lock"),
                   qt(translatedPlural("Each cell is a search of every schedule of {} worker. "
                                       "Click a broken one to step through its failure.",
                                       "Each cell is a search of every schedule of {} workers. "
                                       "Click a broken one to step through its failure.",
                                       workers)));
    };
  });
}

void MatrixView::resetGrid() {
  grid_ = new QGridLayout;
  grid_->setSpacing(3);
  auto* sheet = new QWidget;
  sheet->setProperty("plain", true);
  area_->setWidget(holding(sheet, grid_));
  sheet->setAutoFillBackground(false);
  int column = 0;
  const auto addHeading = [&](const QString& title, const QString& meaning, int stretch) {
    QLabel* heading = makeLabel("strong", title);
    heading->setToolTip(meaning);
    heading->setContentsMargins(4, 0, 4, 0);
    grid_->addWidget(heading, 0, ++column, Qt::AlignCenter);
    grid_->setColumnStretch(column, stretch);
  };
  for (const MatrixColumn& adversity : matrixColumns(failing_))
    addHeading(qt(translation(adversity.title)), qt(translation(adversity.meaning)), 3);
  addHeading(tr("Acquired"), tr("Workers that get the lock when all arrive together"), 1);
  if (!allLocks_->isChecked()) {
    addHeading(failing_ == Failing::workers ? tr("Compared with the row above")
                                            : tr("Compared with the first row"),
               tr("What the checks of the two locks differ in"), 12);
  }
  rows_.clear();
  for (int row = 1; row <= std::ssize(shownLocks()); ++row) grid_->setRowStretch(row, 1);
}

void MatrixView::addRow(const MatrixRow& row) {
  const Names course = courseLockNames();
  const auto version =
      row.lock->isBuiltIn() ? std::ranges::find(course, row.lock->name) : course.end();
  const QString name = qt(row.lock->name);
  QLabel* heading =
      version == course.end()
          ? makeLabel("", name)
          : makeLabel("strong", QString("%1  %2").arg(version - course.begin() + 1).arg(name));
  if (version == course.end()) heading->setText(qt(row.heading(bounds_.settings.workers)));
  heading->setToolTip(plainTip(qt(translation(row.lock->summary))));
  heading->setContentsMargins(0, 0, gap, 0);
  rows_.push_back(row);
  const auto line = static_cast<int>(rows_.size());
  grid_->addWidget(heading, line, 0);
  int column = 0;
  for (const CheckResult& result : row.cells) {
    QWidget* cell = makeCell(result);
    cell->setObjectName(name + "/" + qt(matrixColumns(row.failing)[column].name));
    grid_->addWidget(cell, line, ++column);
  }
  grid_->addWidget(makeLabel(row.served == row.workers ? "strong" : "faint", qt(row.servedText())),
                   line, column + 1, Qt::AlignCenter);
  if (allLocks_->isChecked() || line == 1) return;
  QLabel* gains = makeParagraph(
      "note", gainsOf(row, failing_ == Failing::workers ? rows_[line - 2] : rows_.front()));
  gains->setObjectName(name + "/gains");
  gains->setAlignment(Qt::AlignLeft | Qt::AlignVCenter);
  grid_->addWidget(gains, line, column + 2);
}

QWidget* MatrixView::makeCell(const CheckResult& result) {
  QStringList broken;
  for (const std::string& failure : result.failures()) broken << qt(failure);
  // Few rows leave height, and their gains need the width.
  const int perLine = allLocks_->isChecked() ? 2 : 1;
  QStringList lines;
  for (int first = 0; first < broken.size(); first += perLine)
    lines << broken.mid(first, perLine).join(", ");
  const std::array texts{tr("✓ holds"), "✗ " + lines.join(",\n"), tr("? inconclusive")};
  QPushButton* cell = makeButton("", texts.at(static_cast<std::size_t>(result.verdict())), "cell");
  cell->setSizePolicy(QSizePolicy::Minimum, QSizePolicy::Minimum);
  setTone(cell, toneOf(result.verdict()));
  cell->setToolTip(plainTip(detailOf(result)));
  connect(cell, &QPushButton::clicked, this, [this, result] {
    if (const auto counterexample = result.fullestCounterexample()) {
      openCounterexample(*workspace_, counterexample);
      return;
    }
    banner_->say(toneOf(result.verdict()), headlineOf(result), detailOf(result));
  });
  return cell;
}

View::Writer MatrixView::handout() const {
  if (rows_.empty() || isBusy()) return {};
  return [settings = bounds_.settings, rows = rows_] { return matrixHandout(settings, rows); };
}

}  // namespace locklab::ui
