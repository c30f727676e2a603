#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/psystem/plingua/system_builder.h"
#include "core/support/text.h"

namespace rotorlab::psystem {
namespace {

bool mentions(const Expression& expression, const std::string& variable) {
  if (expression.form == Expression::Form::Name && expression.operands.empty())
    return expression.text == variable;
  return std::ranges::any_of(expression.operands,
                             [&](const Expression& operand) { return mentions(operand, variable); });
}

class Interpreter {
 public:
  Interpreter(const Program& program, GivenValues given, GivenSeed seed)
      : program_(&program),
        values_(program.isVersion5, std::move(given), std::move(seed)),
        builder_(values_, program.model) {}

  System system() {
    for (const Doubt& doubt : program_->doubts) builder_.warn(doubt.at, doubt.text);
    for (const Statement& global : program_->globals) run(global);
    perform({.form = Statement::Form::Call, .at = program_->end, .target = {.text = "main"}});
    return builder_.finish(program_->end);
  }

 private:
  using Ranges = std::vector<const RangeSyntax*>;
  static constexpr double workOfAValue = 4;

  void run(const Statement& statement) {
    constexpr std::size_t deepest = 2000;
    values_.spend(2, statement.at);
    depth_ += 1 + statement.ranges.size();
    if (depth_ > deepest)
      statement.at.refuse(
          fmt::format("calls and ranges are nested more than {} deep. The recursion may never end; stop it "
                      "with a condition, as in call f(n-1) : n<>0;",
                      deepest));
    const Ranges loops = loopsOf(statement);
    double foreseen = 0;
    // A block or a call may change the variables on which its own ranges depend.
    const bool isPlain =
        statement.form == Statement::Form::Rule || statement.form == Statement::Form::AddObjects;
    if (!loops.empty() && isPlain) foresee(statement, loops, 0, foreseen);
    repeat(statement, loops, 0);
    depth_ -= 1 + statement.ranges.size();
  }

  /// Orders the loops from the outermost in. The rightmost is outermost, unless its bounds use a variable
  /// from further left.
  Ranges loopsOf(const Statement& statement) {
    Ranges waiting;
    for (const RangeSyntax& range : statement.ranges) {
      if (!range.variable.empty()) waiting.insert(waiting.begin(), &range);
    }
    const auto isReady = [&](const RangeSyntax* range) {
      return std::ranges::none_of(waiting, [&](const RangeSyntax* other) {
        return other != range &&
               (mentions(range->low, other->variable) || mentions(range->high, other->variable)) &&
               !values_.knows(other->variable);
      });
    };
    Ranges ordered;
    while (!waiting.empty()) {
      values_.spend(static_cast<double>(waiting.size() * waiting.size()), statement.at);
      auto next = std::ranges::find_if(waiting, isReady);
      if (next == waiting.end()) next = waiting.begin();
      if (next != waiting.begin())
        builder_.warn(statement.at,
                      "a range uses a variable from its left, which other simulators refuse. The rightmost "
                      "range is the outermost loop.");
      ordered.push_back(*next);
      waiting.erase(next);
    }
    return ordered;
  }

  /// The values that a range takes, with the present values of the outer ones.
  struct Span {
    double first = 0;
    double count = 0;
  };

  Span spanOf(const RangeSyntax& range) {
    constexpr double longestRange = 1e7;
    const double low = values_.of(range.low).value;
    const double high = values_.of(range.high).value;
    const double first = range.excludesLow ? std::floor(low) + 1 : std::ceil(low);
    const double count = (range.excludesHigh ? std::ceil(high) - 1 : std::floor(high)) - first + 1;
    if (count > longestRange)
      range.low.at.refuse(fmt::format(
          "the range of {} has {:.4g} values, and at most ten million are allowed.", range.variable, count));
    return {first, std::max(count, 0.0)};
  }

