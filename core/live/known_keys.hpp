#pragma once

#include <map>

#include "engine/key_source.hpp"
#include "engine/lock_probe.hpp"

namespace locklab {

/// A command ran some time between these.
struct TimeSpan {
  Instant earliest{};
  Instant latest{};
};

/// The lock keys of a Live run, as far as its commands have shown them. When a key ends is known
/// only as closely as when its TTL was set.
class KnownKeys : public KeySource {
 public:
  /// Which of the possible times the keys are seen at.
  enum class View : std::uint8_t {
    latest,    ///< What is there even so was certainly there.
    earliest,  ///< What is gone even so was certainly gone.
  };

  explicit KnownKeys(const Layout& layout) : conditions_(layout) {}

  void startAt(Millis unixTime) { origin_ = unixTime; }
  void lookAt(TimeSpan when, View view = View::latest) {
    when_ = when;
    view_ = view;
  }
  void applyFault(const Move& fault) { conditions_.apply(fault); }

  /// With the time that it has left, whether or not that is up.
  std::optional<KeyState> find(ServerId server, const std::string& name) const;
  bool mayHaveExpired(ServerId server, const std::string& name) const;
  bool anyMayHaveExpired() const;
  bool mustHaveExpired(ServerId server, const std::string& name) const;
  /// `edit.before` must come from `find`.
  void apply(ServerId server, const KeyEdit& edit);

  const Conditions& conditions() const override { return conditions_; }
  Keyspace keysOn(ServerId server, std::string_view start, const NameFilter& wanted) const override;
  Millis clock() const override { return origin_ + wholeMillis(now()) - LabClock::epoch; }

 private:
  struct Known {
    KeyState key;
    TimeSpan written;  ///< When it got its TTL.
  };

  Instant now() const { return view_ == View::latest ? when_.latest : when_.earliest; }
  std::optional<Millis> timeLeft(const Known& known, View view) const;
  KeyState seen(const Known& known) const;

  Conditions conditions_;
  Millis origin_{};
  TimeSpan when_;
  View view_ = View::latest;
  std::array<std::map<std::string, Known, std::less<>>, serverCount> keys_;
};

/// For the built-in locks whose replies say it all: a key that is there keeps others out of its
/// server. It needs no server of the lab's, and a test holds it to OracleProbe.
class PresenceProbe : public LockProbe {
 public:
  Admission attempt(LockKeys& state) override;
  void wait(LockKeys& state, Millis time) override;
};

}  // namespace locklab
