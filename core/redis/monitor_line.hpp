#pragma once

#include <optional>
#include <string_view>

namespace locklab {

/// `1339518083.107412 [0 127.0.0.1:60866] "get" "lock"`
struct MonitorLine {
  std::string_view client;  ///< "lua" for a command inside a script.
  std::string_view verb;
  std::string_view command;  ///< Quoted as for redis-cli.
};

inline std::optional<MonitorLine> parseMonitorLine(std::string_view line) {
  constexpr auto none = std::string_view::npos;
  const std::size_t database = line.find(" [");
  const std::size_t client = database == none ? none : line.find(' ', database + 2);
  const std::size_t end = line.find("] \"", client);
  const std::size_t verbEnd = end == none ? none : line.find('"', end + 3);
  if (verbEnd == none) return std::nullopt;
  return MonitorLine{line.substr(client + 1, end - client - 1),
                     line.substr(end + 3, verbEnd - end - 3), line.substr(end + 2)};
}

}  // namespace locklab