  template <typename Body>
  void forEachValue(const RangeSyntax& range, Span span, const Body& body) {
    auto outer = values_.local().extract(range.variable);
    for (int i = 0; i < span.count; ++i) {
      values_.local()[range.variable] = {span.first + i};
      body();
    }
    values_.local().erase(range.variable);
    values_.local().insert(std::move(outer));
  }

  /// Adds up the least work that nested ranges can take, without doing it, so that a statement that is far
  /// too large is refused before it fills the memory.
  void foresee(const Statement& statement, const Ranges& loops, std::size_t level, double& work) {
    constexpr double leastForARule = 17;
    const Span span = spanOf(*loops[level]);
    const bool isInnermost = level + 1 == loops.size();
    const bool makesRules =
        isInnermost && statement.form == Statement::Form::Rule && loops.size() == statement.ranges.size();
    work += span.count * (workOfAValue + (makesRules ? leastForARule : 0));
    values_.foresee(work, statement.at);
    if (!isInnermost) forEachValue(*loops[level], span, [&] { foresee(statement, loops, level + 1, work); });
  }

  void repeat(const Statement& statement, const Ranges& loops, std::size_t level) {
    if (level == loops.size()) {
      const auto holds = [&](const RangeSyntax& range) {
        return !range.variable.empty() || values_.of(range.low).value != values_.of(range.high).value;
      };
      if (std::ranges::all_of(statement.ranges, holds)) perform(statement);
      return;
    }
    const Span span = spanOf(*loops[level]);
    values_.spend(workOfAValue * span.count, statement.at);
    // A range that depends on a variable may well be empty for some of its values.
    const auto isNumber = [](const Expression& bound) { return bound.form == Expression::Form::Whole; };
    if (span.count == 0 && isNumber(loops[level]->low) && isNumber(loops[level]->high))
      builder_.warn(
          loops[level]->low.at,
          fmt::format("the range of {} is empty, so the statement does nothing.", loops[level]->variable));
    forEachValue(*loops[level], span, [&] { repeat(statement, loops, level + 1); });
  }

  void perform(const Statement& statement) {
    using enum Statement::Form;
    switch (statement.form) {
      case Block:
        for (const Statement& inner : statement.block) run(inner);
        return;
      case Call: call(statement); return;
      case Let: values_.let(values_.nameOf(statement.target), values_.of(statement.value)); return;
      case Tree: builder_.setTree(statement.rule.left, statement.at); return;
      case Graft: builder_.graft(statement.label, statement.rule.left, statement.at); return;
      case Rule: builder_.addRule(statement.rule, statement.at); return;
      case FirstAlphabet:
      case SecondAlphabet: builder_.addToAlphabet(statement); return;
      case SetObjects:
      case AddObjects: builder_.addObjects(statement);
    }
  }

  void call(const Statement& statement) {
    const std::string& name = statement.target.text;
    const auto found = program_->modules.find(lowerCase(name));
    if (found == program_->modules.end()) statement.at.refuse(fmt::format("there is no module '{}'.", name));
    const Module& module = found->second;
    const std::vector<Expression>& arguments = statement.target.operands;
    if (arguments.size() != module.parameters.size())
      statement.at.refuse(fmt::format("the module '{}' takes {} arguments, but is given {}.", name,
                                      module.parameters.size(), arguments.size()));
    values_.spend(20, statement.at);
    Values::Scope scope;
    for (std::size_t i = 0; i < arguments.size(); ++i) scope[module.parameters[i]] = values_.of(arguments[i]);
    values_.enter(std::move(scope));
    for (const Statement& inner : module.body) run(inner);
    values_.leave();
  }

  const Program* program_;
  Values values_;
  SystemBuilder builder_;
  std::size_t depth_ = 0;
};

}  // namespace

System expand(const Program& program, const GivenValues& given, const GivenSeed& seed) {
  try {
    return Interpreter(program, given, seed).system();
  } catch (const InputError& error) {
    if (program.doubts.empty()) throw;
    throw withDoubt(error, program.doubts.front());
  }
}

}  // namespace rotorlab::psystem
