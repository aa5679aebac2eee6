#include "shell/course_export.hpp"

#include <QFileInfo>
#include <QLabel>
#include <QProgressDialog>

#include "base/files.hpp"
#include "common/banner.hpp"
#include "export/course_handout.hpp"
#include "shell/dialogs.hpp"

namespace locklab::ui {
namespace {

/// Owns the recording, which ends with it. Nothing is written unless every lesson was run.
class CourseExport : public QProgressDialog {
  Q_DECLARE_TR_FUNCTIONS(CourseExport)

 public:
  CourseExport(MainWindow& window, const CoursePlan& plan, const QString& path)
      : QProgressDialog(&window) {
    setObjectName("courseExport");
    setWindowTitle(tr("Export the course"));
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    setLabel(label);
    setCancelButtonText(tr("Stop"));
    setRange(0, static_cast<int>(plan.stops.size()));
    setMinimumWidth(window.workspace().look.px(480));
    connect(this, &QProgressDialog::canceled, this, &CourseExport::dismiss);
    connect(this, &QDialog::rejected, this, &CourseExport::dismiss);
    connect(&jobs_, &Jobs::failed, this, [this](const QString& why) {
      conclude(tr("That could not be saved."), asSentence(why));
    });
    jobs_.start([this, name = plan.name, path,
                 program = window.workspace().program](const Jobs::Context& context) {
      return record(findCourse(name), program, path, context);
    });
  }

 private:
  Jobs::Outcome record(const Course& course, const ServerProgram& program, const QString& path,
                       const Jobs::Context& context) {
    const Names titles = stopTitles(course);
    CheckControl control;
    control.stop = context.stop;
    const CourseHandout handout = courseHandout(course, program, control, [&](std::size_t stop) {
      context.post([this, stop, title = qt(titles[stop])] {
        setLabelText(tr("Recording: %1").arg(title));
        setValue(static_cast<int>(stop));
      });
    });
    if (context.stop.stop_requested()) return [] {};
    writeFile(path.toStdString(), handout.html);
    QStringList lines{path};
    for (const std::string& shortfall : handout.shortfalls) lines << asSentence(qt(shortfall));
    return [this, lines] { conclude(tr("The course is saved."), lines.join('\n')); };
  }

  void conclude(const QString& headline, const QString& text) {
    dismiss();
    showMessage(parentWidget(), headline, text);
  }

  void dismiss() {
    jobs_.abandon();
    hide();
    deleteLater();
  }

  Jobs jobs_;
};

}  // namespace

void exportCourse(MainWindow& window) {
  const CoursePlan* plan = window.guide().plan();
  if (plan == nullptr) {
    showMessage(
        &window, CourseExport::tr("No course is open."),
        CourseExport::tr(
            "Choose a course in the sidebar, or open a course file or a folder of lessons."));
    return;
  }
  chooseFileToSave(&window, CourseExport::tr("Handouts (*.html)"),
                   QFileInfo(qt(plan->name)).completeBaseName() + ".html",
                   [&window, chosen = *plan](const QString& path) {
                     (new CourseExport(window, chosen, path))->show();
                   });
}

}  // namespace locklab::ui
