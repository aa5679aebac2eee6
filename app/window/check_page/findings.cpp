#include "check_page/findings.hpp"

#include "common/verdict_panel.hpp"

namespace locklab::ui {
namespace {

QString meaningOf(InvariantId id) {
  const std::array meanings{
      Findings::tr("Can two living workers be inside at once?"),
      Findings::tr("Can a worker remove a lock that another worker wrote?"),
      Findings::tr("Can the counter fall short of the writes that were acknowledged?"),
      Findings::tr("Can a worker end and leave its lock behind for ever?")};
  return meanings.at(indexOf(id));
}

}  // namespace

Findings::Findings(Desk& desk) {
  QBoxLayout* all = column({});
  for (const Invariant& rule : invariants()) {
    Card& card = cards_.at(indexOf(rule.id));
    card = {makePanel(), makeLabel("headline"), makeParagraph(""),
            makeButton("open", tr("Open in Step"))};
    card.panel->setObjectName(qt(rule.name));
    card.text->setObjectName("finding");
    QBoxLayout* title = row({card.mark,
                             makeLabel("strong", titleOf(rule.id)),
                             makeLabel("faint", qt(rule.name)),
                             {},
                             card.open});
    keepRoomWhenHidden(card.open);
    all->addWidget(holding(card.panel, column({title, {card.text, 1}}, 2), 12, gap), 1);
    connect(card.open, &QPushButton::clicked, this, [this, &desk, id = rule.id] {
      openCounterexample(desk, result_->counterexamples.at(indexOf(id)));
    });
  }
  holding(this, all);
  present(nullptr);
}

void Findings::present(std::shared_ptr<const CheckResult> result) {
  result_ = std::move(result);
  for (const Invariant& rule : invariants()) {
    const Card& card = cards_.at(indexOf(rule.id));
    const Status status = result_ ? result_->statuses.at(indexOf(rule.id)) : Status::unknown;
    showStatus(card.mark, status);
    card.text->setText(textFor(rule.id));
    card.open->setVisible(status == Status::violated);
  }
}

QString Findings::textFor(InvariantId id) const {
  if (!result_) return meaningOf(id);
  if (const Run* run = result_->counterexamples.at(indexOf(id)).get()) {
    return tr("Broken in %1 steps, confirmed on fresh servers. %2")
        .arg(run->moves.size())
        .arg(qt(explain(run->events, *run->firstViolationOf(id)).sentence));
  }
  if (result_->statuses.at(indexOf(id)) == Status::unknown)
    return tr("Unknown: no way to break it was found, but not every way was tried.");
  return tr("Holds in all %1 states within these bounds: %2.")
      .arg(qt(grouped(static_cast<std::int64_t>(result_->states))), qt(result_->bounds()));
}

QString headlineOf(const CheckResult& result) {
  const QString lock = qt(result.settings.lock->name);
  const std::array headlines{Findings::tr("%1 holds within these bounds.").arg(lock),
                             Findings::tr("%1 can break.").arg(lock),
                             Findings::tr("Inconclusive.")};
  return headlines.at(static_cast<std::size_t>(result.verdict()));
}

QString detailOf(const CheckResult& result) {
  return qt(joined(result.notes, " ") + " " + result.bounds() + ". " + result.effort()).trimmed();
}

void openCounterexample(Desk& desk, const std::shared_ptr<const Run>& run) {
  const QString broken = qt(listed(namesOf(violatedIn(run->statuses()))));
  emit desk.runRequested(
      run, Findings::tr("How %1 breaks %2").arg(qt(run->settings.lock->name), broken));
}

}  // namespace locklab::ui
