#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "base/text.hpp"

// What a person reads is written in English and looked up in the catalogue of the reader's
// language. po/README.md says how to add a sentence or a language.
namespace locklab {

/// The catalogue's text for `english`, or else `english` itself. Nothing in it is filled in.
std::string translation(std::string_view english, const char* context = nullptr);
std::string pluralTranslation(const char* one, const char* many, std::int64_t count);

/// Marks the text of a constant table for the catalogue. Show it with `translation`.
constexpr const char* translatable(const char* english) {
  return english;
}

/// A whole sentence or label in the reader's language, with its arguments filled in.
template <class... Arguments>
std::string translated(const char* english, const Arguments&... arguments) {
  return fmt::format(fmt::runtime(translation(english)), arguments...);
}

/// For English that has several meanings; `context` tells the translator which one this is.
template <class... Arguments>
std::string translatedIn(const char* context, const char* english, const Arguments&... arguments) {
  return fmt::format(fmt::runtime(translation(english, context)), arguments...);
}

/// The form that goes with `count`, which is the first argument: "1 stall", "12,345 stalls".
template <class... Arguments>
std::string translatedPlural(const char* one, const char* many, std::int64_t count,
                             const Arguments&... arguments) {
  return fmt::format(fmt::runtime(pluralTranslation(one, many, count)), grouped(count),
                     arguments...);
}

/// "en", and a tag such as "zh-CN" for each catalogue.
Names languageTags();
/// What a language's own readers call it.
std::string languageName(std::string_view tag);
std::string currentLanguage();

/// For the whole program, which starts in English. Takes "zh-CN", "zh", "zh_CN.UTF-8" and the like.
/// Throws InputError.
void setLanguage(std::string_view tag);
/// The language that the locale's variables ask for, whether or not that locale is installed.
std::string localeLanguage();
/// Sets the language of `--lang`, which it takes out of `arguments`, or else that of the locale.
/// Says whether there was a `--lang`. Throws InputError.
bool chooseLanguage(Names& arguments);

}  // namespace locklab
