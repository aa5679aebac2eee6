#include "shell/dialogs.hpp"

#include <QCoreApplication>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QMessageBox>
#include <QTimer>

#include "common/banner.hpp"
#include "common/settings_form.hpp"
#include "shell/lesson_form.hpp"

namespace locklab::ui {
namespace {

struct Dialogs {
  Q_DECLARE_TR_FUNCTIONS(Dialogs)
};

void openOnce(QDialog* dialog) {
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->open();
}

/// `accept` may throw InputError, which keeps the dialog open with the message.
void openForm(QWidget* parent, const QString& title, QLayout* fields,
              const std::function<void()>& accept) {
  auto* dialog = new QDialog(parent);
  dialog->setWindowTitle(title);
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  QLabel* complaint = makeParagraph("");
  complaint->setObjectName("complaint");
  setTone(complaint, Tone::bad);
  holding(dialog, column({{fields, 1}, complaint, buttons}), 14, 14);
  dialog->setMinimumWidth(parent->fontMetrics().averageCharWidth() * 80);
  QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
  QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, [=] {
    try {
      accept();
      dialog->accept();
    } catch (const InputError& error) {
      complaint->setText(asSentence(qt(error.what())));
    }
  });
  openOnce(dialog);
}

QFileDialog* makeFileDialog(QWidget* parent, const QString& filter, const PathTaker& chosen) {
  auto* dialog = new QFileDialog(parent, {}, {}, filter);
  QObject::connect(dialog, &QFileDialog::fileSelected, parent, chosen);
  return dialog;
}

}  // namespace

void showMessage(QWidget* parent, const QString& headline, const QString& text) {
  auto* box = new QMessageBox(QMessageBox::NoIcon, headline, headline + "\n\n" + text,
                              QMessageBox::Ok, parent);
  box->setTextFormat(Qt::PlainText);
  openOnce(box);
}

void editSettings(QWidget* parent, Workspace& workspace) {
  auto* form = new SettingsForm(workspace, {{"workload", "lock", "unlock", "permits"},
                                            parameterNames(),
                                            {"workers", "rounds", "increments", "hosts", "redos"},
                                            {"lease-ms", "work-ms", "retry-ms", "wait-ms"},
                                            {"stall-rate", "stall-ms", "crash-rate", "error-rate"},
                                            serverSettingNames(),
                                            {"faults"}});
  form->load(workspace.scenario());
  QLabel* note = makeParagraph(
      "faint", Dialogs::tr("The schedule is kept. The narration then comes from the events, as the "
                           "lesson's own words may no longer be true. They are kept for you to "
                           "review when you save."));
  openForm(parent, Dialogs::tr("Settings"), column({form, note}),
           [form, &workspace] { workspace.changeSettings(form->edited(workspace.scenario())); });
}

void describeLesson(QWidget* parent, const Scenario& draft,
                    const std::function<void(Scenario)>& accepted) {
  auto* form = new LessonForm(draft);
  openForm(parent, Dialogs::tr("Save as a lesson"), column({form}), [=] {
    QTimer::singleShot(0, parent, [accepted, lesson = form->lesson()] { accepted(lesson); });
  });
}

void chooseFileToOpen(QWidget* parent, const QString& filter, const PathTaker& chosen) {
  QFileDialog* dialog = makeFileDialog(parent, filter, chosen);
  dialog->setFileMode(QFileDialog::ExistingFile);
  openOnce(dialog);
}

void chooseFolderToOpen(QWidget* parent, const PathTaker& chosen) {
  QFileDialog* dialog = makeFileDialog(parent, {}, chosen);
  dialog->setFileMode(QFileDialog::Directory);
  openOnce(dialog);
}

void chooseFileToSave(QWidget* parent, const QString& filter, const QString& suggestion,
                      const PathTaker& chosen) {
  QFileDialog* dialog = makeFileDialog(parent, filter, chosen);
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->setDefaultSuffix(QFileInfo(suggestion).suffix());
  dialog->selectFile(suggestion);
  openOnce(dialog);
}

}  // namespace locklab::ui
