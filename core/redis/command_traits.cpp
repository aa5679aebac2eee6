#include "redis/command_traits.hpp"

#include <algorithm>
#include <array>

#include "base/language.hpp"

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
  // Replay knows these by their ending, so they stay English until `translation` shows them.
  [[maybe_unused]] constexpr std::array inCatalogue{
      translatable("it uses SPOP, so it is not deterministic"),
      translatable("it uses SRANDMEMBER, so it is not deterministic"),
      translatable("it uses HRANDFIELD, so it is not deterministic"),
      translatable("it uses ZRANDMEMBER, so it is not deterministic")};
  if (isAmong(verb, {"SPOP", "SRANDMEMBER", "HRANDFIELD", "ZRANDMEMBER"}))
    return fmt::format("it uses {}, so it is not deterministic", verb);
  return expiresFields(verb)
             ? translated("it uses {}, and the lab follows the expiry of keys but not of fields",
                          verb)
             : "";
}

bool expiresFields(std::string_view verb) {
  return isAmong(verb, {"HEXPIRE", "HPEXPIRE", "HEXPIREAT", "HPEXPIREAT", "HSETEX", "HGETEX"});
}

}  // namespace locklab
