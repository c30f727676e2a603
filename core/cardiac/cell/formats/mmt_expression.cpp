#include "core/cardiac/cell/formats/mmt_expression.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numbers>

#include "core/support/errors.h"
#include "core/support/text.h"

namespace rotorlab {
namespace {

bool isLetter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

bool isDigit(char c) {
  return c >= '0' && c <= '9';
}

/// For the operators of other languages.
const char* adviceOn(std::string_view rest) {
  if (std::string_view("&|<>").find(rest[0]) != std::string_view::npos)
    return " Join comparisons with 'and' or 'or'.";
  if (rest[0] == '=') return " Equality is written '=='.";
  return rest[0] == '*' ? " A power is written '^'." : "";
}

const std::map<std::string, Op>& plainFunctions() {
  static const std::map<std::string, Op> functions = {
      {"exp", Op::Exp},   {"log", Op::Log}, {"sqrt", Op::Sqrt},   {"sin", Op::Sin},
      {"cos", Op::Cos},   {"tan", Op::Tan}, {"asin", Op::Asin},   {"acos", Op::Acos},
      {"atan", Op::Atan}, {"abs", Op::Abs}, {"floor", Op::Floor}, {"ceil", Op::Ceil}};
  return functions;
}

}  // namespace

std::size_t nameLength(std::string_view text) {
  if (text.empty() || !isLetter(text[0])) return 0;
  const auto inName = [](char c) { return isLetter(c) || isDigit(c) || c == '_' || c == '.'; };
  return static_cast<std::size_t>(std::ranges::find_if_not(text, inName) - text.begin());
}

/// Recursive descent, with Myokit's precedence: "and" and "or" are equal, and a^b^c is (a^b)^c.
class FormulaReader::Parser {
 public:
  Parser(FormulaReader& reader, const Formula& formula, const Resolver& resolve)
      : reader_(reader),
        graph_(reader.graph_),
        place_(formula.place),
        rest_(formula.text),
        resolve_(resolve) {}

  Expr whole() {
    const Expr result = logic();
    if (trim(rest_).empty()) return result;
    failAtRest("an operator");
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const { throw InputError(place_, cause); }

  [[noreturn]] void failAtRest(const std::string& expected) const {
    constexpr std::size_t longestQuoted = 30;
    const std::string_view rest = trim(rest_);
    if (rest.empty()) fail(fmt::format("the expression ends where {} should follow.", expected));
    const bool decimalComma = rest.size() > 1 && rest[0] == ',' && isDigit(rest[1]);
    fail(fmt::format("expected {} at '{}'.{}", expected, rest.substr(0, longestQuoted),
                     decimalComma ? " Write numbers with a decimal point: here a comma separates arguments."
                                  : adviceOn(rest)));
  }

  bool take(std::string_view token) {
    rest_ = trim(rest_);
    if (!rest_.starts_with(token) || (isLetter(token[0]) && nameLength(rest_) != token.size())) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!take(token)) failAtRest(fmt::format("'{}'", token));
  }

  Expr choose(Expr condition, Expr ifTrue, Expr ifFalse) {
    return graph_.make(Op::Select, condition, ifTrue, ifFalse);
  }
  Expr opposite(Expr condition) { return graph_.make(Op::Equal, condition, graph_.number(0)); }

  Expr logic() {
    for (Expr left = comparison();;) {
      if (take("and")) {
        const Expr right = comparison();
        left = choose(left, right, graph_.number(0));
      } else if (take("or")) {
        const Expr right = comparison();
        left = choose(left, graph_.number(1), right);
      } else {
        return left;
      }
    }
  }

  Expr comparison() {
    const Expr left = sum();
    if (take("==")) return graph_.make(Op::Equal, left, sum());
    if (take("!=")) return opposite(graph_.make(Op::Equal, left, sum()));
    if (take("<=")) return graph_.make(Op::LessOrEqual, left, sum());
    if (take(">=")) return graph_.make(Op::LessOrEqual, sum(), left);
    if (take("<")) return graph_.make(Op::Less, left, sum());
    if (take(">")) return graph_.make(Op::Less, sum(), left);
    return left;
  }

