#include "code/step_list_lock.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "base/language.hpp"

namespace locklab {
namespace {

class StepListLock : public Lock {
 public:
  StepListLock(std::shared_ptr<const StepLists> lists, Worker& owner, std::string lockKey)
      : Lock(owner, std::move(lockKey)), lists_(std::move(lists)) {
    // A worker's first token is its name, and a lock that mixes the two up must not get by on that.
    if (lists_->hasOwnerAndToken && token == me.identity().token) token = me.nextToken();
  }

  Task<bool> attempt() override { return perform(lists_->acquire); }

  Task<bool> acquire() override {
    for (std::int64_t tried = 1;; ++tried) {
      const std::size_t start = me.history().size();
      const bool won = co_await attempt();
      if (won) co_return true;
      me.summarize(start, [&] { return "failed " + memory(); });
      co_await perform(lists_->onFailure);
      if (tried == attempts || !lists_->retries) co_return false;
      // The checker may have it give up during the pause, and a careless release then needs these.
      if (me.settings().unlock != Unlock::always) saved.clear();
      co_await pauseAt({nullptr, lists_->acquire.front().line}, retry);
      saved.clear();
    }
  }

  Task<> release() override { co_await perform(lists_->release); }

 private:
  Task<bool> perform(const std::vector<ListedStep>& steps) {
    const std::size_t start = me.history().size();
    for (int done = 0; const ListedStep& step : steps) {
      me.summarize(start, [&] { return std::to_string(done) + memory(); });
      ++done;
      if (step.readsClock) {
        const Reply now = co_await readClock(step);
        saved["now_ms"] = std::to_string(lists_->hostTime(me, now));
      }
      const Reply reply = co_await send(step);
      if (step.readsClock && !lists_->comparesTime) saved.erase("now_ms");
      if (!accept(step, reply)) co_return false;
    }
    co_return true;
  }

  /// Keeps what the step wants of its reply, and says whether the list goes on.
  bool accept(const ListedStep& step, const Reply& reply) {
    if (reply.failed()) return step.optional;
    const bool needed =
        step.need ? reply.asText() == fill(*step.need) : !step.needsOk || reply.ok();
    if (!step.save.empty()) saved[step.save] = reply.asText();
    if (step.givesFence) fence = reply.number();
    return needed;
  }

  // Apart from `perform`: GCC 12 frees a braced argument twice inside a co_await.
  Worker::Answer readClock(const ListedStep& step) {
    return me.ask({Request::Kind::readClock, {nullptr, step.line}});
  }

  Worker::Answer send(const ListedStep& step) {
    Names words;
    for (const Pattern& word : step.words) words.push_back(fill(word));
    return me.ask({.site = {nullptr, step.line},
                   .exchange = {ServerId::lock, Command::fromWords(words)},
                   .errors = Request::Errors::areRepliesUnlessMalformed});
  }

  std::string fill(const Pattern& pattern) const {
    return pattern.filled([&](const std::string& name) -> std::string {
      if (name == "key") return key;
      if (name == "token") return token;
      if (name == "lease_ms") return std::to_string(lease.count());
      if (name == "owner" && lists_->gives(name)) return me.identity().token;
      if (name == "lease_s" && lists_->gives(name))
        return std::to_string(std::chrono::ceil<std::chrono::seconds>(lease).count());
      const auto found = saved.find(name);
      return found == saved.end() ? "nil" : found->second;
    });
  }

  std::shared_ptr<const StepLists> lists_;
};

}  // namespace

Pattern::Pattern(std::string_view text, const Names& known) {
  while (!text.empty()) {
    const bool doubled = text.starts_with("{{") || text.starts_with("}}");
    if (doubled || text.front() != '{') {
      pieces_.back() += text.front();
      text.remove_prefix(doubled ? 2 : 1);
      continue;
    }
    const std::size_t close = text.find('}');
    if (close == std::string_view::npos)
      throw InputError(translated("a {{ is not closed; write {{{{ for a brace"));
    const std::string_view name = text.substr(1, close - 1);
    if (std::ranges::find(known, name) == known.end()) {
      throw InputError(
          translated("{} (write {{{{ for a brace)", unknownName("placeholder", name, known)));
    }
    pieces_.emplace_back(name);
    pieces_.emplace_back();
    text.remove_prefix(close + 1);
  }
}

Pattern Pattern::literal(std::string text) {
  Pattern pattern;
  pattern.pieces_.front() = std::move(text);
  return pattern;
}

std::string Pattern::filled(const std::function<std::string(const std::string&)>& valueOf) const {
  std::string text;
  for (std::size_t index = 0; index < pieces_.size(); ++index) {
    text += index % 2 == 0 ? pieces_[index] : valueOf(pieces_[index]);
  }
  return text;
}

bool Pattern::uses(std::string_view name) const {
  for (std::size_t index = 1; index < pieces_.size(); index += 2) {
    if (pieces_[index] == name) return true;
  }
  return false;
}

bool ListedStep::sends(std::string_view placeholder) const {
  return std::ranges::any_of(words, [&](const Pattern& word) { return word.uses(placeholder); });
}

bool ListedStep::isSameAs(const ListedStep& other) const {
  const auto partsOf = [](const ListedStep& step) {
    return std::tie(step.words, step.need, step.needsOk, step.optional, step.givesFence);
  };
  return partsOf(*this) == partsOf(other);
}

bool StepLists::gives(std::string_view placeholder) const {
  return std::ranges::count(given, placeholder) > 0;
}

std::unique_ptr<Lock> makeStepListLock(std::shared_ptr<const StepLists> lists, Worker& me,
                                       std::string key) {
  return std::make_unique<StepListLock>(std::move(lists), me, std::move(key));
}

}  // namespace locklab
