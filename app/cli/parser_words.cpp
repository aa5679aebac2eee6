#include "parser_words.hpp"

#include <regex>

#include "base/language.hpp"

namespace locklab::cli {

namespace {

/// CLI11 pads its first column by bytes, and a Chinese character has more of them than columns.
class TrueWidthFormatter : public CLI::Formatter {
 public:
  std::string make_option(const CLI::Option* option, bool isPositional) const override {
    std::string line = Formatter::make_option(option, isPositional);
    const std::string details = make_option_opts(option);
    if (const std::size_t at = line.find(details); at != std::string::npos)
      line.insert(at + details.size(), details.size() - displayWidth(details), ' ');
    return line;
  }
};

}  // namespace

void translateHelp(CLI::App& app) {
  app.formatter(std::make_shared<TrueWidthFormatter>());
  app.get_formatter()->label("Excludes", translated("Excludes"));
  app.get_formatter()->label("REQUIRED", translated("REQUIRED"));
  app.get_formatter()->label("Usage", translated("Usage"));
  app.get_formatter()->label("Positionals", translated("Positionals"));
  app.option_defaults()->group(translated("Options"));
  app.set_help_flag("-h,--help", translated("Print this help message and exit"));
}

// CLI11 gives only a finished English sentence, so the names are taken out of that.
std::string refusalText(const CLI::ParseError& error) {
  std::string english = error.what();
  std::smatch parts;
  const auto reads = [&](const char* pattern) {
    return std::regex_match(english, parts, std::regex(pattern));
  };
  if (english.size() > 1000) return english;  // std::regex recurses once for each character.
  if (reads(R"((\S+) is required)")) return translated("{} is required", parts.str(1));
  if (reads(R"((\S+) excludes (\S+))"))
    return translated("{} excludes {}", parts.str(1), parts.str(2));
  if (reads(R"((\S+): (\d+) required (.*) missing)"))
    return translated("{}: {} required {} missing", parts.str(1), parts.str(2), parts.str(3));
  if (reads("Could not convert: (.*)")) return translated("Could not convert: {}", parts.str(1));
  return english;
}

}  // namespace locklab::cli
