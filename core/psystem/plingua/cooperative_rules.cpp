#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/psystem/plingua/system_builder.h"

namespace rotorlab::psystem {
namespace {

bool namesAnObject(const Bracket& bracket) {
  return !bracket.inside.list.empty() || std::ranges::any_of(bracket.children, namesAnObject);
}

bool hasDissolution(const Bracket& bracket) {
  return bracket.inside.dissolves || std::ranges::any_of(bracket.children, hasDissolution);
}

}  // namespace

Id SystemBuilder::labelOf(const Bracket& bracket, const Position& at) {
  if (!bracket.label) at.refuse("a membrane of this rule lacks its label.");
  return labelOf(*bracket.label);
}

void SystemBuilder::addCooperativeRule(const RuleSyntax& syntax, const Position& at) {
  if (syntax.sides.empty())
    at.refuse("the right side of this rule has no membrane. Write it as in [a]'h --> b []'h.");
  if (hasDissolution(syntax.left) || syntax.outside.dissolves || syntax.products.dissolves ||
      std::ranges::any_of(syntax.sides[0].children, hasDissolution) ||
      (system_.model != Model::Transition && std::ranges::any_of(syntax.sides, hasDissolution)))
    at.refuse("@d can stand only in a transition system, in a rule such as [a --> b,@d]'h.");
  if (!namesAnObject(syntax.left) && syntax.outside.list.empty() &&
      !(syntax.swaps && namesAnObject(syntax.sides[0])))
    at.refuse("a rule must take at least one object.");

  CooperativeRule rule;
  readWeights(rule, syntax, at);
  if (isTissue(system_.model)) {
    readTissueRule(rule, syntax, at);
  } else if (system_.model == Model::Probabilistic && !syntax.left.children.empty()) {
    readMove(rule, syntax, at);
  } else {
    readNestedRule(rule, syntax, at);
  }
  if (rule.taken.empty() && rule.takenOutside.empty() && (!syntax.swaps || rule.made.empty())) {
    warn(at, "this rule takes no object in its membrane or round it, so it is left out.");
  } else if (rule.probability > 0) {
    if (rule.dissolves) closedToSkin_.try_emplace(rule.label, at);
    system_.cooperativeRules.push_back(std::move(rule));
    rulePlaces_.push_back(at);
  }
}

void SystemBuilder::readWeights(CooperativeRule& rule, const RuleSyntax& syntax, const Position& at) {
  constexpr double rounding = 1e-9;
  if (syntax.priority) {
    const std::int64_t priority = values_->wholeOf(*syntax.priority, "a priority");
    if (priority < 1 || priority >= none)
      at.refuse(fmt::format("priorities count from 1, the highest, but this is {}.", priority));
    rule.priority = static_cast<Id>(priority);
  }
  if (!syntax.probability) return;
  rule.probability = values_->of(*syntax.probability).value;
  if (rule.probability < -rounding || rule.probability > 1 + rounding)
    syntax.probability->at.refuse(
        fmt::format("a probability must be from 0 to 1, but this is {}.", rule.probability));
}

void SystemBuilder::readTissueRule(CooperativeRule& rule, const RuleSyntax& syntax, const Position& at) {
  const auto isPlain = [](const Bracket& cell) {
    return cell.children.empty() && cell.charge == Charge::Neutral;
  };
  if (!isPlain(syntax.left) || !std::ranges::all_of(syntax.sides, isPlain) || !syntax.outside.list.empty() ||
      !syntax.products.list.empty() || syntax.sides.size() != (syntax.swaps ? 1 : 2))
    at.refuse(
        "a rule of a tissue swaps objects, as in [u]'i <--> [v]'j, or divides a cell, as in [a]'i --> [b]'i "
        "[c]'i.");
  rule.label = labelOf(syntax.left, at);
  rule.taken = multisetOf(syntax.left.inside, at);
  rule.made = multisetOf(syntax.sides[0].inside, at);
  if (syntax.swaps) {
    rule.elsewhere = {{labelOf(syntax.sides[0], at), rule.made, rule.taken}};
    return;
  }
  for (const Bracket& daughter : syntax.sides) {
    if (daughter.label && labelOf(*daughter.label) != rule.label)
      at.refuse("a division cannot change a cell's label.");
  }
  rule.madeInSister = multisetOf(syntax.sides[1].inside, at);
  closedToSkin_.try_emplace(rule.label, at);
}

void SystemBuilder::readNestedRule(CooperativeRule& rule, const RuleSyntax& syntax, const Position& at) {
  const Bracket& after = syntax.sides[0];
  rule.label = labelOf(syntax.left, at);
  if (syntax.sides.size() > 1) at.refuse("membranes do not divide in this model.");
  if (after.label && labelOf(*after.label) != rule.label)
    at.refuse("a rule cannot change a membrane's label.");
  if (system_.model == Model::Transition &&
      (syntax.left.charge != Charge::Neutral || after.charge != Charge::Neutral))
    at.refuse("the membranes of a transition system have no charges.");
  if (syntax.left.environment) rule.environment = labelOf(*syntax.left.environment);
  rule.charge = syntax.left.charge;
  rule.chargeAfter = after.charge;
  rule.taken = multisetOf(syntax.left.inside, at);
  rule.made = multisetOf(after.inside, at);
  rule.takenOutside = multisetOf(syntax.outside, at);
  rule.madeOutside = multisetOf(syntax.products, at);
  rule.dissolves = after.inside.dissolves;
  for (const Bracket& child : syntax.left.children)
    rule.elsewhere.push_back({labelOf(child, at), multisetOf(child.inside, at)});
  for (const Bracket& child : after.children) {
    const auto same =
        std::ranges::find(rule.elsewhere, labelOf(child, at), &CooperativeRule::Elsewhere::label);
    if (same == rule.elsewhere.end() || !same->made.empty())
      at.refuse("a child that gets objects must stand once on each side, as in [a []'2 --> [b]'2]'1.");
    same->made = multisetOf(child.inside, at);
  }
}

/// The rule belongs to the environment that the objects leave.
void SystemBuilder::readMove(CooperativeRule& rule, const RuleSyntax& syntax, const Position& at) {
  const std::vector<Bracket>& before = syntax.left.children;
  if (std::ranges::count_if(before, namesAnObject) != 1 || !syntax.left.inside.list.empty() ||
      !syntax.outside.list.empty() || !syntax.products.list.empty() || syntax.sides.size() > 1 ||
      !syntax.sides[0].inside.list.empty())
    at.refuse(
        "a rule between environments takes objects from one of them, as in [[a]'101 []'102]'p --> [[]'101 "
        "[b]'102]'p.");
  const Bracket& origin = *std::ranges::find_if(before, namesAnObject);
  rule.label = labelOf(origin, at);
  rule.charge = rule.chargeAfter = origin.charge;
  rule.taken = multisetOf(origin.inside, at);
  for (const Bracket& target : syntax.sides[0].children) {
    const Multiset made = multisetOf(target.inside, at);
    if (labelOf(target, at) == rule.label) {
      std::ranges::copy(made, std::back_inserter(rule.made));
    } else if (!made.empty()) {
      rule.elsewhere.push_back({labelOf(target, at), {}, made});
    }
  }
  if (tidy(rule.made) != none) at.refuse("the copies of an object add up to more than 64 bits can count.");
}

void SystemBuilder::finishTissue(const Position& end) {
  if (std::ranges::any_of(system_.start, [](const Compartment& cell) { return cell.depth > 1; }))
    end.refuse("the cells of a tissue lie side by side in their environment, as in @mu = [[]'1 []'2]'0;");
  Compartment& environment = system_.start[0];
  for (const Stock stock : std::exchange(environment.contents, {})) system_.unlimited.push_back(stock.object);
  const auto canRunOut = [&](Id label, const Multiset& stocks) {
    return std::ranges::any_of(stocks, [&](Stock stock) {
      return label != environment.label || !system_.isUnlimited(stock.object);
    });
  };
  // A rule is found by an object on its first side, so that side must have one that can run out.
  for (std::size_t index = 0; index < rulePlaces_.size(); ++index) {
    CooperativeRule& rule = system_.cooperativeRules[index];
    if (canRunOut(rule.label, rule.taken)) continue;
    if (rule.elsewhere.empty() || !canRunOut(rule.elsewhere[0].label, rule.made))
      rulePlaces_[index].refuse(
          "this rule takes only objects that never run out, so it would apply without end.");
    std::swap(rule.label, rule.elsewhere[0].label);
    std::swap(rule.taken, rule.made);
    std::swap(rule.elsewhere[0].taken, rule.elsewhere[0].made);
  }
  if (system_.model != Model::TissueSeparation) return;
  // P-Lingua 5 has no @ms2, and its authors' example lists that alphabet in an @ms(2) that it then replaces.
  if (const auto label = labelIds_.find("2");
      system_.secondAlphabet.empty() && label != labelIds_.end() && replaced_.contains(label->second)) {
    const Initial& listed = replaced_.at(label->second);
    for (const Stock stock : listed.stocks) system_.secondAlphabet.push_back(stock.object);
    warn(listed.at,
         "there is no @ms2, so the objects that @ms(2) had up to here are taken as those that a separation "
         "gives to the second cell.");
  }
  if (system_.secondAlphabet.empty())
    end.refuse(
        "the program never says which objects a separation gives to the second cell. List them with @ms2 += "
        "a, b;");
  std::ranges::sort(system_.secondAlphabet);
}

void SystemBuilder::finishCooperative(const Position& end) {
  if (isTissue(system_.model)) finishTissue(end);
  checkLabelsOfRules();
  warnOfMissingChildren();
  warnOfUnsuppliedObjects();
  if (const std::optional<Position>& at = values_->firstExclusiveOr())
    warn(*at, "this file includes a model of P-Lingua 5, in which ^ is exclusive or, and not a power.");
}

}  // namespace rotorlab::psystem
