#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "base/time.hpp"

namespace locklab {

/// One Redis command, kept in its wire format: a single allocation, and ready to send.
class Command {
 public:
  Command() = default;

  template <class... Arguments>
  explicit Command(std::string_view verb, const Arguments&... arguments) {
    begin(1 + sizeof...(arguments));
    add(verb);
    (add(arguments), ...);
  }

  static Command fromWords(const Names& words);

  const std::string& wire() const { return wire_; }
  std::vector<std::string_view> words() const;
  std::string_view verb() const;
  bool is(std::string_view name) const { return sameIgnoringCase(verb(), name); }

  bool runsScript() const { return is("EVAL") || is("EVALSHA"); }

  /// How long a WAIT may block, with 0 for ever. None for any other command.
  std::optional<Millis> waitTimeout() const;

  /// As one would type it in redis-cli.
  std::string text() const;
  /// The same, with an ellipsis for a script's body.
  std::string brief() const;

  bool operator==(const Command&) const = default;

 private:
  void begin(std::size_t wordCount);
  void add(std::string_view word);
  void add(std::int64_t number) { add(std::to_string(number)); }
  void add(Millis duration) { add(duration.count()); }

  std::string wire_;
};

/// Splits a line by the quoting rules of redis-cli. Throws InputError.
Names splitCommandLine(const std::string& line);

}  // namespace locklab
