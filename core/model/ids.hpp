#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>

namespace locklab {

enum class WorkerId : std::int16_t { nobody = -1, last = 499 };

constexpr WorkerId workerAt(std::size_t index) {
  return static_cast<WorkerId>(index);
}
constexpr int indexOf(WorkerId worker) {
  return static_cast<int>(worker);
}
inline auto firstWorkers(int count) {
  return std::views::iota(0, count) | std::views::transform(workerAt);
}

/// A to Z, then AA, AB and so on.
inline std::string nameOf(WorkerId worker) {
  std::string name;
  for (int rest = indexOf(worker); rest >= 0; rest = rest / 26 - 1) {
    name.insert(name.begin(), static_cast<char>('A' + rest % 26));
  }
  return name;
}

inline std::optional<WorkerId> workerNamed(std::string_view name) {
  if (name.empty() || name.size() > 2) return std::nullopt;
  int number = 0;
  for (const char letter : name) {
    const int digit = letter >= 'a' ? letter - 'a' : letter - 'A';
    if (digit < 0 || digit >= 26) return std::nullopt;
    number = number * 26 + digit + 1;
  }
  return workerAt(number - 1);
}

/// One of a worker's tasks. Those after the main one run in the background, as a watchdog does.
enum class TaskId : std::uint8_t { main };

constexpr TaskId taskAt(std::size_t index) {
  return static_cast<TaskId>(index);
}
constexpr std::size_t indexOf(TaskId task) {
  return static_cast<std::size_t>(task);
}

/// The lock and the data that it protects are on separate servers. Users know `lock` as server 1;
/// servers 2 to 5 are for a lock that takes a majority, and `replica` follows server 1.
enum class ServerId : std::uint8_t { lock, store, lock2, lock3, lock4, lock5, replica };
constexpr std::size_t serverCount = 7;
constexpr int mostLockServers = 5;

constexpr std::size_t indexOf(ServerId server) {
  return static_cast<std::size_t>(server);
}

constexpr bool holdsLocks(ServerId server) {
  return server != ServerId::store && server != ServerId::replica;
}

/// From 1.
constexpr ServerId lockServer(int number) {
  return number == 1 ? ServerId::lock : static_cast<ServerId>(number);
}

inline std::string nameOf(ServerId server) {
  if (!holdsLocks(server)) return server == ServerId::store ? "the store" : "the replica";
  return "server " + std::to_string(std::max<std::size_t>(indexOf(server), 1));
}

}  // namespace locklab
