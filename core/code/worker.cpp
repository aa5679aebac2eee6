#include "code/worker.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/ensure.hpp"
#include "base/language.hpp"

namespace locklab {

std::string fingerprint(const Reply& reply) {
  std::string text =
      fmt::format("{}{}:{}[", static_cast<int>(reply.kind), reply.text.size(), reply.text);
  for (const Reply& item : reply.items) text += fingerprint(item);
  return text + "]";
}

Worker::Answer Worker::ask(Request request) {
  request.phase = running().request.phase;
  running().request = std::move(request);
  return {this};
}

Worker::Answer Worker::send(ServerId server, Site site, Command command, std::string label) {
  return ask({Request::Kind::command, site, {server, std::move(command), std::move(label)}});
}

Worker::Answer Worker::sleep(Millis duration, Here here) {
  if (duration.count() == 0) return {this, true};
  return ask({.kind = Request::Kind::sleep, .site = siteOf(here), .duration = duration});
}

std::string Worker::keyNamed(std::string_view name) const {
  return identity_.keyPrefix + std::string(name);
}

std::string Worker::nextToken() {
  return ++acquisitions_ == 1 ? identity_.token : identity_.token + std::to_string(acquisitions_);
}

void Worker::mark(EventKind kind, Payload payload) {
  const Request& last = running().request;
  marks_.push_back(
      {kind, std::move(payload), identity_.id, last.phase, running_, 0, {}, last.site});
}

void Worker::start(Task<> program, Millis startOfRun) {
  startOfRun_ = startOfRun;
  tasks_.front().waiting = program.handle();
  tasks_.front().task = std::move(program);
  run(TaskId::main);
}

const Request* Worker::request(TaskId task) const {
  const bool runs = indexOf(task) < tasks_.size() && tasks_[indexOf(task)].runs();
  return runs ? &tasks_[indexOf(task)].request : nullptr;
}

void Worker::resume(TaskId task, Input input) {
  const Request* pending = request(task);
  ensure(pending != nullptr, "a task that is resumed has a pending request");
  if (pending->kind == Request::Kind::readClock && pending->phase != Phase::work &&
      pending->phase != Phase::idle)
    input.reply = Reply::ofNumber(input.reply.number() - identity_.clockLag.count());
  // The end of a retry pause tells the code nothing, so it is again where it was at the start.
  const bool isNews =
      pending->kind != Request::Kind::retryPause || input.kind != Input::Kind::reply;
  if (options_.keepsHistory && isNews) {
    tasks_[indexOf(task)].history +=
        input.kind == Input::Kind::reply ? fingerprint(input.reply) : "!";
  }
  input_ = std::move(input);
  run(task);
  const Request* ofMain = request(TaskId::main);
  if (ofMain != nullptr && ofMain->kind == Request::Kind::join && !hasBackgroundTask())
    resume(TaskId::main, {});
}

Reply Worker::takeAnswer() {
  Input input = std::exchange(input_, {});
  if (input.kind == Input::Kind::workError) throw WorkError{};
  if (input.kind == Input::Kind::giveUp) throw GiveUp{};
  return std::move(input.reply);
}

void Worker::run(TaskId task) {
  const TaskId caller = std::exchange(running_, task);
  running().waiting.resume();
  const bool over = !running().runs();
  if (over) running().task.await_resume();
  if (!over) markWaiting();
  if (over && task == TaskId::main) mark(EventKind::finished);
  running_ = caller;
  if (over && task != TaskId::main) endTask(task);
}

void Worker::markWaiting() {
  const Request& request = running().request;
  if (request.sleeps() && running_ != TaskId::main) {
    running().history.clear();
    mark(EventKind::taskSlept, request.duration);
  } else if (request.sleeps()) {
    mark(EventKind::slept, request.duration);
  } else if (request.kind == Request::Kind::receive) {
    const auto limit = request.longestWait();
    mark(EventKind::blocked, limit ? Payload(*limit) : Payload());
  } else if (request.kind == Request::Kind::lockMutex) {
    mark(EventKind::awaitsMutex, Host{identity_.host});
  } else if (request.kind == Request::Kind::join) {
    mark(EventKind::lingers);
  } else if (options_.marksPoised && request.kind == Request::Kind::command) {
    mark(EventKind::poised, std::make_shared<const Exchange>(request.exchange));
  } else if (options_.marksPoised && request.kind == Request::Kind::unlockMutex) {
    mark(EventKind::poised);
  }
}

void Worker::startTask(Task<> task, std::string key, std::string token) {
  // One for the same key has lost its lock, or this one could not have been won.
  auto slot = std::find_if(tasks_.begin() + 1, tasks_.end(),
                           [&](const TaskSlot& each) { return each.key == key; });
  if (slot == tasks_.end())
    slot = std::find_if_not(tasks_.begin() + 1, tasks_.end(), std::mem_fn(&TaskSlot::runs));
  if (slot == tasks_.end()) slot = tasks_.emplace(slot);
  if (tasks_.size() > UINT8_MAX)
    throw LabError(translated("a worker has left too many tasks running"));
  const std::coroutine_handle<> start = task.handle();
  *slot = {std::move(task), {.phase = Phase::renew}, start, {}, std::move(key), std::move(token)};
  run(taskAt(slot - tasks_.begin()));
}

void Worker::stopTask(std::string_view key, std::string_view token) {
  for (std::size_t index = 1; index < tasks_.size(); ++index) {
    if (tasks_[index].key == key && tasks_[index].token == token) endTask(taskAt(index));
  }
}

void Worker::endTask(TaskId task) {
  tasks_[indexOf(task)] = {};
  while (hasBackgroundTask() && !tasks_.back().runs()) tasks_.pop_back();
  marks_.push_back({EventKind::taskEnded, {}, identity_.id, Phase::renew, task});
}

std::string Worker::wholeHistory() const {
  std::string text = lockClient ? lockClient->memory() : "";
  for (const TaskSlot& slot : tasks_) {
    text += fmt::format("<{} {} {} {}>", slot.key, slot.token, slot.request.sleeps(), slot.history);
  }
  return text;
}

}  // namespace locklab
