#pragma once

#include <vector>

#include "model/settings.hpp"

namespace locklab {

/// `java` is derived from the C++, for readers who know only Java.
enum class Language : std::uint8_t { java, cpp };

/// The source that a worker runs, cut from the very files that were compiled.
class Listing {
 public:
  struct Line {
    std::string text;
    Site site;
    bool isHeading = false;  ///< A function's signature, or a table's name.
    bool isLua = false;
    int lastLine = 0;  ///< Where it stands for several lines of the source, the last of them.
  };

  /// Lines [first, end).
  struct Range {
    int first = 0;
    int end = 0;
  };

  /// The caller first.
  static Listing ofWorker(const Settings& settings, WorkerId worker,
                          Language language = Language::cpp);
  /// What sets a run apart in a comparison: the counter's work is the same in all.
  static Listing ofDifference(const Settings& settings, Language language = Language::java);

  const std::vector<Line>& lines() const { return lines_; }
  /// The whole statement at a site; empty if it is not listed.
  Range statementAt(Site site) const;

 private:
  Listing(const Settings& settings, WorkerId worker, bool withWork, Language language);

  Language language_;
  std::vector<Line> lines_;
};

}  // namespace locklab
