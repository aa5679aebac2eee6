#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace locklab {

using Names = std::vector<std::string>;

std::string lowered(std::string_view text);
bool sameIgnoringCase(std::string_view left, std::string_view right);
std::string_view trimmed(std::string_view text);

/// The pieces between separators, empty ones included.
std::vector<std::string_view> split(std::string_view text, char separator);
std::string joined(const Names& pieces, std::string_view separator);

std::optional<std::int64_t> parseInteger(std::string_view text);

/// "12,345"
std::string grouped(std::int64_t number);
/// In English only; see `translatedPlural`. "1 stall", "2 stalls"; give `many` where adding an s
/// "A", "A and B", "A, B and C", in the reader's language. The other conjunction is "or".
std::string listed(const Names& items, std::string_view conjunction = "and");

/// Escapes control characters and broken UTF-8, so that no user's text can steer a terminal.
std::string printable(std::string_view text);
/// Cuts to at most `most` characters, the last of them then an ellipsis.
std::string shortened(std::string_view text, std::size_t most);
std::size_t characterCount(std::string_view text);
/// The columns that it takes in a terminal, where a Chinese character takes two.
std::size_t displayWidth(std::string_view text);
/// Lines of at most `width` columns, except where a single word is wider.
Names wrapped(std::string_view text, std::size_t width);

/// "unknown lock 'tll'; did you mean 'ttl'?", or the choices where none is near.
/// Here and in `choose`, `what` is English that the catalogue translates.
std::string unknownName(std::string_view what, std::string_view given, const Names& known);
/// The position of `given` in `known`, whatever its case and padding. Throws InputError.
std::size_t choose(std::string_view what, std::string_view given, const Names& known);

/// With "…" in place of the login of anything like a server's URL.
std::string withoutPassword(std::string_view text);

/// Unguessable hexadecimal digits.
std::string randomHex(std::size_t digits);

}  // namespace locklab
