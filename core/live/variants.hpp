#pragma once

#include "catalog/catalog.hpp"
#include "step/scenario.hpp"

namespace locklab {

/// What differs between the runs of a comparison.
struct Variant {
  LockKindPtr lock;
  const Workload* workload = nullptr;
  /// Another lesson, played with its own settings and schedule: a cure need not be other code.
  std::shared_ptr<const Scenario> lesson;
  std::string label;  ///< Where the name of its code would not tell it from the others.

  Settings appliedTo(Settings settings) const {
    settings.lock = lock;
    settings.workload = workload;
    return settings;
  }
  std::string name() const { return label.empty() ? codeNameOf(appliedTo({})) : label; }
};

inline Variant variantOf(const Scenario& scenario) {
  return {scenario.settings.lock, scenario.settings.workload};
}

inline Names namesOf(std::span<const Variant> variants) {
  Names names;
  for (const Variant& variant : variants) names.push_back(variant.name());
  return names;
}

}  // namespace locklab
