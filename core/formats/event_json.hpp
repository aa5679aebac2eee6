#pragma once

#include <nlohmann/json_fwd.hpp>

#include "model/event.hpp"

namespace locklab {

using Json = nlohmann::ordered_json;

/// As a trace spells them.
const char* nameOf(EventKind kind);
const char* nameOf(Phase phase);
const char* traceNameOf(ServerId server);

/// The key or the lock that an event names, if any.
std::optional<KeyState> keyIn(const Event& event);

Json eventJson(const Event& event);
/// Throws InputError or a JSON exception.
Event eventFromJson(const Json& json);

/// Bytes that are not UTF-8 become U+FFFD. An indent of -1 gives one line.
std::string jsonText(const Json& json, int indent = -1);

}  // namespace locklab
