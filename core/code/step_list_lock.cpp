#include "code/step_list_lock.hpp"

#include <algorithm>

#include "base/errors.hpp"

namespace locklab {
namespace {

class StepListLock : public Lock {
 public:
  StepListLock(std::shared_ptr<const StepLists> lists, Worker& owner, std::string lockKey)
      : Lock(owner, std::move(lockKey)), lists_(std::move(lists)) {}

  Task<bool> attempt() override { return perform(lists_->acquire); }

  Task<bool> acquire() override {
    for (std::int64_t tried = 1;; ++tried) {
      const std::size_t start = me.history().size();
      const bool won = co_await attempt();
      if (won) co_return true;
      me.summarize(start, [&] { return "failed " + memory(); });
      co_await perform(lists_->onFailure);
      if (tried == attempts) co_return false;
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
      const Reply reply = co_await send(step);
      if (reply.failed()) co_return false;
      const bool needed = !step.need || reply.asText() == fill(*step.need);
      if (!step.save.empty()) saved[step.save] = reply.asText();
      if (!needed) co_return false;
    }
    co_return true;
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
      throw InputError("a { is not closed; write {{ for a brace");
    const std::string_view name = text.substr(1, close - 1);
    if (std::ranges::find(known, name) == known.end()) {
      throw InputError(unknownName("placeholder", name, known) + " (write {{ for a brace)");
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

Names givenPlaceholders() {
  return {"key", "token", "lease_ms"};
}

std::unique_ptr<Lock> makeStepListLock(std::shared_ptr<const StepLists> lists, Worker& me,
                                       std::string key) {
  return std::make_unique<StepListLock>(std::move(lists), me, std::move(key));
}

}  // namespace locklab
