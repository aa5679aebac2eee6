#include "workloads/database.hpp"

#include "code/workload.hpp"

namespace locklab::cache {

namespace {

// A slot is a key that lives for as long as the slot has queries to run. So Redis's own clock
// frees it, whatever becomes of the client. A key lives through its last millisecond, hence the 1s.
constexpr std::string_view slotScript = R"(
local step, id, each = ARGV[1], ARGV[2], tonumber(ARGV[3])
local load, wait, best = 0, math.huge, nil
for slot = 2, #KEYS do
  local left = math.max(redis.call('PTTL', KEYS[slot]) + 1, 0)
  load = load + math.ceil(left / each)
  if left < wait then wait, best = left, KEYS[slot] end
end
if step == 'fetch' then return {load, redis.call('HGET', KEYS[1], id)} end
if step == 'try' and wait > 0 then return {load, -1} end
redis.call('SET', best, 1, 'PX', string.format('%d', wait + each - 1))
return {load + 1, wait})";

constexpr Millis shortestQuery{2};

}  // namespace

Task<> DatabaseClient::fillTable(int count) {
  constexpr int batch = 1000;
  for (int first = 1; first <= count; first += batch) {
    Names words{"HSET", key(machineryStem) + "table"};
    for (int row = first; row < first + batch && row <= count; ++row) {
      words.push_back(std::to_string(row));
      words.push_back("row" + std::to_string(row));
    }
    Command command = Command::fromWords(words);
    co_await me.send(ServerId::store, Site(), std::move(command));
  }
}

Command DatabaseClient::onSlots(std::string_view step) const {
  const std::string stem = key(machineryStem);
  Names words{"EVAL", std::string(slotScript), std::to_string(parameter(capacity) + 1),
              stem + "table"};
  for (int slot = 1; slot <= parameter(capacity); ++slot)
    words.push_back(stem + std::to_string(slot));
  words.insert(words.end(), {std::string(step), std::to_string(id),
                             std::to_string(std::max(workTime, shortestQuery).count())});
  return Command::fromWords(words);
}

Task<Reply> DatabaseClient::ask(bool waits, Here here) {
  const std::size_t start = me.history().size();
  const Reply turn =
      co_await me.send(ServerId::store, siteOf(here), onSlots(waits ? "begin" : "try"), "query");
  const Millis wait{turn.items.at(1).number()};
  if (wait.count() < 0) {
    note(busy, turn.items.at(0));
    co_return Reply{Reply::Kind::error, "busy"};
  }
  note(queried, turn.items.at(0));
  if (wait.count() > 0) note(queued, turn.items.at(0));
  co_await sleep(wait + std::max(workTime, shortestQuery), here);
  me.summarize(start, [] { return "queried"; });
  const Reply result = co_await me.send(ServerId::store, siteOf(here), onSlots("fetch"), "result");
  note(result.items.at(1).isNil() ? noRow : answered, result.items.at(0));
  co_return result.items.at(1);
}

}  // namespace locklab::cache