  Expr sum() {
    for (Expr left = product();;) {
      if (take("+")) {
        left = graph_.add(left, product());
      } else if (take("-")) {
        left = graph_.subtract(left, product());
      } else {
        return left;
      }
    }
  }

  Expr product() {
    for (Expr left = prefixed(true);;) {
      if (take("*")) {
        left = graph_.multiply(left, prefixed(true));
      } else if (take("//")) {
        left = graph_.make(Op::Floor, graph_.divide(left, prefixed(true)));
      } else if (take("/")) {
        left = graph_.divide(left, prefixed(true));
      } else if (take("%")) {
        const Expr right = prefixed(true);
        left =
            graph_.subtract(left, graph_.multiply(right, graph_.make(Op::Floor, graph_.divide(left, right))));
      } else {
        return left;
      }
    }
  }

  /// Every recursion passes through here, so this is where the limits on depth and size are checked.
  Expr prefixed(bool withPowers) {
    constexpr int deepest = 1000;
    constexpr int mostTerms = 200'000;
    if (++reader_.depth_ > deepest)
      fail("expressions are nested too deeply here. Does a function call itself?");
    if (++reader_.terms_ > mostTerms) fail(fmt::format("the model has more than {} terms.", mostTerms));
    Expr result = noExpr;
    if (take("-")) {
      result = graph_.make(Op::Negate, prefixed(true));
    } else if (take("+")) {
      result = prefixed(true);
    } else if (take("not")) {
      result = opposite(prefixed(true));
    } else {
      result = primary();
      while (withPowers && take("^")) result = graph_.make(Op::Power, result, prefixed(false));
    }
    --reader_.depth_;
    return result;
  }

  Expr primary() {
    if (take("(")) {
      const Expr inner = logic();
      expect(")");
      return inner;
    }
    if (nameLength(rest_) == 0) return literal();
    const std::string name = takeName();
    if (!take("(")) return resolve_(name, false);
    if (name == "dot") {
      const std::string state = takeName();
      expect(")");
      return resolve_(state, true);
    }
    std::vector<Expr> arguments = {logic()};
    while (take(",")) arguments.push_back(logic());
    expect(")");
    return call(name, arguments);
  }

  std::string takeName() {
    rest_ = trim(rest_);
    std::string name(rest_.substr(0, nameLength(rest_)));
    if (name.empty()) failAtRest("a name");
    rest_.remove_prefix(name.size());
    return name;
  }

