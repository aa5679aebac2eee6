#include "redis/endpoint.hpp"

#include <charconv>
#include <cstring>
#include <span>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace locklab {
namespace {

[[noreturn]] void refuseUrl(std::string_view cause) {
  throw InputError(translated(
      "bad server URL: {}; the form is redis://user:password@host:port/database", cause));
}

std::string percentDecoded(std::string_view text) {
  std::string result;
  for (std::size_t at = 0; at < text.size(); ++at) {
    auto byte = static_cast<unsigned char>(text[at]);
    if (byte == '%') {
      const char* digits = text.data() + at + 1;
      if (at + 2 >= text.size() ||
          std::from_chars(digits, digits + 2, byte, 16).ptr != digits + 2) {
        refuseUrl(translated("a % in the user or password must be written %25"));
      }
      at += 2;
    }
    result += static_cast<char>(byte);
  }
  return result;
}

int urlNumber(std::string_view text, const char* complaint, int least, int most) {
  const auto number = parseInteger(text);
  if (!number || *number < least || *number > most) {
    refuseUrl(translated(complaint, least, most));
  }
  return static_cast<int>(*number);
}

}  // namespace

bool looksLikeRedisUrl(std::string_view text) {
  return text.find("://") != std::string_view::npos || withoutPassword(text) != text;
}

Names takeArguments(int count, char** words) {
  Names copies(words, words + count);
  for (char* word : std::span(words, count)) {
    if (looksLikeRedisUrl(word)) std::fill_n(word, std::strlen(word), '*');
  }
  return copies;
}

Endpoint parseRedisUrl(std::string_view url) {
  constexpr std::string_view scheme = "redis://";
  constexpr auto none = std::string_view::npos;
  url = trimmed(url);
  if (lowered(url).starts_with("rediss://"))
    refuseUrl(translated("TLS (rediss://) is not supported"));
  if (!lowered(url).starts_with(scheme)) refuseUrl(translated("it does not start with redis://"));
  url.remove_prefix(scheme.size());

  Endpoint endpoint;
  if (const std::size_t at = url.rfind('@'); at != none) {
    const std::string_view login = url.substr(0, at);
    const std::size_t colon = login.find(':');
    // As in redis-cli, a lone word before the @ is the password.
    if (colon != none) endpoint.user = percentDecoded(login.substr(0, colon));
    endpoint.password = percentDecoded(colon == none ? login : login.substr(colon + 1));
    url.remove_prefix(at + 1);
  }
  if (const std::size_t slash = url.find('/'); slash != none) {
    const std::string_view database = url.substr(slash + 1);
    if (!database.empty())
      endpoint.database = urlNumber(
          database, translatable("the database must be a number from {} to {}"), 0, 1'000'000);
    url = url.substr(0, slash);
  }
  if (const std::size_t colon = url.rfind(':'); colon != none && !url.ends_with(']')) {
    endpoint.port = urlNumber(url.substr(colon + 1),
                              translatable("the port must be a number from {} to {}"), 1, 65535);
    url = url.substr(0, colon);
  }
  if (url.starts_with('[') && url.ends_with(']')) url = url.substr(1, url.size() - 2);
  if (url.empty()) refuseUrl(translated("it names no host"));
  if (lowered(url).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-_:%") != none) {
    refuseUrl(translated("the host has a character that no host name has"));
  }
  endpoint.host = url;
  if (const char* password = secure_getenv("REDISCLI_AUTH");
      password != nullptr && endpoint.password.empty())
    endpoint.password = password;
  return endpoint;
}

}  // namespace locklab
