#include "code/store.hpp"

namespace locklab {

std::optional<std::int64_t> fenceIn(const Exchange& exchange) {
  constexpr std::size_t place = 5;  // EVAL, the script, 2 and two keys come first.
  const auto words = exchange.command.words();
  const bool fenced =
      words.size() > place && (words[1] == Store::fencedRead || words[1] == Store::fencedWrite);
  return fenced ? parseInteger(words[place]) : std::nullopt;
}

Worker::Answer Store::read(Here here) {
  Command command = lock_->fence == 0
                        ? Command("GET", key_)
                        : Command("EVAL", fencedRead, 2, key_, key_ + ":fence", lock_->fence);
  return lock_->me.send(ServerId::store, siteOf(here), std::move(command), "read");
}

Worker::Answer Store::write(std::int64_t value, Here here) {
  Command command = lock_->fence == 0 ? Command("SET", key_, value)
                                      : Command("EVAL", fencedWrite, 2, key_, key_ + ":fence",
                                                lock_->fence, value);
  return lock_->me.send(ServerId::store, siteOf(here), std::move(command), "write");
}

}  // namespace locklab
