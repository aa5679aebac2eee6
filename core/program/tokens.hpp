#pragma once

#include <set>

#include "program/dialogue.hpp"

// A program makes its own random tokens. The lab finds them by comparing two processes, and puts
// "A" and "B" in their place, so that runs repeat and read like those of any other lock.
namespace locklab {

/// Where a program's commands carry tokens.
class TokenPlaces {
 public:
  /// From the same command of two processes.
  void learn(const Command& one, const Command& other);
  Names tokensIn(const Command& command) const;

 private:
  struct Place {
    std::string commandShape;
    std::size_t argument = 0;
    std::optional<std::size_t> word;  ///< None for the whole argument.
    auto operator<=>(const Place&) const = default;
  };

  std::set<Place> places_;
};

/// The tokens of one worker, numbered as they first appear.
class TokenTable {
 public:
  Command withPlaceholders(const Command& command, const TokenPlaces& places);
  std::string withPlaceholders(std::string text) const;
  Reply withRealTokens(Reply reply) const;

 private:
  Names tokens_;
};

/// Turns placeholders into the worker's own token, "A", and its later ones, "A2" and "A3".
class TokenNames {
 public:
  explicit TokenNames(std::string first) : first_(std::move(first)) {}

  std::string named(std::string_view text);
  Command named(const Command& command);
  Reply withPlaceholders(Reply reply) const;

 private:
  std::string nameOf(std::size_t number) const;

  std::string first_;
  std::size_t count_ = 0;
};

}  // namespace locklab
