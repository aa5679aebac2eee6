#include "check_page/findings.hpp"

#include "base/sentences.hpp"
#include "common/verdict_panel.hpp"

namespace locklab::ui {

Findings::Findings(Workspace& workspace) {
  QBoxLayout* all = column({}, 4);
  for (const Invariant& rule : invariants()) {
    Card& card = cards_.at(indexOf(rule.id));
    card = {makePanel(), makeLabel("headline"), makeLabel("strong"), makeParagraph(""),
            makeButton("open", tr("Open in Step"), "small")};
    card.panel->setObjectName(qt(rule.name));
    card.text->setObjectName("finding");
    QBoxLayout* title =
        row({card.mark, card.title, makeLabel("faint", qt(rule.name)), {}, card.open});
    keepRoomWhenHidden(card.open);
    all->addWidget(holding(card.panel, column({title, {card.text, 1}}, 0), 12, 4), 1);
    connect(card.open, &QPushButton::clicked, this, [this, &workspace, id = rule.id] {
      openCounterexample(workspace, result_->counterexamples.at(indexOf(id)));
    });
  }
  holding(this, all);
  ask(defaultSettings());
}

void Findings::present(std::shared_ptr<const CheckResult> result) {
  result_ = std::move(result);
  showCards(result_->statuses);
}

void Findings::ask(const Settings& settings) {
  result_.reset();
  showCards(allUnknown(settings));
}

void Findings::showCards(const Statuses& statuses) {
  for (const Invariant& rule : invariants()) {
    const Card& card = cards_.at(indexOf(rule.id));
    const Status status = statuses.at(indexOf(rule.id));
    card.panel->setVisible(status != Status::unjudged);
    if (status == Status::unjudged) continue;
    showStatus(card.mark, status);
    card.title->setText(labelOf(rule, status));
    card.text->setText(textFor(rule.id));
    card.open->setVisible(status == Status::violated);
  }
}

QString Findings::textFor(InvariantId id) const {
  if (!result_) return qt(translation(invariant(id).question));
  if (const Run* run = result_->counterexamples.at(indexOf(id)).get()) {
    return tr("Broken in %1 steps, confirmed on fresh servers. %2")
        .arg(run->moves.size())
        .arg(qt(explain(run->events, *run->firstViolationOf(id)).sentence));
  }
  if (result_->statuses.at(indexOf(id)) == Status::unknown)
    return tr("Unknown: no way to break it was found, but not every way was tried.");
  return tr("Holds in all %1 states within the bounds above.")
      .arg(qt(grouped(static_cast<std::int64_t>(result_->states))));
}

QString headlineOf(const CheckResult& result) {
  const QString lock = qt(codeNameOf(result.settings));
  const std::array headlines{Findings::tr("%1 holds within these bounds.").arg(lock),
                             Findings::tr("%1 can break.").arg(lock),
                             Findings::tr("Inconclusive.")};
  return headlines.at(static_cast<std::size_t>(result.verdict()));
}

QString detailOf(const CheckResult& result) {
  return qt(joinedSentences({joinedSentences(result.notes),
                             translatedIn("a clause as a sentence", "{}.", result.bounds()),
                             result.effort()}));
}

void openCounterexample(Workspace& workspace, const std::shared_ptr<const Run>& run) {
  const QString broken = qt(listed(namesOf(violatedIn(run->statuses()))));
  emit workspace.runRequested(
      run, Findings::tr("How %1 breaks %2").arg(qt(codeNameOf(run->settings)), broken));
}

}  // namespace locklab::ui
