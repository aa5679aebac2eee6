#include "common/verdict_panel.hpp"

namespace locklab::ui {

VerdictPanel::VerdictPanel() {
  setProperty("role", "panel");
  counter_->setObjectName("counter");
  acknowledged_->setObjectName("acknowledged");
  acknowledged_->setAlignment(Qt::AlignLeft | Qt::AlignVCenter);
  QBoxLayout* lines =
      column({makeLabel("caption", tr("COUNTER")), row({counter_, {acknowledged_, 1}}, 6)}, 1);
  for (const Invariant& rule : invariants()) {
    QLabel* mark = marks_.at(indexOf(rule.id)) = makeLabel("strong");
    QLabel* title = titles_.at(indexOf(rule.id)) = makeLabel("");
    mark->setObjectName(qt(rule.name));
    title->setToolTip(qt(rule.name));
    lines->addLayout(row({mark, {title, 1}}, 6));
  }
  holding(this, lines, 10, gap);
}

void VerdictPanel::present(const Scene& scene, const std::optional<Statuses>& ended) {
  counter_->setText(qt(grouped(scene.ledger.counter)));
  setTone(counter_, scene.ledger.counter == scene.ledger.acknowledged ? Tone::plain : Tone::bad);
  acknowledged_->setText(tr("of %1 acknowledged").arg(qt(grouped(scene.ledger.acknowledged))));
  for (const Invariant& rule : invariants()) {
    const std::size_t index = indexOf(rule.id);
    const std::int64_t times = scene.breaches.at(index);
    const Status soFar = times > 0 ? Status::violated : Status::holds;
    showStatus(marks_.at(index), ended ? ended->at(index) : soFar);
    titles_.at(index)->setText(times > 1 ? tr("%1 (×%2)").arg(titleOf(rule.id), qt(grouped(times)))
                                         : titleOf(rule.id));
    setTone(titles_.at(index), times > 0 ? Tone::bad : Tone::plain);
  }
}

void showStatus(QLabel* mark, Status status) {
  constexpr std::array signs{"✓", "✗", "?"};
  constexpr std::array tones{Tone::good, Tone::bad, Tone::plain};
  mark->setText(signs.at(static_cast<std::size_t>(status)));
  mark->setAccessibleName(qt(nameOf(status)));
  setTone(mark, tones.at(static_cast<std::size_t>(status)));
}

Tone toneOf(Verdict verdict) {
  constexpr std::array tones{Tone::good, Tone::bad, Tone::plain};
  return tones.at(static_cast<std::size_t>(verdict));
}

QString titleOf(InvariantId id) {
  const std::array titles{VerdictPanel::tr("One worker at a time"),
                          VerdictPanel::tr("No mis-delete"), VerdictPanel::tr("No lost update"),
                          VerdictPanel::tr("No stuck lock")};
  return titles.at(indexOf(id));
}

QString failureOf(InvariantId id) {
  const std::array failures{VerdictPanel::tr("two inside"), VerdictPanel::tr("mis-delete"),
                            VerdictPanel::tr("lost update"), VerdictPanel::tr("stuck lock")};
  return failures.at(indexOf(id));
}

}  // namespace locklab::ui
