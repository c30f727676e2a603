#pragma once

#include "core/psystem/plingua/plingua_syntax.h"

namespace rotorlab::psystem {

/// A position in the tokens of a file, which can parse the expressions there. All calls may throw InputError.
class Cursor {
 public:
  Cursor(std::vector<Token> tokens, bool isVersion5) : tokens_(std::move(tokens)), isVersion5_(isVersion5) {}

  const Token& peek(std::size_t ahead = 0) const {
    return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
  }
  Token take();
  bool sees(std::string_view text, std::size_t ahead = 0) const { return peek(ahead).text == text; }
  bool seesName(std::size_t ahead = 0) const { return peek(ahead).sort == Token::Sort::Name; }
  bool accept(std::string_view text);

  /// Matches a keyword in any letter case, but only before a name, so that the word can also name an object.
  bool acceptKeyword(std::string_view word);

  /// `purpose` is such as "to end the statement".
  void expect(std::string_view text, std::string_view purpose);
  std::string name(std::string_view what);

  /// Fails with a message that says what was expected, or why the token is not allowed.
  [[noreturn]] void refuse(std::string_view wanted) const;

  Expression expression();
  Expression atom();
  Expression indexedName(std::string_view what);

  /// Reads up to and including the closing sign.
  std::vector<Expression> expressionsUntil(std::string_view closing);

  /// Limits the depth of nesting, so that no input overflows the stack.
  class Hierarchy {
   public:
    explicit Hierarchy(Cursor& cursor);
    Hierarchy(const Hierarchy&) = delete;
    Hierarchy& operator=(const Hierarchy&) = delete;
    ~Hierarchy() { --cursor_->depth_; }

   private:
    Cursor* cursor_;
  };

 private:
  Expression chain(std::size_t level);
  Expression applied();

  std::vector<Token> tokens_;
  bool isVersion5_;
  std::size_t next_ = 0;
  int depth_ = 0;
};

}  // namespace rotorlab::psystem
