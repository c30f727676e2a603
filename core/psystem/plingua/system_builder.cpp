#include "core/psystem/plingua/system_builder.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

namespace rotorlab::psystem {
namespace {

Id numbered(const std::string& name, std::unordered_map<std::string, Id>& ids,
            std::vector<std::string>& names) {
  const auto [entry, isNew] = ids.try_emplace(name, static_cast<Id>(names.size()));
  if (isNew) names.push_back(name);
  return entry->second;
}

std::string keyOf(const Rule& rule) {
  std::string key;
  const auto add = [&key](auto value) {
    key.append(std::bit_cast<std::array<char, sizeof(value)>>(value).data(), sizeof(value));
  };
  add(std::array{rule.label, rule.object, rule.made[0], rule.made[1]});
  add(std::array{rule.charge, rule.charges[0], rule.charges[1]});
  add(rule.kind);
  for (const Stock stock : rule.products) add(std::array<Count, 2>{stock.object, stock.count});
  return key;
}

}  // namespace

void SystemBuilder::warn(const Position& at, const std::string& text) {
  constexpr std::size_t mostWarnings = 10;
  if (warnedAt_.size() > mostWarnings || !warnedAt_.insert(at.text()).second) return;
  system_.warnings.push_back(
      at.text() + ": " +
      (warnedAt_.size() > mostWarnings ? "further warnings, from here on, are left out." : text));
}

Id SystemBuilder::labelOf(const LabelSyntax& label) {
  return numbered(
      label.isName ? values_->nameOf(label.value) : std::to_string(values_->wholeOf(label.value, "a label")),
      labelIds_, system_.labels);
}

Multiset SystemBuilder::multisetOf(const Items& items, const Position& at) {
  Multiset stocks;
  for (const Item& item : items.list) {
    const double count = item.multiplicity ? values_->of(*item.multiplicity).value : 1;
    if (count < 0 || count > 0x1p53)
      item.object.at.refuse(fmt::format("a multiplicity must be from 0 to 2^53, but this is {}.", count));
    if (count != std::floor(count))
      warn(item.object.at,
           fmt::format("the multiplicity {} is rounded down to {}.", count, std::floor(count)));
    stocks.push_back(
        {numbered(values_->nameOf(item.object), objectIds_, system_.objects), static_cast<Count>(count)});
  }
  if (tidy(stocks) != none) at.refuse("the copies of an object add up to more than 64 bits can count.");
  return stocks;
}

Id SystemBuilder::productOf(const Items& items, const Position& at) {
  const Multiset stocks = multisetOf(items, at);
  if (stocks.size() > 1 || (stocks.size() == 1 && stocks[0].count > 1))
    at.refuse(fmt::format(
        "a rule that sends, dissolves or divides makes at most one object in each place, but this makes {}.",
        system_.textOf(stocks, 5)));
  return stocks.empty() ? none : stocks[0].object;
}

Id SystemBuilder::plant(const Bracket& tree, const Position& at) {
  values_->spend(20, at);
  if (tree.inside.dissolves) at.refuse("@d can stand only on the right of a rule.");
  const auto index = static_cast<Id>(nodes_.size());
  const Id label = tree.label ? labelOf(*tree.label) : 0;
  nodes_.push_back({{.label = label, .charge = tree.charge, .contents = multisetOf(tree.inside, at)},
                    tree.environment ? labelOf(*tree.environment) : none});
  nodesLabelled_[label].push_back(index);
  for (const Bracket& child : tree.children) {
    const Id planted = plant(child, at);
    nodes_[index].children.push_back(planted);
  }
  return index;
}

void SystemBuilder::setTree(const Bracket& tree, const Position& at) {
  if (!nodes_.empty()) warn(at, "this replaces the membranes that an earlier @mu gave. Add to them with +=.");
  nodes_.clear();
  nodesLabelled_.clear();
  plant(tree, at);
}

void SystemBuilder::graft(const LabelSyntax& parent, const Bracket& tree, const Position& at) {
  const Id label = labelOf(parent);
  const std::vector<Id> hosts = nodesLabelled_[label];
  if (hosts.empty()) at.refuse(fmt::format("no membrane has the label {} yet.", system_.labels[label]));
  for (const Id host : hosts) {
    const Id planted = plant(tree, at);
    nodes_[host].children.push_back(planted);
  }
}

void SystemBuilder::addToAlphabet(const Statement& statement) {
  for (const Stock stock : multisetOf(statement.rule.products, statement.at)) {
    if (statement.form == Statement::Form::SecondAlphabet) system_.secondAlphabet.push_back(stock.object);
  }
}

void SystemBuilder::addObjects(const Statement& statement) {
  const Items& items = statement.rule.products;
  const Position& at = statement.at;
  if (items.dissolves) at.refuse("@d can stand only on the right of a rule.");
  const Id label = labelOf(statement.label);
  Initial& initial = initial_[{label, statement.environment ? labelOf(*statement.environment) : none}];
  if (statement.form == Statement::Form::SetObjects && !initial.stocks.empty()) {
    warn(at, "this replaces the objects that an earlier @ms gave. Add to them with +=.");
    replaced_.try_emplace(label, std::exchange(initial, {}));
  }
  std::ranges::copy(multisetOf(items, at), std::back_inserter(initial.stocks));
  initial.at = at;
}

void SystemBuilder::addRule(const RuleSyntax& syntax, const Position& at) {
  values_->spend(15, at);
  if (system_.isCooperative()) {
    addCooperativeRule(syntax, at);
    return;
  }
  Rule rule{.label = syntax.left.label ? labelOf(*syntax.left.label) : 0, .charge = syntax.left.charge};
  Multiset taken = multisetOf(syntax.outside, at);
  if (!taken.empty()) rule.kind = Kind::SendIn;
  std::ranges::copy(multisetOf(syntax.left.inside, at), std::back_inserter(taken));
  if (taken.size() != 1 || taken[0].count != 1 || syntax.outside.dissolves || syntax.left.inside.dissolves) {
    at.refuse(fmt::format(
        "the left side of a rule must have exactly one object in membrane_division, but this has {}.",
        taken.empty() ? "none" : system_.textOf(taken, 5)));
  }
  rule.object = taken[0].object;
  for (std::size_t side = 0; side < syntax.sides.size(); ++side) {
    const Bracket& bracket = syntax.sides[side];
    if (bracket.label && labelOf(*bracket.label) != rule.label)
      at.refuse("a rule cannot change a membrane's label in membrane_division.");
    if (bracket.inside.dissolves || syntax.products.dissolves)
      at.refuse("@d can stand only in a rule such as [a --> b,@d]'h.");
    rule.charges.at(side) = bracket.charge;
  }
  classify(rule, syntax, at);
  if (rule.kind != Kind::Evolution && rule.kind != Kind::SendOut) closedToSkin_.try_emplace(rule.label, at);
  if (ruleKeys_.insert(keyOf(rule)).second) system_.rules.push_back(std::move(rule));
}

void SystemBuilder::classify(Rule& rule, const RuleSyntax& syntax, const Position& at) {
  const std::vector<Bracket>& sides = syntax.sides;
  const auto leavesSomething = [&] { return !multisetOf(syntax.products, at).empty(); };
  if (rule.kind == Kind::SendIn) {
    if (sides.size() != 1 || leavesSomething())
      at.refuse("a rule that takes an object from outside must put its product inside, as in a[]'h --> [b].");
    rule.made[0] = productOf(sides[0].inside, at);
  } else if (syntax.hasOneBracket && !syntax.products.dissolves) {
    rule.products = multisetOf(syntax.products, at);
    rule.charges[0] = rule.charge;
  } else if (sides.empty()) {
    rule.kind = Kind::Dissolution;
    rule.made[0] = productOf(syntax.products, at);
  } else if (sides.size() == 2) {
    if (leavesSomething()) at.refuse("a division cannot also send an object out.");
    rule.kind = Kind::Division;
    rule.made = {productOf(sides[0].inside, at), productOf(sides[1].inside, at)};
  } else if (leavesSomething()) {
    if (!multisetOf(sides[0].inside, at).empty())
      at.refuse("a rule that sends an object out cannot also leave one inside.");
    rule.kind = Kind::SendOut;
    rule.made[0] = productOf(syntax.products, at);
  } else {
    rule.products = multisetOf(sides[0].inside, at);
  }
}

void SystemBuilder::fill(Node& node, const Position& end) {
  for (const Id environment : std::set{none, node.environment}) {
    const auto initial = initial_.find({node.membrane.label, environment});
    if (initial == initial_.end()) continue;
    values_->spend(static_cast<double>(initial->second.stocks.size()), end);
    std::ranges::copy(initial->second.stocks, std::back_inserter(node.membrane.contents));
    if (tidy(node.membrane.contents) != none)
      initial->second.at.refuse("the copies of an object add up to more than 64 bits can count.");
  }
}

void SystemBuilder::layOut(const Position& end) {
  for (std::vector<Id> waiting = {0}; !waiting.empty();) {
    Node& node = nodes_[waiting.back()];
    waiting.pop_back();
    // The root's children are the environments.
    if (node.membrane.depth == 1 && node.environment == none) node.environment = node.membrane.label;
    for (const Id child : node.children) {
      nodes_[child].membrane.depth = node.membrane.depth + 1;
      if (node.membrane.depth > 0) nodes_[child].environment = node.environment;
    }
    waiting.insert(waiting.end(), node.children.rbegin(), node.children.rend());
    node.membrane.lineage = system_.start.size();
    fill(node, end);
    if (system_.model == Model::Probabilistic) system_.environments.push_back(node.environment);
    system_.start.push_back(std::move(node.membrane));
  }
  linkUp(system_.start);
}

System SystemBuilder::finish(const Position& end) {
  if (nodes_.empty())
    end.refuse("the program never says what the membranes are. Add a statement such as @mu = [[]'2]'1;");
  layOut(end);
  for (const auto& [place, initial] : initial_) {
    const Id environment = place.second;
    if (std::ranges::any_of(nodesLabelled_[place.first], [&](Id node) {
          return environment == none || nodes_[node].environment == environment;
        }))
      continue;
    warn(initial.at,
         fmt::format("no membrane has the label {}{}, so these objects go nowhere.",
                     system_.labels[place.first],
                     environment == none ? "" : " in the environment " + system_.labels[environment]));
  }
  if (system_.isCooperative()) finishCooperative(end);
  const Id skin = system_.start[0].label;
  if (closedToSkin_.contains(skin) && nodesLabelled_[skin].size() == 1)
    warn(closedToSkin_.at(skin),
         "the skin never dissolves, divides or takes objects in, so this rule is ignored.");
  return std::move(system_);
}

}  // namespace rotorlab::psystem
