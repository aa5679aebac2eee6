#include "shell/program_chooser.hpp"

#include <QDialog>
#include <QDialogButtonBox>
#include <QDir>
#include <QFormLayout>
#include <QLineEdit>
#include <QSpinBox>

#include "common/banner.hpp"
#include "program/program_lock.hpp"

namespace locklab::ui {
namespace {

class ProgramDialog : public QDialog {
  Q_DECLARE_TR_FUNCTIONS(ProgramDialog)

 public:
  explicit ProgramDialog(QWidget* parent) : QDialog(parent) {
    setWindowTitle(tr("Choose a program"));
    setAttribute(Qt::WA_DeleteOnClose);
    command->setObjectName("command");
    command->setPlaceholderText("python3 examples/programs/redis_py.py");
    servers->setObjectName("programServers");
    servers->setRange(1, mostLockServers);
    status_->setObjectName("complaint");
    auto* fields = new QFormLayout;
    fields->addRow(tr("Command line"), command);
    fields->addRow(tr("Redis servers"), servers);
    QLabel* note = makeParagraph("faint", tr("The lab runs this command with your rights, once for "
                                             "each worker, in the folder %1. The "
                                             "program reads “acquire KEY” and “release KEY”, and "
                                             "answers “acquired”, “failed” or “released”.")
                                              .arg(QDir::currentPath()));
    buttons->button(QDialogButtonBox::Ok)->setText(tr("Start the program"));
    holding(this, column({fields, note, {status_, 1}, buttons}), 14, 14);
    setMinimumWidth(fontMetrics().averageCharWidth() * 90);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  }

  void say(Tone tone, const QString& words) {
    setTone(status_, tone);
    status_->setText(words);
    buttons->button(QDialogButtonBox::Ok)->setEnabled(tone == Tone::bad);
    resize(width(), heightForWidth(width()));
    command->setFocus();
  }

  QLineEdit* command = new QLineEdit;
  QSpinBox* servers = new QSpinBox;
  QDialogButtonBox* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);

 private:
  QLabel* status_ = makeParagraph("");
};

}  // namespace

ProgramChooser::ProgramChooser(Workspace& workspace) : workspace_(&workspace) {
  connect(workspace_, &Workspace::programRequested, this, &ProgramChooser::ask);
}

void ProgramChooser::ask(QWidget* parent, const LockTaker& chosen) {
  auto* dialog = new ProgramDialog(parent);
  dialog->command->setText(lastCommand_);
  const auto complain = [dialog](const QString& why) { dialog->say(Tone::bad, asSentence(why)); };
  const auto take = [this, dialog, chosen, complain](const LockKindPtr& lock) {
    try {
      workspace_->addLock(lock);
      chosen(lock);
      dialog->accept();
    } catch (const InputError& error) {
      complain(qt(error.what()));
    }
  };
  connect(&jobs_, &Jobs::failed, dialog, complain);
  connect(dialog, &QDialog::rejected, &jobs_, &Jobs::abandon);
  connect(dialog->buttons, &QDialogButtonBox::accepted, this, [this, dialog, take] {
    lastCommand_ = dialog->command->text();
    dialog->say(Tone::plain, tr("Starting the program…"));
    jobs_.start([take, settings = workspace_->scenario().settings,
                 plan = ProgramPlan{lastCommand_.toStdString(), dialog->servers->value(),
                                    workspace_->program}](const Jobs::Context&) {
      return [take, lock = programLock(plan, settings)] { take(lock); };
    });
  });
  dialog->open();
}

}  // namespace locklab::ui
