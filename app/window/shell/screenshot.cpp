#include "shell/screenshot.hpp"

#include <QApplication>
#include <QBuffer>
#include <QFileInfo>

#include "base/language.hpp"

namespace locklab::ui {
namespace {

void settle(const MainWindow& window, const StopSignals& stop) {
  while (window.isBusy() && !stop.received())
    QApplication::processEvents(QEventLoop::WaitForMoreEvents);
  if (stop.received()) throw LabError(translated("it was stopped"));
  // Layouts take a few rounds to settle, each level asking the one above it.
  for (int round = 0; round < 5; ++round) QApplication::processEvents();
}

}  // namespace

void saveScreenshot(MainWindow& window, const Screenshot& wanted, const StopSignals& stop) {
  QString failure;
  const QObject listener;
  QObject::connect(&window.files(), &Files::failed, &listener,
                   [&](const QString&, const QString& why) { failure = why; });
  window.files().open(wanted.subject);
  settle(window, stop);
  if (!failure.isEmpty()) throw InputError(failure.toStdString());
  window.show();
  if (wanted.page) window.showPage(*wanted.page);
  if (!window.isBusy() && !window.view().finishedRun()) window.view().start();
  settle(window, stop);
  if (const QString why = window.view().failure(); !why.isEmpty())
    throw LabError(why.toStdString());

  if (!wanted.step.isEmpty()) {
    Playhead* playhead = window.view().playhead();
    if (playhead == nullptr)
      throw InputError(translated("--at needs a page with steps: step or compare"));
    const auto step = parseInteger(wanted.step.trimmed().toStdString());
    if (!step || *step < 0 || *step > playhead->length()) {
      throw InputError(translated("--at must be a step from 0 to {}", playhead->length()));
    }
    playhead->moveTo(static_cast<int>(*step));
  }
  if (QWidget* focused = window.focusWidget()) focused->clearFocus();
  settle(window, stop);
  QBuffer bytes;
  if (!window.grab().save(&bytes, QFileInfo(wanted.path).suffix().toLatin1().constData())) {
    throw InputError(
        translated("the screenshot's name must end in a picture format, such as .png"));
  }
  writeFile(wanted.path.toStdString(), bytes.data().toStdString());
}

}  // namespace locklab::ui
