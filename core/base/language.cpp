#include "base/language.hpp"

#include <algorithm>
#include <atomic>
#include <boost/locale/gnu_gettext.hpp>
#include <boost/locale/message.hpp>
#include <climits>
#include <cstdlib>
#include <filesystem>
#include <locale>

#include "base/embedded.hpp"
#include "base/errors.hpp"

namespace locklab {
namespace {

constexpr auto englishTag = "en";

/// "zh_CN.UTF-8@pinyin" is "zh-CN".
std::string tagOfLocale(std::string_view locale) {
  std::string tag(trimmed(locale.substr(0, locale.find_first_of(".@"))));
  std::ranges::replace(tag, '_', '-');
  return tag;
}

/// One language's compiled gettext catalogue, read from the program itself.
class MessageCatalogue {
 public:
  explicit MessageCatalogue(const EmbeddedFile& file)
      : tag_(tagOfLocale(std::filesystem::path(file.name).stem().string())) {
    boost::locale::gnu_gettext::messages_info source;
    source.language = tag_;
    source.encoding = "UTF-8";
    source.paths = {"po"};
    source.domains.emplace_back("locklab");
    source.callback = [bytes = file.bytes](const std::string&, const std::string&) {
      return std::vector<char>(bytes.begin(), bytes.end());
    };
    owner_ = std::locale(owner_, boost::locale::gnu_gettext::create_messages_facet<char>(source));
  }

  const std::string& tag() const { return tag_; }
  const auto& messages() const {
    return std::use_facet<boost::locale::message_format<char>>(owner_);
  }

 private:
  std::string tag_;
  std::locale owner_ = std::locale::classic();
};

const std::vector<MessageCatalogue>& messageCatalogues() {
  static const std::vector<MessageCatalogue> all = [] {
    std::vector<MessageCatalogue> found;
    for (const EmbeddedFile& file : embeddedFiles()) {
      if (file.name.ends_with(".mo")) found.emplace_back(file);
    }
    return found;
  }();
  return all;
}

/// Null for English. Like the locale that it stands for, it is the whole program's.
std::atomic<const MessageCatalogue*>& chosenCatalogue() {
  static std::atomic<const MessageCatalogue*> chosen = nullptr;
  return chosen;
}

const MessageCatalogue* catalogueTagged(std::string_view tag) {
  const auto found = std::ranges::find(messageCatalogues(), tag, &MessageCatalogue::tag);
  return found == messageCatalogues().end() ? nullptr : &*found;
}

/// The locale's own tag if there is a catalogue for it, or else that of the same language.
std::optional<std::string> nearestTag(std::string_view locale) {
  const std::string wanted = tagOfLocale(locale);
  std::optional<std::string> nearest;
  for (const std::string& tag : languageTags()) {
    if (sameIgnoringCase(tag, wanted)) return tag;
    if (!nearest && sameIgnoringCase(split(tag, '-').front(), split(wanted, '-').front()))
      nearest = tag;
  }
  return nearest;
}

std::string_view firstVariableSet(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    const char* value = secure_getenv(name);
    if (value != nullptr && *value != '\0') return value;
  }
  return {};
}

}  // namespace

std::string translation(std::string_view english, const char* context) {
  std::string text(english);
  const MessageCatalogue* catalogue = chosenCatalogue();
  // The entry for the empty text is the catalogue's header.
  if (catalogue == nullptr || text.empty()) return text;
  const char* found = catalogue->messages().get(0, context, text.c_str());
  return found == nullptr ? text : found;
}

std::string pluralTranslation(const char* one, const char* many, std::int64_t count) {
  if (const MessageCatalogue* catalogue = chosenCatalogue(); catalogue != nullptr) {
    const auto number = static_cast<int>(std::clamp<std::int64_t>(count, 0, INT_MAX));
    if (const char* found = catalogue->messages().get(0, nullptr, one, number); found != nullptr)
      return found;
  }
  return count == 1 ? one : many;
}

Names languageTags() {
  Names tags{englishTag};
  for (const MessageCatalogue& catalogue : messageCatalogues()) tags.push_back(catalogue.tag());
  return tags;
}

std::string languageName(std::string_view tag) {
  // TRANSLATORS: Give the name of your own language, not its word for English.
  constexpr const char* ownName = translatable("English");
  const MessageCatalogue* catalogue = catalogueTagged(tag);
  if (catalogue == nullptr) return ownName;
  const char* found = catalogue->messages().get(0, nullptr, ownName);
  return found == nullptr ? catalogue->tag() : found;
}

std::string currentLanguage() {
  const MessageCatalogue* catalogue = chosenCatalogue();
  return catalogue == nullptr ? englishTag : catalogue->tag();
}

void setLanguage(std::string_view tag) {
  const std::optional<std::string> nearest = nearestTag(tag);
  if (!nearest) {
    throw InputError(translated("unknown language '{}'; choose from {}",
                                shortened(printable(tag), 60), listed(languageTags(), "or")));
  }
  chosenCatalogue() = catalogueTagged(*nearest);
}

std::string localeLanguage() {
  const std::string_view locale = firstVariableSet({"LC_ALL", "LC_MESSAGES", "LANG"});
  // As in gettext, LANGUAGE comes first, unless a script has asked for the C locale.
  if (locale == "C" || locale == "POSIX") return englishTag;
  std::vector<std::string_view> wanted = split(firstVariableSet({"LANGUAGE"}), ':');
  wanted.push_back(locale);
  for (const std::string_view candidate : wanted) {
    if (const auto tag = nearestTag(candidate)) return *tag;
  }
  return englishTag;
}

bool chooseLanguage(Names& arguments) {
  constexpr std::string_view joinedFlag = "--lang=";
  setLanguage(localeLanguage());
  bool given = false;
  for (auto word = arguments.begin(); word != arguments.end() && *word != "--";) {
    if (word->starts_with(joinedFlag)) {
      setLanguage(word->substr(joinedFlag.size()));
      word = arguments.erase(word);
    } else if (*word == "--lang") {
      if (word + 1 == arguments.end())
        throw InputError(translated("--lang needs a language: {}", listed(languageTags(), "or")));
      setLanguage(word[1]);
      word = arguments.erase(word, word + 2);
    } else {
      ++word;
      continue;
    }
    given = true;
  }
  return given;
}

}  // namespace locklab
