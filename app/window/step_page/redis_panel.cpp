#include "step_page/redis_panel.hpp"

#include <QPainter>
#include <algorithm>
#include <set>

#include "code/lock.hpp"
#include "code/workload.hpp"
#include "common/widgets.hpp"
#include "story/wording.hpp"

namespace locklab::ui {

namespace {

/// A lock file may keep its lock under another name than the one that it is given.
bool usesPlainKey(const Run& run) {
  return run.settings.lock->isBuiltIn() || std::ranges::any_of(run.events, [](const Event& event) {
           return event.writesLock() && event.key().name == lockKeyName;
         });
}

}  // namespace

RedisPanel::RedisPanel(const Look& look) : look_(&look) {
  setObjectName("redis");
}

void RedisPanel::present(const Moment& moment) {
  constexpr std::size_t mostKeys = 100;
  const Scene& scene = moment.scene;
  entries_.clear();
  std::set<std::string> names;
  const Settings& settings = moment.run->settings;
  const bool countsUp = settings.workload->family.countsUp;
  if (countsUp && usesPlainKey(*moment.run)) names.emplace(lockKeyName);
  for (const Scene* when : {&moment.before, &scene}) {
    for (const KeyView& key : when->keys) {
      if (key.server == ServerId::lock && names.size() < mostKeys) names.insert(key.state->name);
    }
  }
  if (scene.conditions.layout.lockServers > 1) {
    names.clear();
    addEachServer(moment);
  } else if (scene.conditions[ServerId::lock].down) {
    names.clear();
    entries_.push_back({.remark = tr("The server is down")});
  }
  for (const std::string& name : names) {
    const KeyView* key = scene.keyOn(ServerId::lock, name);
    entries_.push_back(key != nullptr ? entryFor(*key, moment) : entryForMissing(name, moment));
  }
  for (const KeyView& key : scene.keys) {
    const std::string& name = key.state->name;
    const bool shownElsewhere = countsUp ? name == "counter" : name.starts_with(machineryStem);
    if (key.server == ServerId::store && !shownElsewhere && entries_.size() < 2 * mostKeys) {
      entries_.push_back(entryFor(key, moment));
    }
  }
  markHoldLoss(moment);
  addBelief(scene);

  int height = 0;
  QStringList spoken;
  for (const Entry& entry : entries_) {
    height += heightOf(entry);
    spoken << QStringList{entry.name, entry.value, entry.remark}.join(' ').simplified();
  }
  setMinimumHeight(height);
  setAccessibleDescription(spoken.join('\n'));
  setToolTip(plainTip(accessibleDescription()));
  update();
}

RedisPanel::Entry RedisPanel::entryFor(const KeyView& key, const Moment& moment) const {
  const KeyView* old = moment.before.keyOn(key.server, key.state->name);
  Entry entry{qt(printable(key.state->name)), qt(shortened(key.state->valueText(), 200))};
  entry.changed = old == nullptr || old->state != key.state;
  const WorkerId owner = moment.scene.judgeState.ownerOf(key.state->name, key.server);
  entry.color = look_->colorOf(key.writer);
  if (owner == WorkerId::nobody && !key.deadline) return entry;
  const QString origin = key.writer == WorkerId::nobody
                             ? tr("it was there before")
                             : tr("%1 wrote it").arg(qt(nameOf(key.writer)));
  entry.remark = tr("%1 · no TTL").arg(origin);
  if (const auto lease = key.state->ttl; lease && key.deadline) {
    const Instant left = *key.deadline - moment.scene.now;
    entry.remark = key.writer == WorkerId::nobody
                       ? tr("%1 left").arg(qt(timeText(left)))
                       : tr("%1 · %2 left").arg(origin, qt(timeText(left)));
    entry.leaseLeft = fractionalMillis(left) / std::max(1.0, fractionalMillis(*lease));
  }
  return entry;
}

RedisPanel::Entry RedisPanel::entryForMissing(const std::string& name, const Moment& moment) const {
  Entry entry{qt(printable(name)), tr("(no key)"), {}, look_->colors().faint};
  const KeyView* old = moment.before.keyOn(ServerId::lock, name);
  if (old == nullptr) return entry;
  entry.changed = true;
  const QString writer = qt(nameOf(old->writer));
  const bool wasLock = moment.before.judgeState.ownerOf(name, ServerId::lock) != WorkerId::nobody;
  const QString expiry = wasLock ? tr("%1's lock has expired").arg(writer) : tr("it has expired");
  entry.remark = moment.mover() == WorkerId::nobody
                     ? expiry
                     : tr("%1 deleted it").arg(qt(nameOf(moment.mover())));
  if (moment.run->moves[moment.position - 1].move.isServerFault())
    entry.remark = tr("it was lost with the fault");
  return entry;
}

void RedisPanel::markHoldLoss(const Moment& moment) {
  if (std::ranges::count(moment.violations(), InvariantId::noMisDelete, &Violation::invariant) == 0)
    return;
  // In the order of HoldLoss::How.
  const std::array remarks{tr("%1 deleted it; it was %2's"), tr("%1 overwrote it; it was %2's"),
                           tr("%1 shortened %2's TTL")};
  for (std::size_t index = moment.firstEvent; index < moment.endEvent; ++index) {
    const Event& event = moment.run->events[index];
    const auto* loss = event.find<HoldLoss>();
    if (loss == nullptr) continue;
    const bool byServer = moment.scene.conditions.layout.lockServers > 1;
    const QString name = qt(byServer ? serverText(loss->server) : printable(loss->key));
    const auto entry = std::ranges::find(entries_, name, &Entry::name);
    if (entry == entries_.end()) continue;
    entry->color = look_->colors().bad;
    entry->remark = remarks.at(static_cast<std::size_t>(loss->how))
                        .arg(qt(nameOf(event.worker)), qt(nameOf(loss->owner)));
  }
}

/// A line for each server, as there is no room for more.
void RedisPanel::addEachServer(const Moment& moment) {
  const Scene& scene = moment.scene;
  for (int number = 1; number <= scene.conditions.layout.lockServers; ++number) {
    const ServerId server = lockServer(number);
    const auto key = std::ranges::find(scene.keys, server, &KeyView::server);
    const bool down = scene.conditions[server].down;
    Entry entry{{}, down ? tr("(down)") : tr("(no key)"), {}, look_->colors().faint};
    if (!down && key != scene.keys.end()) {
      const Entry whole = entryFor(*key, moment);
      entry = {.value = whole.value, .color = whole.color, .changed = whole.changed};
    }
    entry.name = qt(serverText(server));
    entries_.push_back(entry);
  }
}

void RedisPanel::addBelief(const Scene& scene) {
  Names believers;
  for (const JudgeState::Holder& hold : scene.judgeState.inside)
    believers.push_back(nameOf(hold.worker));
  if (believers.empty()) return;
  const QString who = qt(listed(believers));
  const auto& inside = scene.judgeState.inside;
  const bool oneLock = std::ranges::count(inside, inside.front().lock, &JudgeState::Holder::lock) ==
                       std::ssize(inside);
  const QString several =
      oneLock ? tr("%1 believe they hold it") : tr("%1 are in critical sections");
  entries_.push_back(
      {.remark = (believers.size() == 1 ? tr("%1 believes it holds the lock") : several).arg(who)});
}

int RedisPanel::heightOf(const Entry& entry) const {
  return look_->px((entry.name.isEmpty() ? 0 : 18) + (entry.leaseLeft ? 8 : 0) +
                   (entry.remark.isEmpty() ? 0 : 17));
}

void RedisPanel::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  const Colors& colors = look_->colors();
  int top = 0;
  const auto nextLine = [&](int height) {
    return QRect(0, std::exchange(top, top + look_->px(height)), width(), look_->px(height));
  };
  const auto write = [&](const QRect& line, const QString& text, const QColor& color,
                         Qt::Alignment side, int room) {
    painter.setPen(color);
    painter.drawText(line, static_cast<int>(side | Qt::AlignVCenter),
                     painter.fontMetrics().elidedText(text, Qt::ElideRight, room));
  };
  for (const Entry& entry : entries_) {
    if (!entry.name.isEmpty()) {
      const QRect line = nextLine(18);
      if (entry.changed) painter.fillRect(line, look_->tint(entry.color));
      painter.setFont(look_->mono(12, entry.changed));
      const QString name = entry.changed ? "▸" + entry.name : entry.name;
      const int nameWidth =
          std::min(painter.fontMetrics().horizontalAdvance(name) + 2, width() * 2 / 3);
      write(line, name, colors.text, Qt::AlignLeft, nameWidth);
      painter.setFont(look_->mono(12, true));
      write(line, entry.value, entry.color, Qt::AlignRight, width() - nameWidth - look_->px(6));
    }
    if (entry.leaseLeft) {
      QRect bar = nextLine(8).adjusted(0, look_->px(2), 0, 0);
      painter.fillRect(bar, colors.line);
      bar.setWidth(qRound(bar.width() * *entry.leaseLeft));
      painter.fillRect(bar, entry.color);
    }
    painter.setFont(look_->font(12, entry.name.isEmpty()));
    if (!entry.remark.isEmpty())
      write(nextLine(17), entry.remark, entry.name.isEmpty() ? colors.text : colors.faint,
            Qt::AlignLeft, width());
  }
}

}  // namespace locklab::ui
