#include "core/cardiac/cell/formats/mathml.h"

#include <fmt/format.h>
#include <cmath>
#include <map>
#include <numbers>

#include <array>
#include "core/support/text.h"

namespace rotorlab {
namespace {

/// MathML functions of one argument, written with the functions that .mmt has. The argument arrives in
/// brackets if it needs them.
const std::map<std::string, std::string>& patternsOfFunctions() {
  static const std::map<std::string, std::string> patterns = {
      {"sec", "(1 / cos({0}))"},
      {"csc", "(1 / sin({0}))"},
      {"cot", "(1 / tan({0}))"},
      {"arcsec", "acos(1 / {0})"},
      {"arccsc", "asin(1 / {0})"},
      {"arccot", "atan(1 / {0})"},
      {"sinh", "((exp({0}) - exp(-{0})) / 2)"},
      {"cosh", "((exp({0}) + exp(-{0})) / 2)"},
      {"tanh", "(1 - 2 / (exp(2 * {0}) + 1))"},
      {"csch", "(2 / (exp({0}) - exp(-{0})))"},
      {"sech", "(2 / (exp({0}) + exp(-{0})))"},
      {"coth", "(1 + 2 / (exp(2 * {0}) - 1))"},
      {"arcsinh", "log({0} + sqrt({0}^2 + 1))"},
      {"arccosh", "log({0} + sqrt({0}^2 - 1))"},
      {"arctanh", "(log((1 + {0}) / (1 - {0})) / 2)"},
      {"arccsch", "log(1 / {0} + sqrt(1 / {0}^2 + 1))"},
      {"arcsech", "log(1 / {0} + sqrt(1 / {0}^2 - 1))"},
      {"arccoth", "(log(({0} + 1) / ({0} - 1)) / 2)"},
      {"factorial", "factorial({0})"},
      {"not", "(not {0})"}};
  return patterns;
}

}  // namespace

pugi::xml_node withoutSemantics(pugi::xml_node node) {
  while (tagOf(node) == "semantics" && !elementsIn(node).empty()) node = elementsIn(node)[0];
  return node;
}

std::pair<pugi::xml_node, pugi::xml_node> MathWriter::subjectOf(pugi::xml_node node) const {
  node = withoutSemantics(node);
  if (tagOf(node) == "ci") return {node, {}};
  const std::vector<pugi::xml_node> parts = elementsIn(node);
  if (tagOf(node) != "apply" || parts.empty() || tagOf(parts[0]) != "diff") return {};
  const std::vector<pugi::xml_node> bounds = elementsIn(node, "bvar");
  if (bounds.size() != 1 || elementsIn(bounds[0], "ci").size() != 1 || elementsIn(node, "ci").size() != 1)
    file_->refuse(node, "<diff> needs one <bvar> and one variable.");
  for (const pugi::xml_node holder : {node, bounds[0]}) {
    for (const pugi::xml_node degree : elementsIn(holder, "degree")) {
      if (elementsIn(degree).size() != 1 || textOf(elementsIn(degree)[0]) != "1")
        file_->refuse(degree, "only first derivatives are supported. Write this one as two.");
    }
  }
  return {elementsIn(node, "ci")[0], elementsIn(bounds[0], "ci")[0]};
}

MathWriter::Term MathWriter::numberOf(pugi::xml_node node) const {
  std::vector<std::string> parts(1);
  for (const pugi::xml_node child : node.children()) {
    if (tagOf(child) == "sep") {
      parts.emplace_back();
    } else {
      parts.back() += trim(child.value());
    }
  }
  if (file_->number(node, "base", 10) != 10) file_->refuse(node, "numbers must be in base 10.");
  const bool isRatio = attributeOf(node, "type") == "rational" && parts.size() == 2;
  const std::string text = join(parts, "e");
  const double value = isRatio ? parseNumber(parts[0]).value_or(NAN) / parseNumber(parts[1]).value_or(NAN)
                               : parseNumber(text).value_or(NAN);
  if (!std::isfinite(value)) file_->refuse(node, whyNotANumber(text) + ".");
  return {formatExact(value), std::signbit(value) ? Binding::Sum : Binding::Atom};
}

MathWriter::Term MathWriter::piecewiseOf(pugi::xml_node node) const {
  std::vector<std::string> arguments;
  std::string otherwise;
  std::string lastValue;
  for (const pugi::xml_node piece : file_->partsOf(node, {"piece", "otherwise"})) {
    const std::vector<pugi::xml_node> parts = elementsIn(piece);
    if (parts.size() != (tagOf(piece) == "piece" ? 2 : 1))
      file_->refuse(piece, "a <piece> has a value and a condition, and <otherwise> a value alone.");
    if (parts.size() == 1) {
      otherwise = textOf(parts[0]);
      continue;
    }
    lastValue = textOf(parts[0]);
    arguments.insert(arguments.end(), {textOf(parts[1]), lastValue});
  }
  // Where no condition holds, MathML leaves the value undefined, so the last piece can serve.
  arguments.push_back(otherwise.empty() ? lastValue : otherwise);
  if (arguments.back().empty()) file_->refuse(node, "<piecewise> is empty.");
  return {fmt::format("{}({})",
                      std::array{"", "if", "piecewise"}.at(std::min<std::size_t>(arguments.size() / 2, 2)),
                      join(arguments, ", "))};
}

std::optional<MathWriter::Term> MathWriter::chained(const std::string& operation,
                                                    const std::vector<Term>& operands) {
  using enum Binding;
  static const std::map<std::string, std::pair<const char*, Binding>> signs = {
      {"plus", {" + ", Sum}},        {"minus", {" - ", Sum}},       {"times", {" * ", Product}},
      {"divide", {" / ", Product}},  {"power", {"^", Power}},       {"and", {" and ", Logic}},
      {"or", {" or ", Logic}},       {"xor", {" != ", Comparison}}, {"eq", {" == ", Comparison}},
      {"neq", {" != ", Comparison}}, {"lt", {" < ", Comparison}},   {"gt", {" > ", Comparison}},
      {"leq", {" <= ", Comparison}}, {"geq", {" >= ", Comparison}}};
  if (!signs.contains(operation) || operands.empty()) return std::nullopt;
  if (operation == "minus" && operands.size() == 1) return Term{"-" + operands[0].atLeast(Atom), Sum};
  const auto [sign, binding] = signs.at(operation);
  const bool takesAnyNumber =
      operation == "plus" || operation == "times" || binding == Logic || binding == Comparison;
  if ((operands.size() != 2 && !takesAnyNumber) || (operands.size() < 2 && binding == Comparison))
    return std::nullopt;

  const auto tighter = static_cast<Binding>(static_cast<int>(binding) + 1);
  Term result = operands[0];
  for (std::size_t i = 1; i < operands.size(); ++i) {
    const std::string right = sign + operands[i].atLeast(tighter);
    if (i > 1 && binding == Comparison && operation != "xor") {
      result = {result.text + " and " + operands[i - 1].atLeast(tighter) + right, Logic};
    } else {
      result = {result.atLeast(binding == Sum || binding == Product ? binding : tighter) + right, binding};
    }
  }
  return result;
}

std::optional<MathWriter::Term> MathWriter::called(const std::string& operation,
                                                   const std::vector<Term>& operands) {
  static const std::map<std::string, std::string> plain = {
      {"exp", "exp"},     {"ln", "log"},       {"log", "log10"},  {"root", "sqrt"}, {"abs", "abs"},
      {"floor", "floor"}, {"ceiling", "ceil"}, {"sin", "sin"},    {"cos", "cos"},   {"tan", "tan"},
      {"arcsin", "asin"}, {"arccos", "acos"},  {"arctan", "atan"}};
  if (operands.empty()) return std::nullopt;
  std::string text = operands[0].atLeast(Binding::Atom);
  if (operands.size() == 1 && plain.contains(operation))
    return Term{plain.at(operation) + "(" + operands[0].text + ")"};
  if (operands.size() == 1 && patternsOfFunctions().contains(operation))
    return Term{fmt::format(fmt::runtime(patternsOfFunctions().at(operation)), text)};
  if (operands.size() == 2 && operation == "rem")
    return Term{fmt::format("if({0} < 0, -(-{0} % abs({1})), {0} % abs({1}))", text, operands[1].text)};
  if (operands.size() == 2 && operation == "quotient")
    return Term{fmt::format("if({0} / {1} < 0, ceil({0} / {1}), floor({0} / {1}))", text,
                            operands[1].atLeast(Binding::Atom))};
  if ((operation != "min" && operation != "max") || operands.size() > 8) return std::nullopt;
  for (std::size_t i = 1; i < operands.size(); ++i)
    text = fmt::format("if({0} {2} {1}, {0}, {1})", text, operands[i].atLeast(Binding::Sum),
                       operation == "min" ? '<' : '>');
  return Term{text};
}

MathWriter::Term MathWriter::applied(pugi::xml_node node) const {
  const std::vector<pugi::xml_node> parts = elementsIn(node);
  if (parts.empty()) file_->refuse(node, "<apply> is empty.");
  const std::string operation = tagOf(parts[0]);
  std::vector<Term> operands;
  std::optional<Term> qualifier;
  for (std::size_t i = 1; i < parts.size(); ++i) {
    const bool qualifies =
        (tagOf(parts[i]) == "degree" || tagOf(parts[i]) == "logbase") && elementsIn(parts[i]).size() == 1;
    if (qualifies) {
      qualifier = termOf(elementsIn(parts[i])[0]);
    } else {
      operands.push_back(termOf(parts[i]));
    }
  }
  if (qualifier && operands.size() == 1 && operation == "root")
    return {fmt::format("if({1} % 2 == 1 and {0} < 0, -(abs({0})^(1 / {1})), {0}^(1 / {1}))",
                        operands[0].atLeast(Binding::Atom), qualifier->atLeast(Binding::Atom))};
  if (qualifier && operands.size() == 1 && operation == "log")
    return {fmt::format("log({}, {})", operands[0].text, qualifier->text)};
  if (const std::optional<Term> term = chained(operation, operands)) return *term;
  if (const std::optional<Term> term = called(operation, operands)) return *term;
  file_->refuse(parts[0], fmt::format("there is no operator <{}> of {} argument{}.", operation,
                                      operands.size(), operands.size() == 1 ? "" : "s"));
}

MathWriter::Term MathWriter::termOf(pugi::xml_node node) const {
  constexpr std::size_t longest = 1 << 20;
  static const std::map<std::string, double> constants = {{"pi", std::numbers::pi},
                                                          {"exponentiale", std::numbers::e},
                                                          {"true", 1},
                                                          {"false", 0},
                                                          {"infinity", 1e38}};
  node = withoutSemantics(node);
  const std::string tag = tagOf(node);
  if (const auto [variable, by] = subjectOf(node); !variable.empty()) return {name_(variable, by)};
  if (tag == "cn") return numberOf(node);
  if (tag == "notanumber") return {"log(-1)"};
  if (constants.contains(tag)) return {formatExact(constants.at(tag))};
  if (tag != "piecewise" && tag != "apply")
    file_->refuse(node, fmt::format("unknown element <{}> in an expression.", tag));
  Term term = tag == "apply" ? applied(node) : piecewiseOf(node);
  if (term.text.size() > longest)
    file_->refuse(node, "this expression is longer than a million letters when written out.");
  return term;
}

}  // namespace rotorlab
