#include "core/psystem/plingua/plingua_cursor.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/support/text.h"

namespace rotorlab::psystem {

Cursor::Hierarchy::Hierarchy(Cursor& cursor) : cursor_(&cursor) {
  constexpr int deepest = 500;
  if (cursor.depth_ == deepest)
    cursor.peek().at.refuse(
        fmt::format("brackets are nested more than {} deep. @mu(h) += builds deeper trees.", deepest));
  ++cursor.depth_;
}

Token Cursor::take() {
  Token token = peek();
  ++next_;
  return token;
}

bool Cursor::accept(std::string_view text) {
  if (!sees(text)) return false;
  ++next_;
  return true;
}

bool Cursor::acceptKeyword(std::string_view word) {
  return seesName(1) && lowerCase(peek().text) == word && accept(peek().text);
}

void Cursor::expect(std::string_view text, std::string_view purpose) {
  if (!accept(text)) refuse(fmt::format("'{}' {}", text, purpose));
}

std::string Cursor::name(std::string_view what) {
  if (!seesName()) refuse(what);
  return take().text;
}

void Cursor::refuse(std::string_view wanted) const {
  const Token& token = peek();
  if (sees("::")) token.at.refuse("probabilities belong to the rules of @model<probabilistic>.");
  if (sees("<-->")) token.at.refuse("<--> belongs to the rules of @model<tissue_division>.");
  std::string advice;
  const Token& before = tokens_[std::clamp<std::size_t>(next_, 1, tokens_.size()) - 1];
  if (wanted.starts_with("';'") && before.at.line < token.at.line)
    advice = fmt::format(" It may be missing at the end of line {}.", before.at.line);
  if (token.sort == Token::Sort::Number && sees("*", 1) && seesName(2))
    advice = fmt::format(" The number of copies follows the object, as in {}*{}.", peek(2).text.substr(0, 40),
                         token.text.substr(0, 40));
  if (sees(",") && before.sort == Token::Sort::Number && peek(1).sort == Token::Sort::Number)
    advice = " A decimal number has a point, as in 0.3.";
  if (sees("<") && sees("-->", 1)) advice = " In a tissue, the arrow of a swap is <-->, with two dashes.";
  if (sees("==") || sees(">=") || sees("||") || sees("&&") || sees(">"))
    advice =
        " Ranges are written 1<=i<=n, and the only condition is i<>j; the comparisons and logic of P-Lingua "
        "5 are not supported.";
  if (token.sort == Token::Sort::Stray && token.text.size() > 1)
    advice = " Outside comments only ASCII is allowed; a word processor may have changed a quote or a dash.";
  const std::string found =
      token.sort == Token::Sort::End ? "the file ends" : fmt::format("found '{}'", token.text.substr(0, 40));
  token.at.refuse(fmt::format("expected {}, but {}.{}", wanted, found, advice));
}

Expression Cursor::expression() {
  return chain(0);
}

// In P-Lingua 5, ^ is exclusive or, and binds least.
Expression Cursor::chain(std::size_t level) {
  using Levels = std::array<std::string_view, 3>;
  const Levels levels = isVersion5_ ? Levels{"^", "+-", "*/%"} : Levels{"+-", "*/%", "^"};
  if (level == levels.size()) return applied();
  Expression result{.form = Expression::Form::Chain, .at = peek().at};
  result.operands.push_back(chain(level + 1));
  while (peek().text.size() == 1 && levels[level].find(peek().text[0]) != std::string_view::npos) {
    result.text += take().text;
    result.operands.push_back(chain(level + 1));
  }
  return result.text.empty() ? std::move(result.operands[0]) : std::move(result);
}

Expression Cursor::applied() {
  if (!sees("@log") && !sees("@ceil") && !sees("@floor") && !sees("@max0")) return atom();
  const Hierarchy hierarchy(*this);
  const Token function = take();
  Expression result{.form = Expression::Form::Function, .text = function.text, .at = function.at};
  result.operands.push_back(applied());
  return result;
}

Expression Cursor::atom() {
  const Hierarchy hierarchy(*this);
  const Position at = peek().at;
  if (sees("-") || sees("+")) {
    Expression result{.form = Expression::Form::Function, .text = take().text, .at = at};
    result.operands.push_back(atom());
    return result;
  }
  if (peek().sort == Token::Sort::Number) {
    const std::string text = take().text;
    const std::optional<double> number = parseNumber(text);
    if (!number) at.refuse(fmt::format("'{}' is not a number that can be held.", text.substr(0, 40)));
    return {.form = text.find_first_of(".eE") == std::string::npos ? Expression::Form::Whole
                                                                   : Expression::Form::Decimal,
            .number = *number,
            .at = at};
  }
  if (sees("(") && (sees("double_t", 1) || sees("long_t", 1)) && sees(")", 2)) {
    Expression cast{.form = Expression::Form::Function, .text = peek(1).text, .at = at};
    next_ += 3;
    cast.operands.push_back(atom());
    return cast;
  }
  if (sees("(", 1) && (sees("ceil") || sees("floor") || sees("random"))) {
    Expression call{.form = Expression::Form::Function, .text = "@" + take().text, .at = at};
    call.operands.push_back(atom());
    return call;
  }
  if (!accept("(")) {
    Expression variable = indexedName("a number or a variable");
    if (sees("("))
      at.refuse("of P-Lingua 5's calls in expressions, only ceil, floor and random are supported.");
    return variable;
  }
  Expression inner = expression();
  expect(")", "to close the bracket");
  return inner;
}

Expression Cursor::indexedName(std::string_view what) {
  Expression result{.form = Expression::Form::Name, .at = peek().at};
  result.text = name(what);
  if (accept("{")) result.operands = expressionsUntil("}");
  return result;
}

std::vector<Expression> Cursor::expressionsUntil(std::string_view closing) {
  std::vector<Expression> list;
  if (closing == ")" && accept(closing)) return list;
  do {
    list.push_back(expression());
  } while (accept(","));
  expect(closing, "or ','");
  return list;
}

}  // namespace rotorlab::psystem
