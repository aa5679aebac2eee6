#include "formats/stored_text.hpp"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <map>

#include "base/embedded.hpp"
#include "base/errors.hpp"
#include "base/language.hpp"
#include "formats/phrases.hpp"

namespace locklab {
namespace {

using Fillings = std::map<std::size_t, std::string>;

/// A message cut at its placeholders: there is one more piece than there are of those.
struct Stencil {
  explicit Stencil(std::string_view message) {
    for (std::size_t open = 0; (open = message.find('{')) < message.find('}');) {
      const std::size_t close = message.find('}');
      if (close == std::string_view::npos) break;
      const std::string_view field = message.substr(open + 1, close - open - 1);
      slots.push_back(parseInteger(field.substr(0, field.find(':'))).value_or(std::ssize(slots)));
      pieces.emplace_back(message.substr(0, open));
      message.remove_prefix(close + 1);
    }
    pieces.emplace_back(message);
    for (const std::string& piece : pieces) fixedBytes += piece.size();
  }

  std::optional<Fillings> fillingsOf(std::string_view text) const {
    if (text.size() < fixedBytes || !text.starts_with(pieces.front()) ||
        !text.ends_with(pieces.back()))
      return std::nullopt;
    if (slots.empty()) return text.size() == fixedBytes ? std::optional(Fillings{}) : std::nullopt;
    text.remove_prefix(pieces.front().size());
    text.remove_suffix(pieces.back().size());
    Fillings found;
    for (std::size_t slot = 0; slot + 1 < slots.size(); ++slot) {
      const std::size_t end = text.find(pieces[slot + 1], 1);
      if (end == std::string_view::npos) return std::nullopt;
      found[slots[slot]] = text.substr(0, end);
      text.remove_prefix(end + pieces[slot + 1].size());
    }
    found[slots.back()] = text;
    return found;
  }

  std::string filled(Fillings fillings) const {
    std::string text = pieces.front();
    for (std::size_t slot = 0; slot < slots.size(); ++slot)
      text += fillings[slots[slot]] + pieces[slot + 1];
    return text;
  }

  Names pieces;
  std::vector<std::size_t> slots;
  std::size_t fixedBytes = 0;
};

struct KnownMessage {
  std::string language;
  Stencil stencil;
  std::string_view key;  ///< As gettext has it: "context\4singular\0plural".

  std::string inReadersLanguage(std::int64_t count) const {
    const std::size_t context = key.find('\4');
    if (context != std::string_view::npos)
      return translation(key.substr(context + 1), std::string(key.substr(0, context)).c_str());
    const std::vector<std::string_view> forms = split(key, '\0');
    if (forms.size() == 1) return translation(key);
    return pluralTranslation(std::string(forms[0]).c_str(), std::string(forms[1]).c_str(), count);
  }
};

/// Boost.Locale looks messages up but cannot list them, so this reads the two tables of a .mo file.
void addMessagesOf(const EmbeddedFile& file, std::vector<KnownMessage>& messages) {
  const auto number = [&](std::size_t offset) {
    std::uint32_t value = 0;
    std::memcpy(&value, file.bytes.substr(offset).data(), sizeof value);
    return std::size_t{value};
  };
  const auto entry = [&](std::size_t table, std::size_t index) {
    return file.bytes.substr(number(table + 8 * index + 4), number(table + 8 * index));
  };
  std::string language = std::filesystem::path(file.name).stem().string();
  std::ranges::replace(language, '_', '-');
  for (std::size_t index = 0; index < number(8); ++index) {
    const std::string_view key = entry(number(12), index);
    if (key.empty()) continue;
    for (const std::string_view form : split(split(key, '\4').back(), '\0'))
      messages.push_back({"en", Stencil(form), key});
    for (const std::string_view form : split(entry(number(16), index), '\0'))
      messages.push_back({language, Stencil(form), key});
  }
}

/// Those with the most fixed text come first, as they are the surest.
const std::vector<KnownMessage>& knownMessages() {
  static const std::vector<KnownMessage> all = [] {
    std::vector<KnownMessage> messages;
    for (const EmbeddedFile& file : embeddedFiles()) {
      if (file.name.ends_with(".mo")) addMessagesOf(file, messages);
    }
    std::ranges::stable_sort(messages, std::greater{},
                             [](const KnownMessage& each) { return each.stencil.fixedBytes; });
    return messages;
  }();
  return all;
}

bool isNameOrNumber(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char each) { return each > ' ' && each < 128; });
}

template <class Parser>
bool isReadBy(Parser parse, std::string_view text) {
  try {
    parse(text);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

std::string retoldWithin(std::string_view text, int depth) {
  // Names and moves are the same in every language.
  if (depth == 0 || isNameOrNumber(text) || isReadBy(parseDirective, text) ||
      isReadBy(parseFault, text))
    return std::string(text);
  // A message as slight as "{} of {}" would fit any sentence, unless only names may fill it.
  constexpr std::size_t telling = 9;
  const std::string reader = currentLanguage();
  for (const KnownMessage& message : knownMessages()) {
    if (message.language == reader) continue;
    std::optional<Fillings> fillings = message.stencil.fillingsOf(text);
    if (!fillings) continue;
    if (message.stencil.fixedBytes < telling &&
        (message.stencil.fixedBytes < 3 ||
         !std::ranges::all_of(*fillings, isNameOrNumber, &Fillings::value_type::second)))
      continue;
    for (auto& [slot, filling] : *fillings) filling = retoldWithin(filling, depth - 1);
    constexpr std::int64_t thousands = 1000;  // A count with commas in it.
    const std::int64_t count = parseInteger((*fillings)[0]).value_or(thousands);
    return Stencil(message.inReadersLanguage(count)).filled(*fillings);
  }
  return std::string(text);
}

}  // namespace

std::string retold(std::string_view text) {
  constexpr int deepestClause = 5;
  constexpr std::size_t longestSentence = 4000;
  return retoldWithin(text, text.size() > longestSentence ? 0 : deepestClause);
}

}  // namespace locklab
