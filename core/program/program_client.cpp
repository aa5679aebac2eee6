#include "program/program_client.hpp"

#include <fmt/format.h>
#include <algorithm>

#include "base/language.hpp"
#include "code/workload.hpp"
#include "program/outside_program.hpp"
#include "program/scripts.hpp"
#include "redis/command_traits.hpp"
#include "redis/signal_commands.hpp"

namespace locklab {
namespace {

using Kind = ProgramInput::Kind;

constexpr std::string_view taskName = "program";

/// A pop that is sent again waits only for what is left of its timeout.
Command withTimeSpent(const Command& pop, Millis spent) {
  const Millis timeout = popTimeoutOf(pop);
  if (spent == Millis{} || timeout == Millis::max()) return pop;
  const auto views = pop.words();
  Names words(views.begin(), views.end());
  (isAmong(words[0], {"BLMPOP", "BZMPOP"}) ? words.at(1) : words.back()) =
      fmt::format("{}", fractionalMillis(std::max(timeout - spent, Millis{1})) / 1000);
  return Command::fromWords(words);
}

void appendTexts(const Reply& reply, std::string& texts) {
  if (reply.kind == Reply::Kind::string) texts += reply.text + " ";
  for (const Reply& item : reply.items) appendTexts(item, texts);
}

}  // namespace

void ProgramClient::startLive(bool outlastsRelease) {
  outlastsRelease_ = outlastsRelease;
  startLiveProcess(programSettingsOf(me_->settings()));
}

void ProgramClient::startLiveProcess(ProgramSettings given) {
  OutsideProgram& program = *me_->settings().lock->program;
  auto process = std::make_unique<LiveProcess>(program.plan(), given, program.server());
  live_ = process.get();
  dialogue_ = std::move(process);
}

std::string ProgramClient::memory() const {
  if (!dialogue_) return {};
  std::string text = fmt::format("{} {} {} {} {}", dialogue_->memory(), arrival_.count(),
                                 now_.count(), answer_.value_or("-"), heard_);
  for (const Queue* queue : {&main_, &background_}) {
    text += '|';
    for (const Queued& each : *queue) {
      text += fmt::format("{}.{} ", static_cast<std::uint32_t>(each.sent.id),
                          static_cast<int>(each.phase));
    }
  }
  return text;
}

// In a solo run the clock stands still, but the program's timers must run out.
Task<> ProgramClient::readClock() {
  Request request{Request::Kind::readClock};
  const Reply unixTime = co_await me_->ask(std::move(request));
  if (!hasAsked_) arrival_ = Millis{unixTime.number()};
  now_ = std::max(now_, Millis{unixTime.number()} - arrival_);
}

void ProgramClient::open(std::int64_t attempts) {
  const Settings& settings = me_->settings();
  ProgramSettings given = programSettingsOf(settings);
  if (attempts == 1 && attemptsOf(settings) > 1) given.wait = {};
  if (live_ != nullptr) {
    if (given.wait != settings.wait) startLiveProcess(given);
    return;
  }
  OutsideProgram& program = *settings.lock->program;
  dialogue_ =
      (isSolo() ? program.memoryLike(given) : program.memoryFor(given)).open({arrival_, isSolo()});
}

void ProgramClient::give(ProgramInput input, Queue& queue, Phase phase) {
  const auto isOverdue = [&](const Queued& each) {
    return each.sentAt < now_ && !isBlockingPop(each.sent.command);
  };
  input.at = now_;
  input.afterStall = input.afterStall || (timer_ && now_ > *timer_) ||
                     std::ranges::any_of(main_, isOverdue) ||
                     std::ranges::any_of(background_, isOverdue);
  if (input.kind != Kind::line && live_ == nullptr) {
    input.content = tokens_.withPlaceholders(std::move(input.content));
    appendTexts(input.content, heard_);
  }
  timer_.reset();
  ProgramOutput output = dialogue_->give(input);
  for (const std::string& line : output.log)
    me_->mark(EventKind::logged, LogLine{printable(tokens_.named(line))});
  for (SentCommand& sent : output.commands) enqueue(std::move(sent), queue, phase);
  // Any other command is on its way already, and runs although nobody waits for the reply.
  std::erase_if(queue, [&](const Queued& each) {
    return isBlockingPop(each.sent.command) &&
           std::ranges::count(output.abandoned, each.sent.id) > 0;
  });
  if (!output.answers.empty()) answer_ = output.answers.back();
  subscribes_ = output.subscribes;
}

void ProgramClient::enqueue(SentCommand sent, Queue& queue, Phase phase) {
  const auto comesAfter = [&](const Queue& other) {
    return std::ranges::any_of(other,
                               [&](const Queued& each) { return each.sent.id == sent.follows; });
  };
  sent.command = tokens_.named(sent.command);
  // Both tasks use one connection to the real server, so nothing may get into a transaction.
  usesTransactions_ = usesTransactions_ || isAmong(sent.command.verb(), {"MULTI", "WATCH"});
  if (&queue == &main_ && (usesTransactions_ || comesAfter(background_))) takeOverBackground();
  const bool joinsMain = comesAfter(main_) || (usesTransactions_ && !main_.empty());
  (joinsMain ? main_ : queue).push_back({std::move(sent), phase, now_});
}

Millis ProgramClient::horizon() const {
  const Settings& settings = me_->settings();
  // A library may keep to a lease of its own, so the lab also looks past the work.
  const Millis work = isAsking_ ? Millis{} : settings.work * incrementsOf(settings);
  return horizonOf(programSettingsOf(settings), isAsking_) + work;
}

std::optional<Millis> ProgramClient::nextTimer() {
  const std::optional<Millis> timer = dialogue_->nextTimer(horizon());
  timer_ = timer.value_or(now_ + horizon());
  return timer;
}

Task<> ProgramClient::sendNext(Queue& queue, Phase phase) {
  // A pop that blocks holds up only those behind it on its connection.
  const auto free = std::ranges::find_if(queue, [&](const Queued& each) {
    return !isBlockingPop(each.sent.command) && std::ranges::none_of(queue, [&](auto& other) {
      return other.sent.id == each.sent.follows;
    });
  });
  const Queued next = free != queue.end() ? *free : queue.front();
  const bool blocks = isBlockingPop(next.sent.command);
  const std::optional<Millis> timer = blocks ? nextTimer() : std::nullopt;
  Request request{
      .exchange = {next.sent.server, next.sent.command, scriptNameOf(next.sent.command)},
      .duration = timer.value_or(now_) - now_,
      .errors = Request::Errors::areRepliesUnlessMalformed};
  request.exchange.oneOfSeveral = me_->settings().lock->traits.servers > 1;
  if (blocks) request.exchange.command = withTimeSpent(next.sent.command, now_ - next.sentAt);
  me_->setPhase(next.phase);
  Reply reply = co_await me_->ask(std::move(request));
  me_->setPhase(phase);
  co_await readClock();
  const bool hasMovedOn = live_ != nullptr ? live_->awaitAction({}) : timer && now_ >= *timer;
  if (blocks && hasMovedOn && reply.kind == Reply::Kind::silence) {
    give({}, queue, next.phase);
    co_return;
  }
  std::erase_if(queue, [&](const Queued& each) { return each.sent.id == next.sent.id; });
  give({Kind::reply, std::move(reply), next.sent.id, {}, !blocks && next.sentAt < now_}, queue,
       &queue == &main_ && next.phase != Phase::renew ? phase : next.phase);
}

/// For the program's next timer, or for a message.
Task<> ProgramClient::wait(Queue& queue, Phase phase) {
  const std::optional<Millis> timer = nextTimer();
  const bool receives = live_ != nullptr || (subscribes_ && isAsking_);
  if (!timer && !receives) throw LabError(translated("the program has stopped answering"));
  Request request{.kind = receives ? Request::Kind::receive : Request::Kind::sleep,
                  .duration = timer ? *timer - now_ : Millis::max()};
  Reply message = co_await me_->ask(std::move(request));
  if (isSolo()) now_ = timer.value_or(now_);
  co_await readClock();
  const Kind kind = message.kind == Reply::Kind::array ? Kind::message : Kind::time;
  give({kind, kind == Kind::message ? std::move(message) : Reply()}, queue, phase);
}

bool ProgramClient::mayActByItself() {
  return live_ != nullptr ? holds_ > 0 || outlastsRelease_ : nextTimer().has_value();
}

Task<> ProgramClient::runInBackground() {
  for (;;) {
    if (!background_.empty()) {
      co_await sendNext(background_, Phase::renew);
    } else if (!isAsking_ && mayActByItself()) {
      co_await wait(background_, Phase::renew);
    } else {
      break;
    }
  }
  backgroundRuns_ = false;
}

void ProgramClient::takeOverBackground() {
  if (std::exchange(backgroundRuns_, false)) me_->stopTask(taskName, taskName);
  main_.insert(main_.begin(), background_.begin(), background_.end());
  background_.clear();
}

void ProgramClient::handOverToBackground() {
  background_.insert(background_.end(), main_.begin(), main_.end());
  main_.clear();
  if (backgroundRuns_ || (background_.empty() && (isSolo() || !mayActByItself()))) return;
  backgroundRuns_ = true;
  me_->startTask(runInBackground(), std::string(taskName), std::string(taskName));
}

Task<std::string> ProgramClient::ask(std::string line, Phase phase, std::int64_t attempts) {
  co_await readClock();
  if (!std::exchange(hasAsked_, true)) open(attempts);
  isAsking_ = true;
  if (background_.empty() || isSolo()) takeOverBackground();
  give({Kind::line, {Reply::Kind::string, std::move(line)}}, main_, phase);
  while (!answer_) {
    if (main_.empty()) takeOverBackground();
    const bool waitsForOthers =
        subscribes_ || (!main_.empty() && isBlockingPop(main_.front().sent.command));
    if (isSolo() && (waitsForOthers || (main_.empty() && --attempts <= 0))) co_return "failed";
    Task<> next = main_.empty() ? wait(main_, phase) : sendNext(main_, phase);
    co_await next;
  }
  // A solo run has no background, and the lab will look at what it has left on the servers.
  while (isSolo() && !main_.empty() && !isBlockingPop(main_.front().sent.command) &&
         !changesSubscription(main_.front().sent.command))
    co_await sendNext(main_, phase);
  isAsking_ = false;
  if (answer_ != "failed") holds_ = std::max(0, holds_ + (phase == Phase::acquire ? 1 : -1));
  handOverToBackground();
  co_return std::exchange(answer_, {}).value_or("");
}

}  // namespace locklab
