#pragma once

#include "export/reel.hpp"
#include "export/sections.hpp"
#include "story/moment.hpp"

namespace locklab {

/// The code of a run, with a letter and a tint on the line where each worker is in each frame.
class MarkedListing {
 public:
  MarkedListing(const Settings& settings, int mostWorkers);

  void show(int frame, const Moment& moment);
  std::string markup() const;

 private:
  std::vector<section::SharedCode> groups_;
  std::vector<std::vector<Reel>> marks_;  ///< By group and line.
};

}  // namespace locklab
