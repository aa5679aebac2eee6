#pragma once

#include "engine/key_source.hpp"
#include "engine/lock_probe.hpp"
#include "judge/judge_state.hpp"

namespace locklab {

/// Finds out whose holds a command has taken away by changing one key. A hold is taken if the
/// change to its members alone lets a fresh worker in sooner.
class HoldLossFinder {
 public:
  /// `lockKeysBefore` is called only if the key has another worker's hold that was touched.
  HoldLossFinder(LockProbe& probe, const JudgeState& before, Millis lease)
      : probe_(&probe), judgeState_(&before), lease_(lease) {}

  std::vector<HoldLoss> lossesTo(const Event& command, const ServerEdit& change,
                                 const KeySource& source,
                                 const std::function<LockKeys()>& lockKeysBefore);

 private:
  /// What a command did to one worker's members of a key.
  struct Harm {
    WorkerId owner = WorkerId::nobody;
    bool ownerHasWon = false;
    HoldLoss::How how = HoldLoss::How::shortened;
    Names touched;
    Names gone;         ///< Deleted, or written over with something else.
    Members recounted;  ///< With their new values.
    std::optional<Millis> shorterTtl;
  };

  std::vector<Harm> harmsOf(WorkerId taker, const ServerEdit& change) const;
  bool keptOthersOut(const Harm& harm, const ServerEdit& change, const LockKeys& before);
  bool freesSooner(const Harm& harm, const std::string& key, const LockKeys& before,
                   std::optional<ServerId> only);

  LockProbe* probe_;
  const JudgeState* judgeState_;
  Millis lease_;
};

}  // namespace locklab
