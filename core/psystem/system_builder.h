#pragma once

#include <unordered_set>

#include "core/psystem/plingua_values.h"

namespace rotorlab::psystem {

/// Collects what a running program emits into a system. All calls may throw InputError.
class SystemBuilder {
 public:
  explicit SystemBuilder(Values& values) : values_(&values) {}

  void setTree(const Bracket& tree, const Position& at);
  void graft(const LabelSyntax& parent, const Bracket& tree, const Position& at);
  void addObjects(const LabelSyntax& label, const Items& items, bool replaces, const Position& at);
  void addRule(const RuleSyntax& syntax, const Position& at);

  /// Warns only once about each place in the source.
  void warn(const Position& at, const std::string& text);

  System finish(const Position& end);

 private:
  struct Node {
    Compartment membrane;
    std::vector<Id> children;
  };

  struct Initial {
    Multiset stocks;
    Position at;
  };

  Id labelOf(const LabelSyntax& label);
  Multiset multisetOf(const Items& items, const Position& at);
  Id productOf(const Items& items, const Position& at);
  Id plant(const Bracket& tree, const Position& at);
  void classify(Rule& rule, const RuleSyntax& syntax, const Position& at);
  void layOut(const Position& end);

  Values* values_;
  System system_;
  std::unordered_map<std::string, Id> objectIds_;
  std::unordered_map<std::string, Id> labelIds_;
  std::unordered_set<std::string> ruleKeys_;
  std::unordered_set<std::string> warnedAt_;
  std::vector<Node> nodes_;
  std::map<Id, std::vector<Id>> nodesLabelled_;
  std::map<Id, Initial> initial_;
  std::map<Id, Position> closedToSkin_;  ///< By label, a rule that the skin cannot use.
};

}  // namespace rotorlab::psystem
