#include "check_page/lock_editor.hpp"

#include <QMenu>
#include <QRegularExpression>
#include <QTextBlock>

#include "base/errors.hpp"
#include "base/language.hpp"
#include "formats/lock_file.hpp"

namespace locklab::ui {

LockEditor::LockEditor(const Look& look) : look_(&look) {
  text_->setObjectName("lockText");
  text_->setAccessibleName(tr("Lock file"));
  text_->setTabChangesFocus(true);
  QFont unshaped = text_->font();
  unshaped.setStyleStrategy(QFont::PreferNoShaping);
  text_->setFont(unshaped);
  setFocusProxy(text_);
  status_->setObjectName("lockStatus");

  QPushButton* examples = makeButton("examples", tr("Examples"), "small");
  examples->setMenu(new QMenu(examples));
  const std::vector<LockKindPtr> all = exampleLocks();
  for (const LockKindPtr& example : all) {
    examples->menu()->addAction(qt(example->name + ": " + translation(example->summary)), this,
                                [this, example] { load(qt(example->fileText)); });
  }
  QPushButton* open = makeButton("openLock", tr("Open…"), "small");
  QPushButton* save = makeButton("saveLock", tr("Save…"), "small");
  connect(open, &QPushButton::clicked, this, &LockEditor::openRequested);
  connect(save, &QPushButton::clicked, this, &LockEditor::saveRequested);
  holding(this,
          column({row({makeLabel("caption", tr("YOUR LOCK FILE")), {}, examples, open, save}, 4),
                  {text_, 1},
                  status_},
                 4));

  // Errors are marked once the typing pauses, not while a word is half written.
  pause_.setSingleShot(true);
  pause_.setInterval(300);
  connect(&pause_, &QTimer::timeout, this, [this] { lock(); });
  text_->setPlainText(qt(all.front()->fileText));
  setSaved();
  connect(text_, &QPlainTextEdit::textChanged, this, [this] {
    pause_.start();
    emit edited();
  });
  lock();
}

void LockEditor::load(const QString& text) {
  QTextCursor whole(text_->document());
  whole.select(QTextCursor::Document);
  if (isModified()) emit setAside(this->text());
  whole.insertText(text);
  text_->moveCursor(QTextCursor::Start);
  setSaved();
  lock();
}

LockKindPtr LockEditor::parsed() const {
  return parseLockFile(text().toStdString(), "my-lock.toml");
}

LockKindPtr LockEditor::lockIfValid() const {
  try {
    return parsed();
  } catch (const FileError&) {
    return nullptr;
  }
}

LockKindPtr LockEditor::lock() {
  pause_.stop();
  try {
    LockKindPtr kind = parsed();
    text_->setExtraSelections({});
    status_->setText(allIsWell_);
    setTone(status_, Tone::good);
    if (!kind->likelyMistakes.empty()) markBlamedLine(qt(kind->likelyMistakes.front()));
    return kind;
  } catch (const FileError& error) {
    markError(error.line, qt(error.cause));
    return nullptr;
  }
}

void LockEditor::setAllIsWell(const QString& words) {
  if (status_->text() == std::exchange(allIsWell_, words)) status_->setText(words);
}

void LockEditor::markBlamedLine(const QString& message) {
  const QStringList around =
      tr("line %1 of the lock file", "exactly as in each message that blames a line").split("%1");
  const QString pattern = QRegularExpression::escape(around.front().trimmed()) + R"(\s*(\d+)\s*)" +
                          QRegularExpression::escape(around.back().trimmed()) +
                          R"([^:：]*[:：]\s*(.*))";
  const auto match = QRegularExpression(pattern).match(message);
  if (match.hasMatch()) markError(match.captured(1).toInt(), match.captured(2));
}

void LockEditor::markError(int line, const QString& cause) {
  QTextEdit::ExtraSelection mark{
      QTextCursor(text_->document()->findBlockByNumber(std::min(line, text_->blockCount()) - 1))};
  mark.cursor.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
  mark.format.setBackground(look_->tint(look_->colors().bad, 0.2));
  mark.format.setUnderlineStyle(QTextCharFormat::WaveUnderline);
  mark.format.setUnderlineColor(look_->colors().bad);
  text_->setExtraSelections({mark});
  status_->setText(tr("✗ Line %1: %2").arg(line).arg(cause));
  setTone(status_, Tone::bad);
}

}  // namespace locklab::ui
