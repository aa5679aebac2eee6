#include <shared_mutex>

#include "live/live_worker.hpp"
#include "redis/signal_commands.hpp"

// The part of LiveWorker that is about signals: messages, blocking pops, and requests that come
// late.
namespace locklab {

bool LiveWorker::isBlocked(TaskId task) {
  const Request* request = worker_.request(task);
  return request != nullptr &&
         (request->kind == Request::Kind::receive || router_.listener().isPopping(task));
}

// Whether it blocks shows only in how long its answer takes, so every pop counts as blocked.
Delivery LiveWorker::pop(const Exchange& exchange) {
  if (holdsUpNextFor_ || router_.queuesOn(exchange.server)) return send(exchange);
  const std::shared_lock inside(shared_->servers.gate());
  journal_->publish(entries_, sentAt_ = now());
  sentOn_ = Channel::none;
  if (!router_.startPop(moving_, exchange)) return {Reply::silence()};
  return {.pending = Exchange::Pending::blocked};
}

void LiveWorker::collectSignals(bool all) {
  if (router_.listener().isIdle()) return;
  const std::shared_lock inside(shared_->servers.gate());
  router_.listener().collect(all);
}

/// Ends one task's wait, if a signal has come for any.
bool LiveWorker::receiveAny() {
  for (std::size_t index = worker_.taskCount(); index-- > 0;) {
    if (!isBlocked(taskAt(index))) continue;
    collectSignals(false);
    const bool programHasActed = program_ != nullptr && program_->live()->awaitAction({});
    if (!programHasActed && !router_.listener().hasSignalFor(taskAt(index))) continue;
    endWait(taskAt(index));
    return true;
  }
  return false;
}

void LiveWorker::timeOut(TaskId task) {
  const bool pops = router_.listener().isPopping(task);
  collectSignals(!pops);
  if (pops) {
    const std::shared_lock inside(shared_->servers.gate());
    router_.listener().stopPop(task);
  }
  endWait(task);
}

void LiveWorker::endWait(TaskId task) {
  shared_->standstill.leave(worker_.id());
  const bool popped = router_.listener().isPopping(task);
  const std::shared_ptr<Exchange> signal = router_.listener().take(task);
  if (popped) {
    record(worker_.eventIn(task, EventKind::signalled, std::make_shared<const Exchange>(*signal)));
    judgeReply(*worker_.request(task), signal->reply, shared_->servers.troubleOf(signal->server));
    signal->replyLost = std::exchange(losesNextReply_, false);
  }
  receive(worker_, task, signal, *this);
}

/// Until that time, or a signal. False if it was stopped, or if nothing can ever wake it.
bool LiveWorker::awaitSignal(Instant until) {
  constexpr Millis lookEvery{20};
  const auto tasks =
      std::views::iota(std::size_t{0}, worker_.taskCount()) | std::views::transform(taskAt);
  if (std::ranges::none_of(tasks, [&](TaskId task) { return isBlocked(task); }))
    return pauseUntil(until);
  if (program_ != nullptr) {
    // It may act at any moment. While it also waits for a server, the two are looked at in turn.
    const Millis turn = router_.listener().isIdle() ? lookEvery : Millis{1};
    journal_->publish(entries_, now());
    program_->live()->awaitAction(std::min<Instant>(until - now(), turn));
    return !stop_.stop_requested();
  }
  const auto waitsForEver = [&](TaskId task) {
    const Request* request = worker_.request(task);
    return request == nullptr || (isBlocked(task) && !request->longestWait());
  };
  if (heldUp_.empty() && std::ranges::all_of(tasks, waitsForEver)) {
    shared_->standstill.enter(worker_.id());
    leftWaiting_ = shared_->standstill.isReached(worker_.id(), [&] {
      collectSignals(true);
      return std::ranges::none_of(tasks, [&](TaskId task) {
        return isBlocked(task) && router_.listener().hasSignalFor(task);
      });
    });
    if (leftWaiting_) return false;
  }
  journal_->publish(entries_, now());
  router_.listener().awaitInput(std::min<Instant>(until - now(), lookEvery));
  return !stop_.stop_requested();
}

/// What means nothing without its connection is lost with that.
Delivery LiveWorker::holdUp(const Exchange& exchange, Millis time) {
  holdsUpNextFor_.reset();
  sentAt_ = now();
  sentOn_ = Channel::none;
  const bool arrives = standsAlone(exchange.command) && !router_.queuesOn(exchange.server);
  const std::shared_lock inside(shared_->servers.gate());
  router_.hangUp(exchange);
  if (!arrives) return {Reply::silence()};
  heldUp_.emplace(sentAt_ + time, worker_.eventIn(moving_, EventKind::ranLate,
                                                  std::make_shared<const Exchange>(exchange)));
  return {.reply = Reply::silence(), .pending = Exchange::Pending::heldUp};
}

// Over the worker's own connection, as the monitors know that.
void LiveWorker::deliverWhatIsDue() {
  while (!heldUp_.empty() && heldUp_.begin()->first <= now()) {
    Event ran = heldUp_.begin()->second;
    Exchange exchange = *ran.exchange();
    if (router_.queuesOn(exchange.server)) return;
    heldUp_.erase(heldUp_.begin());
    const std::shared_lock inside(shared_->servers.gate());
    journal_->publish(entries_, sentAt_ = now());
    Router::Hop hop = router_.send(exchange, lockInUse_);
    sentOn_ = hop.channel;
    exchange.reply = std::move(hop.reply);
    ran.payload = std::make_shared<const Exchange>(std::move(exchange));
    record(std::move(ran));
  }
}

}  // namespace locklab
