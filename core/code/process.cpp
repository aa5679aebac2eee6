#include "code/process.hpp"

#include "redis/signal_commands.hpp"

namespace locklab {

std::optional<Millis> Request::longestWait() const {
  const Millis limit =
      kind == Kind::receive || clientGivesUpFirst() ? duration : popTimeoutOf(exchange.command);
  return limit > longestTtl ? std::nullopt : std::optional(std::max(limit, Millis{}));
}

bool Request::clientGivesUpFirst() const {
  return duration > Millis{} && duration < popTimeoutOf(exchange.command);
}

}  // namespace locklab
