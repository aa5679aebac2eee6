#include "shell/course_editor.hpp"

#include <QDialog>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>

#include "export/course_handout.hpp"
#include "formats/file_kind.hpp"
#include "shell/dialogs.hpp"

namespace locklab::ui {
namespace {

constexpr int stopRole = Qt::UserRole;

class CourseEditor : public QDialog {
  Q_DECLARE_TR_FUNCTIONS(CourseEditor)

 public:
  explicit CourseEditor(MainWindow& window) : QDialog(&window), window_(&window) {
    setWindowTitle(tr("Write a course"));
    setAttribute(Qt::WA_DeleteOnClose);
    auto* fields = new QFormLayout;
    fields->addRow(tr("Title"), named(title_, "courseTitle"));
    fields->addRow(tr("Summary"), named(summary_, "courseSummary"));
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Save | QDialogButtonBox::Cancel);
    setTone(named(complaint_, "complaint"), Tone::bad);
    holding(
        this,
        column({fields, {row({{makeLibrary(), 1}, {makeOrder(), 1}}, 14), 1}, complaint_, buttons}),
        14, 14);
    resize(window.size() * 0.8);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, this, [this] { askWhereToSave(); });
    if (const auto& course = window.guide().adopted()) load(*course);
  }

 private:
  static QWidget* named(QWidget* widget, const char* name) {
    widget->setObjectName(name);
    return widget;
  }

  static void addStop(QListWidget& list, const std::string& stop, const QString& title) {
    const std::string name = printable(std::filesystem::path(stop).filename().string());
    auto* item = new QListWidgetItem(QString("%1  ·  %2").arg(title, qt(name)), &list);
    item->setData(stopRole, qt(stop));
    item->setToolTip(plainTip(item->text()));
  }

  QPushButton* button(const char* name, const QString& text, const std::function<void()>& action) {
    QPushButton* made = makeButton(name, text, "small");
    made->setAutoDefault(false);
    connect(made, &QPushButton::clicked, this, action);
    return made;
  }

  QLayout* makeLibrary() {
    for (const Chapter& chapter : window_->workspace().library) {
      for (const Scenario& lesson : chapter.lessons)
        addStop(*library_, lesson.name, qt(lesson.title));
    }
    for (const std::string_view stop : {CoursePlan::matrixStop, CoursePlan::serverMatrixStop})
      addStop(*library_, std::string(stop),
              qt(stopTitles({{.stops = {std::string(stop)}}}).front()));
    library_->setSelectionMode(QAbstractItemView::ExtendedSelection);
    library_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    library_->setAccessibleName(tr("Built-in lessons"));
    auto* search = new QLineEdit;
    search->setPlaceholderText(tr("Search the lessons"));
    connect(search, &QLineEdit::textChanged, this, [this](const QString& words) {
      library_->clearSelection();
      for (int row = 0; row < library_->count(); ++row)
        library_->setRowHidden(
            row, !library_->item(row)->text().contains(words.trimmed(), Qt::CaseInsensitive));
    });
    connect(library_, &QListWidget::itemDoubleClicked, this, [this] { addSelected(); });
    return column(
        {makeLabel("caption", tr("BUILT-IN LESSONS")),
         named(search, "librarySearch"),
         {named(library_, "library"), 1},
         row({{}, button("addLesson", tr("Add to the course →"), [this] { addSelected(); })})},
        4);
  }

  QLayout* makeOrder() {
    order_->setDragDropMode(QAbstractItemView::InternalMove);
    order_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    order_->setAccessibleName(tr("The course, in order"));
    return column({makeLabel("caption", tr("THE COURSE, IN ORDER")),
                   {named(order_, "order"), 1},
                   row({button("addFile", tr("Add your own lessons…"), [this] { askForFiles(); }),
                        {},
                        button("earlier", tr("Up"), [this] { moveChosen(-1); }),
                        button("later", tr("Down"), [this] { moveChosen(1); }),
                        button("remove", tr("Remove"), [this] { delete order_->currentItem(); })},
                       4)},
                  4);
  }

  void load(const Course& course) {
    title_->setText(qt(course.title));
    summary_->setText(qt(course.summary));
    const Names titles = stopTitles(course);
    for (int place = 0; const std::string& stop : course.stops)
      addStop(*order_, stop, qt(titles[place++]));
    if (isPath(course.name))
      suggestion_ =
          QFileInfo(qt(course.name)).isDir() ? qt(course.name + "/course.toml") : qt(course.name);
  }

  void addSelected() {
    for (const QListWidgetItem* item : library_->selectedItems()) order_->addItem(item->clone());
    order_->setCurrentRow(order_->count() - 1);
  }

  void askForFiles() {
    auto* dialog = new QFileDialog(this, {}, {}, tr("Lessons (*.toml)"));
    dialog->setFileMode(QFileDialog::ExistingFiles);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QFileDialog::filesSelected, this, [this](const QStringList& paths) {
      complaint_->clear();
      for (const QString& path : paths) addFile(path.toStdString());
    });
    dialog->open();
  }

  void addFile(const std::string& path) {
    try {
      const Scenario lesson = findScenario(path);
      addStop(*order_, path, qt(lesson.title.empty() ? lesson.name : lesson.title));
      order_->setCurrentRow(order_->count() - 1);
      if (!suggestion_.contains('/')) suggestion_ = qt((lesson.folder / "course.toml").string());
    } catch (const InputError& error) {
      complaint_->setText(asSentence(qt(error.what())));
    }
  }

  void moveChosen(int direction) {
    const int from = order_->currentRow();
    if (from < 0 || from + direction < 0 || from + direction >= order_->count()) return;
    order_->insertItem(from + direction, order_->takeItem(from));
    order_->setCurrentRow(from + direction);
  }

  // The dialog stays until the file is written, so a cancelled or failed save loses nothing.
  void askWhereToSave() {
    if (order_->count() == 0) {
      complaint_->setText(tr("Add at least one lesson."));
      return;
    }
    chooseFileToSave(this, tr("Courses (*.toml)"), suggestion_,
                     [this](const QString& path) { save(path); });
  }

  void save(const QString& path) {
    CoursePlan plan{
        {}, title_->text().trimmed().toStdString(), summary_->text().trimmed().toStdString()};
    for (int row = 0; row < order_->count(); ++row) {
      const QString stop = order_->item(row)->data(stopRole).toString();
      if (stop.contains('/') && QFileInfo(stop) == QFileInfo(path)) {
        complaint_->setText(tr("That file is one of the lessons. Give the course another name."));
        return;
      }
      plan.stops.push_back(stop.toStdString());
    }
    try {
      writeFile(path.toStdString(), courseText(plan, path.toStdString()));
    } catch (const std::exception& error) {
      complaint_->setText(asSentence(qt(error.what())));
      return;
    }
    window_->files().open(path);
    accept();
  }

  MainWindow* window_;
  QString suggestion_ = "course.toml";
  QLineEdit* title_ = new QLineEdit;
  QLineEdit* summary_ = new QLineEdit;
  QListWidget* library_ = new QListWidget;
  QListWidget* order_ = new QListWidget;
  QLabel* complaint_ = makeParagraph("");
};

}  // namespace

void editCourse(MainWindow& window) {
  (new CourseEditor(window))->open();
}

}  // namespace locklab::ui
