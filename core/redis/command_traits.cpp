#include "redis/command_traits.hpp"

#include <algorithm>

namespace locklab {

bool isAmong(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words,
                             [&](std::string_view each) { return sameIgnoringCase(each, word); });
}

TimeUse timeUseOf(const Names& words) {
  const auto hasOption = [&](std::initializer_list<std::string_view> options) {
    return words.size() > 2 && std::any_of(words.begin() + 2, words.end(), [&](const auto& word) {
             return isAmong(word, options);
           });
  };
  const std::string_view verb = words.empty() ? std::string_view{} : words.front();
  if (isAmong(verb, {"TIME", "EXPIREAT", "PEXPIREAT", "EXPIRETIME", "PEXPIRETIME"}) ||
      (isAmong(verb, {"SET", "GETEX", "MSETEX"}) && hasOption({"EXAT", "PXAT"})))
    return TimeUse::clock;
  if (isAmong(verb, {"TTL", "PTTL"}) ||
      (isAmong(verb, {"EXPIRE", "PEXPIRE"}) && hasOption({"GT", "LT"})))
    return TimeUse::ttl;
  return TimeUse::none;
}

std::string whyBeyondCheck(std::string_view verb) {
  const std::string uses = "it uses " + std::string(verb);
  if (isAmong(verb, {"SPOP", "SRANDMEMBER", "HRANDFIELD", "ZRANDMEMBER"}))
    return uses + ", so it is not deterministic";
  return expiresFields(verb) ? uses + ", and the lab follows the expiry of keys but not of fields"
                             : "";
}

bool expiresFields(std::string_view verb) {
  return isAmong(verb, {"HEXPIRE", "HPEXPIRE", "HEXPIREAT", "HPEXPIREAT", "HSETEX", "HGETEX"});
}

}  // namespace locklab
