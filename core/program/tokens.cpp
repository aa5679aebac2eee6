#include "program/tokens.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include "oracle/server_state.hpp"
#include "redis/command_traits.hpp"

namespace locklab {
namespace {

constexpr std::string_view placeholderStart = "\x01token";
constexpr char placeholderEnd = '\x02';

std::string placeholder(std::size_t number) {
  return std::string(placeholderStart) + std::to_string(number) + placeholderEnd;
}

bool isLetterOrDigit(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0;
}

/// A Unix time in seconds, milliseconds, microseconds or nanoseconds, with or without a fraction.
bool looksLikeTime(std::string_view text) {
  constexpr std::size_t digitsOfSeconds = 10;
  const std::string_view whole = text.substr(0, text.find('.'));
  return whole.starts_with('1') && whole.size() >= digitsOfSeconds && whole.size() % 3 == 1 &&
         text.find_first_not_of("0123456789.") == std::string_view::npos;
}

/// A deadline that is joined to a token is no part of it: others must be able to read it.
void addWithTimeApart(std::string_view word, std::vector<std::string_view>& words) {
  constexpr std::string_view joints = "-_+/=";
  std::size_t joint = word.find_first_of(joints);
  if (!looksLikeTime(word.substr(0, joint))) {
    joint = word.find_last_of(joints);
    if (!looksLikeTime(word.substr(joint + 1))) joint = std::string_view::npos;
  }
  words.push_back(word.substr(0, joint));
  if (joint != std::string_view::npos) words.push_back(word.substr(joint + 1));
}

/// A UUID, a number and a text in base 64 are each one word.
std::vector<std::string_view> wordsIn(std::string_view text) {
  const auto inWord = [](char letter) {
    return isLetterOrDigit(letter) || std::string_view("-_+/=.").find(letter) != std::string::npos;
  };
  std::vector<std::string_view> words;
  for (const auto* at = text.begin(); (at = std::find_if(at, text.end(), inWord)) != text.end();) {
    const auto* const end = std::find_if_not(at, text.end(), inWord);
    addWithTimeApart({std::exchange(at, end), end}, words);
  }
  return words;
}

std::string shapeOf(const Command& command) {
  const auto words = command.words();
  return lowered(words[0]) + std::to_string(words.size()) +
         std::string(command.runsScript() && words.size() > 1 ? words[1] : "");
}

/// A TTL with jitter differs between processes, too.
bool isTtl(const std::vector<std::string_view>& words, std::size_t argument) {
  return isAmong(words[argument - 1], {"PX", "EX"}) ||
         (argument == 2 && isAmong(words[0], {"EXPIRE", "PEXPIRE", "SETEX", "PSETEX"}));
}

/// A short text is replaced only where it is not part of a longer word.
std::string replacedIn(std::string text, std::string_view old, std::string_view fresh) {
  constexpr std::size_t unmistakable = 16;
  for (std::size_t at = 0; (at = text.find(old, at)) != std::string::npos;) {
    const std::size_t end = at + old.size();
    const bool standsAlone = (at == 0 || !isLetterOrDigit(text[at - 1])) &&
                             (end == text.size() || !isLetterOrDigit(text[end]));
    if (standsAlone || old.size() >= unmistakable || old.starts_with(placeholderStart)) {
      text.replace(at, old.size(), fresh);
      at += fresh.size();
    } else {
      ++at;
    }
  }
  return text;
}

void replaceIn(Reply& reply, std::string_view old, std::string_view fresh) {
  if (reply.kind != Reply::Kind::integer) reply.text = replacedIn(reply.text, old, fresh);
  for (Reply& item : reply.items) replaceIn(item, old, fresh);
}

}  // namespace

void TokenPlaces::learn(const Command& one, const Command& other) {
  const std::string shape = shapeOf(one);
  if (shape != shapeOf(other)) return;
  const auto ours = one.words();
  const auto theirs = other.words();
  for (std::size_t argument = 1; argument < ours.size(); ++argument) {
    if (ours[argument] == theirs[argument] || isTtl(ours, argument)) continue;
    const auto ourWords = wordsIn(ours[argument]);
    const auto theirWords = wordsIn(theirs[argument]);
    if (ourWords.size() != theirWords.size() || printable(ours[argument]) != ours[argument]) {
      places_.insert({shape, argument});
      continue;
    }
    for (std::size_t word = 0; word < ourWords.size(); ++word) {
      if (ourWords[word] != theirWords[word]) places_.insert({shape, argument, word});
    }
  }
}

Names TokenPlaces::tokensIn(const Command& command) const {
  const std::string shape = shapeOf(command);
  Names tokens;
  for (auto place = places_.lower_bound({shape});
       place != places_.end() && place->commandShape == shape; ++place) {
    const std::string_view argument = command.words().at(place->argument);
    const auto words = place->word ? wordsIn(argument) : std::vector{argument};
    if (const std::size_t index = place->word.value_or(0); index < words.size())
      tokens.emplace_back(words[index]);
  }
  return tokens;
}

Command TokenTable::withPlaceholders(const Command& command, const TokenPlaces& places) {
  for (std::string& token : places.tokensIn(command)) {
    // In the place of its own token it may also send one that it has read from the server.
    constexpr std::size_t shortestOwn = 3;
    const bool isOthers = token.size() < shortestOwn || !workersNamedIn(token).empty();
    if (!isOthers && std::ranges::count(tokens_, token) == 0) tokens_.push_back(std::move(token));
  }
  return rewrittenBy([&](std::string_view word) { return withPlaceholders(std::string(word)); },
                     command);
}

std::string TokenTable::withPlaceholders(std::string text) const {
  for (std::size_t index = 0; index < tokens_.size(); ++index)
    text = replacedIn(std::move(text), tokens_[index], placeholder(index + 1));
  return text;
}

Reply TokenTable::withRealTokens(Reply reply) const {
  for (std::size_t index = 0; index < tokens_.size(); ++index)
    replaceIn(reply, placeholder(index + 1), tokens_[index]);
  return reply;
}

std::string TokenNames::nameOf(std::size_t number) const {
  return number == 1 ? first_ : first_ + std::to_string(number);
}

std::string TokenNames::named(std::string_view text) {
  std::string result(text);
  for (std::size_t at = 0; (at = result.find(placeholderStart, at)) != std::string::npos; ++at) {
    const std::size_t digits = at + placeholderStart.size();
    const std::size_t end = result.find(placeholderEnd, digits);
    const auto number = parseInteger(std::string_view(result).substr(digits, end - digits));
    if (!number || end == std::string::npos) continue;
    count_ = std::max<std::size_t>(count_, *number);
    result.replace(at, end + 1 - at, nameOf(*number));
  }
  return result;
}

Command TokenNames::named(const Command& command) {
  return rewrittenBy([&](std::string_view word) { return named(word); }, command);
}

Reply TokenNames::withPlaceholders(Reply reply) const {
  for (std::size_t number = count_; number > 0; --number)
    replaceIn(reply, nameOf(number), placeholder(number));
  return reply;
}

}  // namespace locklab
