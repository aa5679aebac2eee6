#include "step_page/worker_card.hpp"

#include <QPainter>
#include <algorithm>

#include "formats/lock_file.hpp"
#include "story/wording.hpp"

namespace locklab::ui {
namespace {

QPixmap badgeOf(WorkerId worker, const Look& look, double sharpness) {
  const int size = look.px(look.isTight() ? 22 : 28);
  QPixmap badge(QSize(size, size) * sharpness);
  badge.setDevicePixelRatio(sharpness);
  badge.fill(Qt::transparent);
  QPainter painter(&badge);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(look.colorOf(worker));
  painter.drawEllipse(0, 0, size, size);
  painter.setPen(look.colors().panel);
  painter.setFont(look.font(14, true));
  painter.drawText(QRect(0, 0, size, size), Qt::AlignCenter, qt(nameOf(worker)));
  return badge;
}

}  // namespace

QString whyNotEditable(const Settings& settings) {
  if (!settings.workload->version.usesLock) return WorkerCard::tr("This lesson takes no lock.");
  if (settings.lock->program) return WorkerCard::tr("This lock is a program. Edit its own source.");
  if (lockFileOf(*settings.lock)) return {};
  return WorkerCard::tr(
             "A lock file cannot express %1. It lists one or more commands for one Redis server, "
             "with no branches and no second thread.")
      .arg(qt(settings.lock->name));
}

WorkerCard::WorkerCard(const Look& look) : look_(&look), code_(new CodeView(look)) {
  setProperty("role", "panel");
  state_->setObjectName("state");
  last_->setObjectName("last");
  buttons_ = {makeButton("step", tr("Step"), "small"), makeButton("stall", tr("Stall"), "small"),
              makeButton("crash", tr("Crash"), "small"), makeButton("error", tr("Error"), "small")};
  QBoxLayout* buttons = row({}, 4);
  for (std::size_t index = 0; index < buttons_.size(); ++index) {
    buttons->addWidget(buttons_.at(index), 1);
    connect(buttons_.at(index), &QPushButton::clicked, this,
            [this, index] { emit moveChosen(moveOf(index)); });
  }
  connect(edit_, &QPushButton::clicked, this, &WorkerCard::lockEditRequested);
  holding(this,
          column({row({badge_, {column({state_, why_}, 0), 1}}),
                  {code_, 1},
                  row({{last_, 1}, edit_}, 4),
                  buttons},
                 5),
          7, 7);
}

Move WorkerCard::moveOf(std::size_t button) const {
  const std::array kinds{MoveKind::step, stalled_ ? MoveKind::resume : MoveKind::stall,
                         MoveKind::crash, MoveKind::fail};
  return {kinds.at(button), worker_};
}

void WorkerCard::present(WorkerId worker, const Moment& moment, MarkedCode code,
                         const Objector& objection) {
  const WorkerView& view = moment.scene[worker];
  worker_ = worker;
  stalled_ = view.status.stalled;
  setObjectName("card" + qt(nameOf(worker)));
  badge_->setPixmap(badgeOf(worker, *look_, devicePixelRatioF()));
  const StateWords words = stateOf(worker, moment.scene);
  state_->setWholeText(qt(words.state));
  why_->setWholeText(qt(words.why));

  const bool broke = moment.brokenBy(worker);
  code_->setLines(std::move(code.lines), code.focus);
  last_->setWholeText(view.last ? qt(describeInBrief(*view.last)) : tr("no command yet"));
  if (view.last) last_->setToolTip(plainTip(qt(shortened(describeInFull(*view.last), 2000))));
  last_->setEnabled(view.last != nullptr);
  setTone(last_, broke ? Tone::bad : Tone::plain);

  const QString notEditable = whyNotEditable(moment.run->settings);
  edit_->setEnabled(notEditable.isEmpty());
  edit_->setToolTip(plainTip(
      edit_->isEnabled() ? tr("Change a line, and see this lesson play on it (Ctrl+Shift+E)")
                         : notEditable));

  buttons_[1]->setText(stalled_ ? tr("Resume") : tr("Stall"));
  const std::array meanings{
      tr("Send its next command"),
      stalled_ ? tr("Let it go on") : tr("Pause it, as a long GC pause would"),
      tr("End it with no clean-up"), tr("Throw an exception in its work")};
  for (std::size_t index = 0; index < buttons_.size(); ++index) {
    const QString why = objection(moveOf(index));
    buttons_.at(index)->setEnabled(why.isEmpty());
    buttons_.at(index)->setToolTip(plainTip(why.isEmpty() ? meanings.at(index) : why));
    buttons_.at(index)->setAccessibleDescription(qt(nameOf(worker)));
  }
}

void WorkerCard::showParts(bool details, bool buttons) {
  for (QWidget* part : std::initializer_list<QWidget*>{why_, code_, last_})
    part->setVisible(details);
  for (QPushButton* button : buttons_) button->setVisible(buttons);
  const int ends = details ? 7 : 3;
  layout()->setContentsMargins(7, ends, 7, ends);
}

}  // namespace locklab::ui
