#include "common/command_log.hpp"

#include <algorithm>

#include "common/widgets.hpp"
#include "story/wording.hpp"

namespace locklab::ui {

CommandLog::CommandLog(const Look& look) : look_(&look), table_(new TextTable("log", look)) {
  filter_->setObjectName("logFilter");
  filter_->setClearButtonEnabled(true);
  holding(this, column({filter_, {table_, 1}}, 4));
  connect(filter_, &QLineEdit::textChanged, this, &CommandLog::rebuild);
  connect(table_, &TextTable::rowChosen, this,
          [this](int row) { emit eventChosen(rows_.at(row)); });
}

void CommandLog::follow(const std::shared_ptr<const Run>& run, std::size_t eventCount) {
  const bool covered = run == run_ && eventCount >= first_ && eventCount <= end_;
  run_ = run;
  cursor_ = eventCount;
  if (covered) {
    markCursor();
  } else {
    rebuild();
  }
}

void CommandLog::showEvent(QShowEvent* /*event*/) {
  rebuild();
}

void CommandLog::rebuild() {
  // A filter over a million events would freeze the window, so a long run is read near the cursor.
  constexpr std::size_t reach = 3000;
  const std::size_t size = run_ && isVisible() ? run_->events.size() : 0;
  first_ = cursor_ - std::min(cursor_, reach);
  end_ = std::min(size, cursor_ + reach);
  filter_->setPlaceholderText(first_ > 0 || end_ < size
                                  ? tr("Filter the commands near the cursor")
                                  : tr("Filter: a worker, a command, a reply"));
  const std::string wanted = lowered(trimmed(filter_->text().toStdString()));
  const auto named = workerNamed(wanted);
  const bool byWorker = named && run_ && indexOf(*named) < run_->settings.workers;
  rows_.clear();
  for (std::size_t index = first_; index < end_; ++index) {
    const Event& event = run_->events[index];
    const std::string text = describe(event);
    if (text.empty() || event.kind == EventKind::arrived) continue;
    if (byWorker ? event.worker == named : lowered(text).find(wanted) != std::string::npos)
      rows_.push_back(index);
  }
  const bool stepped = run_ && run_->mode == Mode::step;
  table_->fill({stepped ? tr("Step") : tr("Time"), tr("Who"), tr("What")}, {stepped ? 42 : 96, 38},
               static_cast<int>(rows_.size()),
               [this](int row, int column) { return cellAt(row, column); });
  markCursor();
}

void CommandLog::markCursor() {
  table_->mark(static_cast<int>(std::ranges::lower_bound(rows_, cursor_) - rows_.begin()) - 1);
  table_->viewport()->update();
}

TableCell CommandLog::cellAt(int row, int column) const {
  const std::size_t index = rows_.at(row);
  const Event& event = run_->events[index];
  if (column == 0)
    return {event.step > 0 ? QString::number(event.step) : qt(timeText(event.at)),
            look_->colors().faint};
  if (column == 1) return {qt(nameOf(event.worker)), look_->colorOf(event.worker)};
  // A violation is at the effect of a command, which has no line of its own.
  std::size_t end = index + 1;
  while (end < run_->events.size() && describe(run_->events[end]).empty()) ++end;
  const bool breaks =
      std::ranges::any_of(run_->violationsIn(index, end), [&](const Violation& violation) {
        return run_->events[violation.event].worker == event.worker;
      });
  TableCell cell{(breaks ? "✗ " : "") + qt(describe(event))};
  if (breaks) cell.color = look_->colors().bad;
  if (!breaks && index >= cursor_) cell.color = look_->colors().faint;
  if (event.kind == EventKind::command)
    cell.tip = qt(shortened(describeInFull(*event.exchange()), 2000));
  return cell;
}

}  // namespace locklab::ui
