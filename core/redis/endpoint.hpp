#pragma once

#include <string>
#include <string_view>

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
/// repeats any of the URL: a mistyped one may have its password anywhere.
Endpoint parseRedisUrl(std::string_view url);

}  // namespace locklab
