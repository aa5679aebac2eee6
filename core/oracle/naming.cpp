#include "oracle/naming.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace locklab {
namespace {

// Letters only, as a script may take a real token apart with a pattern such as %w+.
constexpr std::string_view tokenStart = "qZq";
constexpr std::string_view tokenEnd = "zQz";

/// Calls `visit` with the position of each marked token's letter.
template <class Visit>
void forEachToken(std::string_view text, const Visit& visit) {
  for (std::size_t at = 0; (at = text.find(tokenStart, at)) != std::string_view::npos; ++at) {
    const std::size_t letter = at + tokenStart.size();
    if (letter < text.size() && text[letter] >= 'A' && text[letter] <= 'Z' &&
        text.substr(letter + 1).starts_with(tokenEnd)) {
      visit(letter);
    }
  }
}

}  // namespace

std::string markedToken(int index) {
  return std::string(tokenStart).append(1, static_cast<char>('A' + index)).append(tokenEnd);
}

Renaming::Renaming() {
  std::iota(to_.begin(), to_.end(), 0);
}

Renaming Renaming::swapping(int one, int other) {
  Renaming renaming;
  renaming.set(one, other);
  renaming.set(other, one);
  return renaming;
}

void Renaming::apply(std::string& text) const {
  forEachToken(text,
               [&](std::size_t at) { text[at] = static_cast<char>('A' + of(text[at] - 'A')); });
}

void Renaming::apply(WorkerId& worker) const {
  if (worker != WorkerId::nobody) worker = workerAt(of(indexOf(worker)));
}

void Renaming::apply(Command& command) const {
  Names words;
  for (const std::string_view word : command.words()) apply(words.emplace_back(word));
  command = Command::fromWords(words);
}

void Renaming::apply(Reply& reply) const {
  apply(reply.text);
  for (Reply& item : reply.items) apply(item);
}

std::string withTokens(std::string_view text, const std::function<std::string(int)>& tokenOf) {
  std::string result;
  std::size_t done = 0;
  forEachToken(text, [&](std::size_t letter) {
    result.append(text.substr(done, letter - tokenStart.size() - done))
        .append(tokenOf(text[letter] - 'A'));
    done = letter + 1 + tokenEnd.size();
  });
  return result.append(text.substr(done));
}

std::string withPlainNames(std::string_view text) {
  return withTokens(text,
                    [](int index) { return nameOf(workerAt(index == selfIndex ? 0 : index)); });
}

bool hasRealToken(std::string_view text, int workers) {
  const auto isLetter = [](char letter) {
    return std::isalpha(static_cast<unsigned char>(letter)) != 0;
  };
  for (const auto* start = text.begin();
       (start = std::find_if(start, text.end(), isLetter)) != text.end();) {
    const auto* const end = std::find_if_not(start, text.end(), isLetter);
    const std::string_view word(std::exchange(start, end), end);
    const auto worker = workerNamed(word);
    if (worker && indexOf(*worker) < workers && word == nameOf(*worker)) return true;
  }
  return false;
}

std::vector<int> workersNamedIn(std::string_view text) {
  std::vector<int> named;
  forEachToken(text, [&](std::size_t at) {
    const int index = text[at] - 'A';
    if (index < seatCount && std::ranges::count(named, index) == 0) named.push_back(index);
  });
  return named;
}

}  // namespace locklab
