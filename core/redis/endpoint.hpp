#pragma once

#include <string>
#include <string_view>

#include "base/text.hpp"

namespace locklab {

/// Where a server listens and how to log in.
struct Endpoint {
  std::string host = "127.0.0.1";
  int port = 6379;
  std::string user;
  std::string password;
  int database = 0;

  /// "host:port": safe to show, as it has no password.
  std::string address() const { return host + ":" + std::to_string(port); }
};

/// Reads redis://[[user]:password@]host[:port][/database]. Throws InputError, whose message never
/// repeats any of the URL: a mistyped one may have its password anywhere. With no password in it,
/// that of REDISCLI_AUTH is taken, as redis-cli does.
Endpoint parseRedisUrl(std::string_view url);

bool looksLikeRedisUrl(std::string_view text);

/// Copies a program's arguments, and blots each URL out of the originals, which any user can read.
Names takeArguments(int count, char** words);

}  // namespace locklab
