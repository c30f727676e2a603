#include "core/psystem/plingua/plingua_values.h"

#include <fmt/core.h>

#include <cmath>

namespace rotorlab::psystem {
namespace {

constexpr double largestExact = 0x1p53;

Values::Number appliedTo(const std::string& function, Values::Number operand) {
  if (function == "@log") return {std::log2(operand.value), false};
  if (function == "@ceil") return {std::ceil(operand.value)};
  if (function == "@floor") return {std::floor(operand.value)};
  if (function == "double_t") return {operand.value, false};
  if (function == "long_t") return {std::trunc(operand.value)};
  if (function == "@max0") return {std::max(operand.value, 0.0), operand.isWhole};
  return {function == "-" ? -operand.value : operand.value, operand.isWhole};
}

}  // namespace

void Values::spend(double work, const Position& at) {
  foresee(work, at);
  work_ += work;
}

void Values::foresee(double work, const Position& at) const {
  constexpr double budget = 6e7;
  if (work_ + work > budget)
    at.refuse(
        "the program is too large: it repeats for more than 60 million operations. Narrow its ranges, or "
        "check that its recursion ends.");
}

Values::Number Values::of(const Expression& expression) {
  spend(1, expression.at);
  Number result{expression.number, expression.form == Expression::Form::Whole};
  if (expression.form == Expression::Form::Name) return variable(expression);
  if (expression.form == Expression::Form::Function)
    result = expression.text == "@random" ? randomBelow(of(expression.operands[0]), expression.at)
                                          : appliedTo(expression.text, of(expression.operands[0]));
  if (expression.form == Expression::Form::Chain) {
    result = of(expression.operands[0]);
    for (std::size_t i = 0; i < expression.text.size(); ++i)
      result =
          combined(expression.text[i], result, of(expression.operands[i + 1]), expression.operands[i + 1].at);
  }
  if (!std::isfinite(result.value)) expression.at.refuse("this has no finite value.");
  return result;
}

Values::Number Values::randomBelow(Number limit, const Position& at) {
  if (limit.value < 1)
    at.refuse(fmt::format("random(n) needs an n of at least 1, but this is {}.", limit.value));
  if (!random_) random_.emplace(seed_ ? seed_() : 1);
  return {std::floor(random_->between(0, std::floor(limit.value)))};
}

Values::Number Values::combined(char operation, Number left, Number right, const Position& at) {
  const bool isWhole = left.isWhole && right.isWhole;
  if ((operation == '/' || operation == '%') && right.value == 0) at.refuse("this divides by zero.");
  switch (operation) {
    case '+': return {left.value + right.value, isWhole};
    case '-': return {left.value - right.value, isWhole};
    case '*': return {left.value * right.value, isWhole};
    case '%': return {std::fmod(left.value, right.value), isWhole};
    case '/':
      return {isVersion5_ && isWhole ? std::trunc(left.value / right.value) : left.value / right.value,
              isWhole};
    default: break;
  }
  if (!isVersion5_) return {std::pow(left.value, right.value), isWhole};
  if (!isWhole || std::abs(left.value) + std::abs(right.value) > largestExact)
    at.refuse("in P-Lingua 5, ^ is exclusive or, and needs whole numbers.");
  if (!firstExclusiveOr_) firstExclusiveOr_ = at;
  return {
      static_cast<double>(static_cast<std::int64_t>(left.value) ^ static_cast<std::int64_t>(right.value))};
}

std::int64_t Values::wholeOf(const Expression& expression, const char* role) {
  const double value = of(expression).value;
  if (value != std::floor(value) || std::abs(value) > largestExact)
    expression.at.refuse(
        fmt::format("{} must be a whole number of at most 15 digits, but this is {}.", role, value));
  return static_cast<std::int64_t>(value);
}

std::string Values::nameOf(const Expression& name) {
  spend(2 + static_cast<double>(name.text.size()) / 8, name.at);
  std::string text = name.text;
  char separator = '{';
  for (const Expression& index : name.operands) {
    text += separator + std::to_string(wholeOf(index, "an index"));
    separator = ',';
  }
  return name.operands.empty() ? text : text + '}';
}

Values::Number Values::variable(const Expression& name) {
  const std::string key = name.operands.empty() ? name.text : nameOf(name);
  for (const Scope* scope : {&scopes_.back(), &scopes_.front()}) {
    if (const auto found = scope->find(key); found != scope->end()) return found->second;
  }
  const std::optional<double> given = given_ ? given_(key) : std::nullopt;
  if (!given)
    name.at.refuse(
        fmt::format("the variable '{0}' has no value here. Set it with let, give it a range, or pass --set "
                    "let.{0}=VALUE.",
                    key));
  return scopes_.front()[key] = {*given, *given == std::floor(*given)};
}

// In P-Lingua 5 a module changes a global. Before that, it made a local of the same name.
void Values::let(const std::string& name, Number value) {
  const bool isGlobal = isVersion5_ && !local().contains(name) && scopes_.front().contains(name);
  (isGlobal ? scopes_.front() : local())[name] = value;
}

}  // namespace rotorlab::psystem
