// Finds the cooperative rules that can never apply, which are usually mistakes of typing.

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/psystem/plingua/system_builder.h"

namespace rotorlab::psystem {
namespace {

std::string_view withoutIndices(std::string_view name) {
  return name.substr(0, name.find('{'));
}

/// The names of the objects that are there at the start, or that some rule makes.
std::set<std::string_view> suppliedNames(const System& system) {
  std::set<std::string_view> names;
  const auto add = [&](const Multiset& stocks) {
    for (const Stock stock : stocks) names.insert(withoutIndices(system.objects[stock.object]));
  };
  for (const Compartment& membrane : system.start) add(membrane.contents);
  for (const Id object : system.unlimited) add({{object, 1}});
  for (const CooperativeRule& rule : system.cooperativeRules) {
    // A swap only moves objects.
    if (isTissue(system.model) && !rule.elsewhere.empty()) continue;
    add(rule.made);
    add(rule.madeOutside);
    add(rule.madeInSister.value_or(Multiset()));
    for (const CooperativeRule::Elsewhere& other : rule.elsewhere) add(other.made);
  }
  return names;
}

/// At any depth, since a dissolution can make a child of a grandchild.
bool someHolds(const Configuration& start, Id outer, Id inner) {
  std::size_t insideUntil = 0;
  for (std::size_t index = 0; index < start.size(); ++index) {
    if (start[index].label == inner && index < insideUntil) return true;
    if (start[index].label == outer) insideUntil = std::max(insideUntil, index + start[index].size);
  }
  return false;
}

}  // namespace

void SystemBuilder::checkLabelsOfRules() {
  const std::set environments(system_.environments.begin(), system_.environments.end());
  for (std::size_t index = 0; index < rulePlaces_.size(); ++index) {
    const CooperativeRule& rule = system_.cooperativeRules[index];
    const auto isMissing = [&](Id label) { return nodesLabelled_[label].empty(); };
    if (isMissing(rule.label))
      warn(rulePlaces_[index], fmt::format("no membrane has the label {}, so this rule never applies.",
                                           system_.labels[rule.label]));
    if (rule.environment != none && !environments.contains(rule.environment))
      warn(rulePlaces_[index], fmt::format("there is no environment {}, so this rule never applies.",
                                           system_.labels[rule.environment]));
    for (const CooperativeRule::Elsewhere& other : rule.elsewhere) {
      if (isMissing(other.label) && !isMissing(rule.label))
        rulePlaces_[index].refuse(fmt::format("no membrane has the label {}.", system_.labels[other.label]));
    }
  }
}

void SystemBuilder::warnOfMissingChildren() {
  if (system_.model != Model::Transition) return;
  std::set<std::pair<Id, Id>> checked;
  for (std::size_t index = 0; index < rulePlaces_.size(); ++index) {
    const CooperativeRule& rule = system_.cooperativeRules[index];
    for (const CooperativeRule::Elsewhere& child : rule.elsewhere) {
      if (checked.emplace(rule.label, child.label).second &&
          !someHolds(system_.start, rule.label, child.label))
        warn(rulePlaces_[index],
             fmt::format(
                 "no membrane with the label {} has one with the label {} in it, so this rule never applies.",
                 system_.labels[rule.label], system_.labels[child.label]));
    }
  }
}

// Indices are left aside, since a range of rules often covers more of them than a run reaches.
void SystemBuilder::warnOfUnsuppliedObjects() {
  std::set<std::string_view> known = suppliedNames(system_);
  for (std::size_t index = 0; index < rulePlaces_.size(); ++index) {
    const auto check = [&](const Multiset& taken) {
      for (const Stock stock : taken) {
        const std::string& name = system_.objects[stock.object];
        if (known.insert(withoutIndices(name)).second)
          warn(rulePlaces_[index], fmt::format("this rule takes {}, which no membrane starts with and no "
                                               "rule makes, so it applies only if that is added.",
                                               name));
      }
    };
    const CooperativeRule& rule = system_.cooperativeRules[index];
    check(rule.taken);
    check(rule.takenOutside);
    for (const CooperativeRule::Elsewhere& other : rule.elsewhere) check(other.taken);
  }
}

}  // namespace rotorlab::psystem
