#pragma once

#include "base/language.hpp"

namespace locklab::test {

/// Sets the program's language while it lives; other tests expect English.
class InLanguage {
 public:
  explicit InLanguage(std::string_view tag) { setLanguage(tag); }
  InLanguage(const InLanguage&) = delete;
  InLanguage& operator=(const InLanguage&) = delete;
  ~InLanguage() { setLanguage("en"); }
};

}  // namespace locklab::test
