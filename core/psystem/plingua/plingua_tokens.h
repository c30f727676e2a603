#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/support/errors.h"

namespace rotorlab::psystem {

struct Position {
  std::shared_ptr<const std::string> file;
  int line = 1;
  int column = 1;

  std::string text() const { return *file + ":" + std::to_string(line) + ":" + std::to_string(column); }
  [[noreturn]] void refuse(const std::string& reason) const { throw InputError(text(), reason); }
};

struct Token {
  /// A directive is in lower case, with its "@". A stray is anything that the language does not have.
  enum class Sort : std::uint8_t { Name, Number, Directive, Quoted, Symbol, Stray, End };

  Sort sort = Sort::End;
  std::string text;
  Position at;
};

/// Something that is allowed, but is probably a mistake.
struct Doubt {
  Position at;
  std::string text;
};

/// The last token marks the end of the file. Throws InputError only for a comment that is never closed. One
/// that seems to have run on into the next comment is added to `doubts`.
std::vector<Token> tokensOf(const std::string& source, const std::string& fileName,
                            std::vector<Doubt>& doubts);

}  // namespace rotorlab::psystem
