#pragma once

#include "story/card/statements.hpp"

// Each changes how code reads, and not what it sends to Redis.
namespace locklab::card {

/// Removes what only tells the judge or the checker, and the branches that this leaves empty.
void dropBookkeeping(Block& block);
/// Removes the statements that `unwanted` picks, and the branches that this leaves empty.
void dropStatements(Block& block, const std::function<bool(const Statement&)>& unwanted);
/// A catch and the statement after it become a finally.
void catchToFinally(Block& block);
/// A reply that only the next statement looks at needs no name.
void inlineVariables(Block& block);
/// Java's words for those of C++.
void translateWords(Block& block);
/// In code, but not in comments or scripts. `pattern` is a regular expression.
void replaceInCode(Block& block, const std::string& pattern, const std::string& replacement);
/// The groups of the first match, the whole match first; empty if there is none.
Names groupsIn(const std::string& text, const std::string& pattern);

}  // namespace locklab::card
