#include "common/verdict_panel.hpp"

#include "story/wording.hpp"

#include "code/workload.hpp"

namespace locklab::ui {

VerdictPanel::VerdictPanel(const Look& look) : look_(&look) {
  setProperty("role", "panel");
  figure_->setObjectName("counter");
  beside_->setObjectName("acknowledged");
  beside_->setAlignment(Qt::AlignLeft | Qt::AlignVCenter);
  QBoxLayout* lines = column({caption_, row({figure_, {beside_, 1}}, 6)}, 1);
  for (const Invariant& rule : invariants()) {
    QLabel* mark = marks_.at(indexOf(rule.id)) = makeLabel("strong");
    QLabel* title = titles_.at(indexOf(rule.id)) = makeLabel("");
    mark->setObjectName(qt(rule.name));
    title->setToolTip(qt(rule.name));
    lines->addLayout(row({mark, {title, 1}}, 6));
  }
  holding(this, lines, 10, gap);
}

void VerdictPanel::present(const Settings& settings, const Scene& scene,
                           const std::optional<Statuses>& ended, const Reading& peak) {
  const Workload& workload = *settings.workload;
  const Reading last = workload.read(settings, scene.factCounts);
  const bool fell = ended && workload.family.gauge.wrongSign == ">" && peak.value > last.value;
  const Reading reading = fell ? peak : last;
  const QString title = qt(translation(workload.family.gauge.title));
  caption_->setText((fell ? tr("Peak %1").arg(title) : title).toUpper());
  figure_->setText(qt(grouped(reading.value)));
  setTone(figure_, reading.wrong ? Tone::bad : Tone::plain);
  beside_->setText(qt(workload.remarkOn(settings, scene.factCounts)));
  const InvariantSet judged = judgedIn(settings);
  for (const Invariant& rule : invariants()) {
    const std::size_t index = indexOf(rule.id);
    const std::int64_t times = scene.breaches.at(index);
    const Status soFar = times > 0 ? Status::violated : Status::holds;
    const Status status = ended ? ended->at(index) : soFar;
    const bool shown = judged[index] && (status == Status::violated || !look_->isTight());
    marks_.at(index)->setVisible(shown);
    titles_.at(index)->setVisible(shown);
    if (!shown) continue;
    showStatus(marks_.at(index), status);
    const QString label = labelOf(rule, status);
    titles_.at(index)->setText(times > 1 ? tr("%1 (×%2)").arg(label, qt(grouped(times))) : label);
    setTone(titles_.at(index), times > 0 ? Tone::bad : Tone::plain);
  }
}

void showStatus(QLabel* mark, Status status) {
  constexpr std::array signs{"✓", "✗", "?"};
  constexpr std::array tones{Tone::good, Tone::bad, Tone::plain};
  mark->setText(signs.at(static_cast<std::size_t>(status)));
  mark->setAccessibleName(qt(statusText(status)));
  setTone(mark, tones.at(static_cast<std::size_t>(status)));
}

QString labelOf(const Invariant& rule, Status status) {
  if (status != Status::violated) return qt(translation(rule.title));
  const QString failure = qt(translation(rule.failure));
  return failure.left(1).toUpper() + failure.mid(1);
}

Tone toneOf(Verdict verdict) {
  constexpr std::array tones{Tone::good, Tone::bad, Tone::plain};
  return tones.at(static_cast<std::size_t>(verdict));
}

}  // namespace locklab::ui
