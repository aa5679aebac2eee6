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
  bool uses(std::string_view name) const;
  bool operator==(const Pattern&) const = default;

 private:
  Pattern() = default;

  Names pieces_{""};  ///< Plain text and names by turns.
};

struct ListedStep {
  std::vector<Pattern> words;
  std::optional<Pattern> need;
  bool needsOk = false;   ///< In place of `need`: any reply but nil and 0.
  bool optional = false;  ///< The list goes on after an error, or with no reply.
  bool givesFence = false;
  bool readsClock = false;
  std::string save;
  int line = 0;

  bool sends(std::string_view placeholder) const;
  bool compares(std::string_view placeholder) const { return need && need->uses(placeholder); }
  /// Wherever in a file it stands.
  bool isSameAs(const ListedStep& other) const;
};

/// A lock as a lock file gives it.
struct StepLists {
  std::vector<ListedStep> acquire;
  std::vector<ListedStep> onFailure;
  std::vector<ListedStep> release;
  bool retries = true;
  bool comparesTime = false;  ///< Some `need` has {now_ms}, so the last reading is remembered.
  bool hasOwnerAndToken = false;
  /// The placeholders that the lab fills in. A file that saves a reply as "owner" keeps that name.
  Names given{"key", "token", "lease_ms", "lease_s", "now_ms", "owner"};
  /// What a worker's own clock shows, given the true time.
  std::int64_t (*hostTime)(const Worker& me, const Reply& now) = nullptr;

  bool gives(std::string_view placeholder) const;
};

std::unique_ptr<Lock> makeStepListLock(std::shared_ptr<const StepLists> lists, Worker& me,
                                       std::string key);

}  // namespace locklab
