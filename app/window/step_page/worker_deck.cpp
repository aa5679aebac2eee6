#include "step_page/worker_deck.hpp"

#include "code/lock.hpp"
#include "code/workload.hpp"
#include "step_page/marked_code.hpp"
#include "step_page/program_lines.hpp"
#include "story/wording.hpp"

namespace locklab::ui {
namespace {

bool runsProgram(const Settings& settings) {
  return settings.lock->program && settings.workload->version.usesLock;
}

}  // namespace

WorkerDeck::WorkerDeck(const Look& look)
    : look_(&look),
      list_(new TextTable("workers", look)),
      listPanel_(panelOf(column({list_}))),
      sharedCode_(new CodeView(look, CodeView::Kind::shared)),
      sharedPanel_(holding(makePanel(), column({sharedCode_}), 6, 4)) {
  QBoxLayout* all = row({{listPanel_, 5}});
  for (WorkerCard*& card : cards_) {
    card = new WorkerCard(look);
    card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    all->addWidget(card, 3);
    connect(card, &WorkerCard::moveChosen, this, &WorkerDeck::moveChosen);
    connect(card, &WorkerCard::lockEditRequested, this, &WorkerDeck::lockEditRequested);
  }
  // It also keeps the cards from standing over the code's columns, as if each had one.
  legend_->setWholeText(tr("Letters mark where each is"));
  all->addWidget(legend_, 3);
  legend_->hide();
  holding(this, column({all, {sharedPanel_, 1}}, 4));
  sharedPanel_->hide();
  listPanel_->hide();
  connect(list_, &TextTable::rowChosen, this, [this](int row) {
    chosen_ = workerAt(row);
    presentCards();
  });
}

void WorkerDeck::present(const std::shared_ptr<const Moment>& moment, Objector objection,
                         bool withButtons) {
  const Settings& settings = moment->run->settings;
  const bool anotherRun = !moment_ || moment_->run != moment->run;
  moment_ = moment;
  objection_ = std::move(objection);
  if (anotherRun) {
    listings_.clear();
    list_->fill({tr("Who"), tr("State"), tr("Last command")}, {38, 256}, settings.workers,
                [this](int row, int column) { return cellAt(row, column); });
  }
  if (moment->mover() != WorkerId::nobody) chosen_ = moment->mover();
  if (indexOf(chosen_) >= settings.workers) chosen_ = workerAt(0);
  listPanel_->setVisible(settings.workers > mostCards && !look_->isTight());
  sharedPanel_->setVisible(look_->isTight());
  legend_->setVisible(look_->isTight() && !withButtons);
  for (WorkerCard* card : cards_) card->showParts(!look_->isTight(), withButtons);
  if (look_->isTight()) presentSharedCode();
  list_->refresh(settings.workers);
  list_->mark(indexOf(chosen_));
  presentCards();
}

void WorkerDeck::presentCards() {
  if (!moment_) return;
  const int workers = moment_->run->settings.workers;
  const bool folded = workers > mostCards;
  for (int index = 0; index < mostCards; ++index) {
    const bool shown = index < (folded ? 1 : workers);
    cards_.at(index)->setVisible(shown);
    if (!shown) continue;
    const WorkerId worker = folded ? chosen_ : workerAt(index);
    cards_.at(index)->present(worker, *moment_, codeOf(worker), objection_);
    // All workers have the one lock, so one card has the button.
    const bool isLast = folded || index + 1 == workers;
    cards_.at(index)->offerEdit(offersEdit_ && isLast && !look_->isTight() &&
                                moment_->run->settings.workload->version.usesLock);
  }
}

MarkedCode WorkerDeck::codeOf(WorkerId worker) {
  if (runsProgram(moment_->run->settings))
    return programLines(std::array{worker}, *moment_, *look_);
  MarkedCode marked;
  marked.add(listingOf(worker), std::array{worker}, *moment_, *look_);
  return marked;
}

const Listing& WorkerDeck::listingOf(WorkerId worker) {
  const Settings& settings = moment_->run->settings;
  const std::pair key(settings.workload->roleOf(settings, worker), look_->language());
  if (!listings_.contains(key))
    listings_.emplace(key, Listing::ofWorker(settings, worker, look_->language()));
  return listings_.at(key);
}

void WorkerDeck::presentSharedCode() {
  if (const Settings& settings = moment_->run->settings; runsProgram(settings)) {
    std::vector<WorkerId> all;
    std::ranges::copy(firstWorkers(settings.workers), std::back_inserter(all));
    MarkedCode code = programLines(all, *moment_, *look_);
    sharedCode_->setLines(std::move(code.lines), code.focus);
    return;
  }
  std::vector<std::pair<const Listing*, std::vector<WorkerId>>> groups;
  for (const WorkerId worker : firstWorkers(moment_->run->settings.workers)) {
    const Listing& listing = listingOf(worker);
    auto group = std::ranges::find_if(groups, [&](const auto& each) {
      return std::ranges::equal(each.first->lines(), listing.lines(), {}, &Listing::Line::text,
                                &Listing::Line::text);
    });
    if (group == groups.end()) group = groups.insert(group, {&listing, {}});
    group->second.push_back(worker);
  }
  MarkedCode marked;
  for (const auto& [listing, workers] : groups) {
    Names names;
    for (const WorkerId worker : workers) names.push_back(nameOf(worker));
    if (groups.size() > 1)
      marked.lines.push_back({tr("// The code of %1").arg(qt(shortened(listed(names), 40))), true});
    marked.add(*listing, workers, *moment_, *look_);
  }
  sharedCode_->setLines(std::move(marked.lines), marked.focus);
}

TableCell WorkerDeck::cellAt(int row, int column) const {
  const WorkerId worker = workerAt(row);
  if (row >= std::ssize(moment_->scene.workers)) return {};
  if (column == 0) return {qt(nameOf(worker)), look_->colorOf(worker)};
  const StateWords words = stateOf(worker, moment_->scene);
  if (column == 1) return {qt(words.state + " · " + words.why)};
  const auto& last = moment_->scene[worker].last;
  return last ? TableCell{qt(describeInBrief(*last))} : TableCell{};
}

}  // namespace locklab::ui