  /// A unit after a number is only documentation. Myokit does not convert it either.
  Expr literal() {
    double value = 0;
    const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), value);
    if (error == std::errc::result_out_of_range) fail("a number here is too large or too small.");
    if (error != std::errc()) failAtRest("a number, a name or '('");
    rest_ = {end, rest_.end()};
    if (take("[")) {
      if (rest_.find(']') == std::string_view::npos) fail("a unit's '[' is never closed.");
      rest_.remove_prefix(rest_.find(']') + 1);
    }
    return graph_.number(value);
  }

  Expr call(const std::string& name, const std::vector<Expr>& arguments) {
    const auto need = [&](bool countIsRight, const std::string& count) {
      if (!countIsRight) fail(fmt::format("{}() takes {}, not {}.", name, count, arguments.size()));
    };
    if (reader_.functions_.contains(name)) return expand(overloadOf(name, arguments.size()), arguments);
    if (name == "factorial" && arguments.size() == 1) return factorial(arguments[0]);
    if (name == "if" || name == "piecewise") {
      need(arguments.size() % 2 == 1 && arguments.size() > 1,
           "pairs of a condition and a value and then a last value");
      Expr result = arguments.back();
      for (std::size_t i = arguments.size() - 1; i > 0; i -= 2)
        result = choose(arguments[i - 2], arguments[i - 1], result);
      return result;
    }
    if (name == "polynomial" && arguments.size() > 1) {
      Expr sum = arguments.back();
      for (std::size_t i = arguments.size() - 1; i-- > 1;)
        sum = graph_.add(arguments[i], graph_.multiply(arguments[0], sum));
      return sum;
    }
    if (name == "opiecewise" || name == "spline") {
      need(arguments.size() % 2 == 0 && arguments.size() > 2,
           "a variable, and then pieces with the points that part them");
      Expr result = arguments.back();
      for (std::size_t i = arguments.size() - 2; i > 0; i -= 2)
        result = choose(graph_.make(Op::Less, arguments[0], arguments[i]), arguments[i - 1], result);
      return result;
    }
    if (name == "log" && arguments.size() == 2) {
      const Expr logarithm = graph_.make(Op::Log, arguments[0]);
      return graph_.divide(logarithm, graph_.make(Op::Log, arguments[1]));
    }
    if (name != "log10" && !plainFunctions().contains(name)) failOnUnknown(name);
    need(arguments.size() == 1, "1 argument");
    if (name != "log10") return graph_.make(plainFunctions().at(name), arguments[0]);
    const Expr logarithm = graph_.make(Op::Log, arguments[0]);
    return graph_.multiply(logarithm, graph_.number(std::numbers::log10e));
  }

  /// Of two with the same number of arguments, the later one counts.
  const MmtFunction& overloadOf(const std::string& name, std::size_t arguments) const {
    const MmtFunction* found = nullptr;
    std::string counts;
    for (auto [own, end] = reader_.functions_.equal_range(name); own != end; ++own) {
      if (own->second.parameters.size() == arguments) found = &own->second;
      counts += fmt::format("{}{}", counts.empty() ? "" : " or ", own->second.parameters.size());
    }
    if (found == nullptr)
      fail(fmt::format("{}() takes {} argument{}, not {}.", name, counts, counts == "1" ? "" : "s",
                       arguments));
    return *found;
  }

  /// It is not a number unless `n` is whole and at least 0. From 171 on it overflows.
  Expr factorial(Expr n) {
    const Expr one = graph_.number(1);
    const Expr isWhole = graph_.make(Op::Equal, graph_.make(Op::Floor, graph_.make(Op::Abs, n)), n);
    Expr result = choose(isWhole, one, graph_.number(NAN));
    for (int i = 2; i <= 171; ++i) {
      const Expr factor = graph_.number(i);
      result = graph_.multiply(result, choose(graph_.make(Op::Less, n, factor), one, factor));
    }
    return result;
  }

  [[noreturn]] void failOnUnknown(const std::string& name) const {
    std::vector<std::string> known = {"if", "piecewise", "log10"};
    for (const auto& entry : plainFunctions()) known.push_back(entry.first);
    for (const auto& entry : reader_.functions_) known.push_back(entry.first);
    fail(fmt::format("unknown function '{}'. {}", name, suggestion(name, known)));
  }

  Expr expand(const MmtFunction& function, const std::vector<Expr>& arguments) {
    return reader_.read(function.body, [&](const std::string& name, bool rate) {
      const auto parameter = std::ranges::find(function.parameters, name);
      if (rate || parameter == function.parameters.end()) {
        throw InputError(function.body.place,
                         fmt::format("a function may use only its arguments, not '{}'.", name));
      }
      return arguments[static_cast<std::size_t>(parameter - function.parameters.begin())];
    });
  }

  FormulaReader& reader_;
  Graph& graph_;
  const std::string& place_;
  std::string_view rest_;
  const Resolver& resolve_;
};

Expr FormulaReader::read(const Formula& formula, const Resolver& resolve) {
  return Parser(*this, formula, resolve).whole();
}

}  // namespace rotorlab
