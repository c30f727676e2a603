#include "core/psystem/plingua/plingua_tokens.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/support/text.h"

namespace rotorlab::psystem {
namespace {

constexpr std::string_view digits = "0123456789";
constexpr std::string_view nameLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";

bool continuesCharacter(char byte) {
  return (static_cast<unsigned char>(byte) & 0xc0U) == 0x80;
}

std::size_t runOf(std::string_view text, std::string_view allowed, std::size_t from) {
  return std::min(text.find_first_not_of(allowed, from), text.size());
}

std::size_t numberLength(std::string_view text) {
  std::size_t end = runOf(text, digits, 0);
  for (const std::string_view mark : {".", "e", "E", "e+", "E+", "e-", "E-"}) {
    const std::size_t from = end + mark.size();
    if (text.substr(end).starts_with(mark) && runOf(text, digits, from) > from)
      end = runOf(text, digits, from);
  }
  return end;
}

std::pair<Token::Sort, std::size_t> firstTokenOf(std::string_view text) {
  using enum Token::Sort;
  if (digits.find(text[0]) != std::string_view::npos) return {Number, numberLength(text)};
  if (runOf(text, nameLetters, 0) > 0) return {Name, runOf(text, nameLetters, 0)};
  if (text[0] == '@') return {Directive, runOf(text, nameLetters, 1)};
  if (const std::size_t end = text[0] == '"' ? text.find_first_of("\"\n", 1) : 0;
      end > 0 && end < text.size() && text[end] == '"')
    return {Quoted, end + 1};
  for (const std::string_view symbol :
       {"<-->", "-->", "->", "<=", "=<", "<>", "!=", "+=", "::", "==", ">=", "||", "&&"}) {
    if (text.starts_with(symbol)) return {Symbol, symbol.size()};
  }
  if (std::string_view("{}[]()<>=+-*/%^,;:'#!").find(text[0]) != std::string_view::npos) return {Symbol, 1};
  return {Stray, std::find_if_not(text.begin() + 1, text.end(), continuesCharacter) - text.begin()};
}

/// The length of the white space or the comment with which the text begins.
std::size_t blankLength(std::string_view text, const Position& at) {
  if (text.starts_with("//")) return std::min(text.find('\n'), text.size());
  if (text.starts_with("\u00a0")) return 2;
  if (!text.starts_with("/*")) return runOf(text, " \t\n\r\f\x1a", 0);
  const std::size_t end = text.find("*/", 2);
  if (end == std::string_view::npos) at.refuse("this comment is never closed with */.");
  return end + 2;
}

/// A comment that lacks its end is closed by the next comment, and hides the statements between the two.
void doubtIfItRunsOn(std::string_view blank, const Position& at, std::vector<Doubt>& doubts) {
  if (!blank.starts_with("/*") || blank.find_first_of(";{") > blank.rfind("/*")) return;
  doubts.push_back({at, fmt::format("this comment has another /* in it, so its own */ may be missing. "
                                    "Everything up to the */ in line {} is ignored.",
                                    at.line + std::ranges::count(blank, '\n'))});
}

}  // namespace

std::vector<Token> tokensOf(const std::string& source, const std::string& fileName,
                            std::vector<Doubt>& doubts) {
  constexpr std::size_t mostTokens = 10'000'000;
  const std::array<std::array<std::string_view, 2>, 3> synonyms = {
      {{"->", "-->"}, {"=<", "<="}, {"!=", "<>"}}};
  std::vector<Token> tokens;
  Position at{std::make_shared<std::string>(fileName)};
  for (std::string_view rest = source; !rest.empty();) {
    std::size_t length = blankLength(rest, at);
    doubtIfItRunsOn(rest.substr(0, length), at, doubts);
    if (length == 0) {
      if (tokens.size() == mostTokens) at.refuse("the file has more than ten million words and signs.");
      Token& token = tokens.emplace_back(Token{.at = at});
      std::tie(token.sort, length) = firstTokenOf(rest);
      token.text =
          token.sort == Token::Sort::Directive ? lowerCase(rest.substr(0, length)) : rest.substr(0, length);
      for (const auto& [other, usual] : synonyms) {
        if (token.text == other) token.text = usual;
      }
    }
    for (const char byte : rest.substr(0, length)) {
      at.column += continuesCharacter(byte) ? 0 : 1;
      if (byte == '\n') at = {at.file, at.line + 1, 1};
    }
    rest.remove_prefix(length);
  }
  tokens.push_back({Token::Sort::End, "", at});
  return tokens;
}

}  // namespace rotorlab::psystem
