#pragma once

#include "code/lock.hpp"

namespace locklab {

/// Text in which {name} stands for a value. {{ and }} are single braces.
class Pattern {
 public:
  /// Throws InputError for a name that is not among `known`.
  Pattern(std::string_view text, const Names& known);
  static Pattern literal(std::string text);

  std::string filled(const std::function<std::string(const std::string&)>& valueOf) const;

 private:
  Pattern() = default;

  Names pieces_{""};  ///< Plain text and names by turns.
};

struct ListedStep {
  std::vector<Pattern> words;
  std::optional<Pattern> need;
  std::string save;
  int line = 0;
};

/// A lock as a lock file gives it.
struct StepLists {
  std::vector<ListedStep> acquire;
  std::vector<ListedStep> onFailure;
  std::vector<ListedStep> release;
};

/// The placeholders that every step may use.
Names givenPlaceholders();

std::unique_ptr<Lock> makeStepListLock(std::shared_ptr<const StepLists> lists, Worker& me,
                                       std::string key);

}  // namespace locklab
