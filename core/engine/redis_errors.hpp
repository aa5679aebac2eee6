#pragma once

#include "base/errors.hpp"
#include "code/process.hpp"
#include "model/conditions.hpp"

namespace locklab {

/// Which errors the state of a server explains, at the moment at which it answered.
struct ServerTrouble {
  bool scriptsDenied = false;
  bool mayBeUnavailable = false;  ///< It may be loading, read-only or the wrong one for the key.

  static ServerTrouble of(const Conditions& conditions, ServerId server) {
    return {conditions[server].scriptsDenied,
            holdsLocks(server) && (conditions.anyFault || conditions.layout.isManaged())};
  }
};

/// Redis has refused a command that is wrong in itself.
class RefusedCommand : public LabError {
 public:
  using LabError::LabError;
};

/// Throws RefusedCommand unless the code may go on with this reply. To go on after a command that
/// can never run would judge a lock other than the one that its author meant.
void judgeReply(const Request& request, const Reply& reply, ServerTrouble trouble);

}  // namespace locklab
