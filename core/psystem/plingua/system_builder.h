#pragma once

#include <unordered_set>

#include "core/psystem/plingua/plingua_values.h"

namespace rotorlab::psystem {

/// Collects what a running program emits into a system. All calls may throw InputError.
class SystemBuilder {
 public:
  SystemBuilder(Values& values, Model model) : values_(&values), system_{.model = model} {}

  void setTree(const Bracket& tree, const Position& at);
  void graft(const LabelSyntax& parent, const Bracket& tree, const Position& at);
  void addObjects(const Statement& statement);
  void addToAlphabet(const Statement& statement);
  void addRule(const RuleSyntax& syntax, const Position& at);

  /// Warns only once about each place in the source.
  void warn(const Position& at, const std::string& text);

  System finish(const Position& end);

 private:
  struct Node {
    Compartment membrane;
    Id environment = none;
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
  void fill(Node& node, const Position& end);
  void layOut(const Position& end);

  // These are in cooperative_rules.cpp.
  void addCooperativeRule(const RuleSyntax& syntax, const Position& at);
  void readWeights(CooperativeRule& rule, const RuleSyntax& syntax, const Position& at);
  void readTissueRule(CooperativeRule& rule, const RuleSyntax& syntax, const Position& at);
  void readNestedRule(CooperativeRule& rule, const RuleSyntax& syntax, const Position& at);
  void readMove(CooperativeRule& rule, const RuleSyntax& syntax, const Position& at);
  Id labelOf(const Bracket& bracket, const Position& at);
  void finishTissue(const Position& end);
  void finishCooperative(const Position& end);
  void checkLabelsOfRules();
  void warnOfMissingChildren();
  void warnOfUnsuppliedObjects();

  Values* values_;
  System system_;
  std::unordered_map<std::string, Id> objectIds_;
  std::unordered_map<std::string, Id> labelIds_;
  std::unordered_set<std::string> ruleKeys_;
  std::unordered_set<std::string> warnedAt_;
  std::vector<Node> nodes_;
  std::map<Id, std::vector<Id>> nodesLabelled_;
  std::map<std::pair<Id, Id>, Initial> initial_;  ///< By label and environment, which may be `none`.
  std::map<Id, Initial> replaced_;                ///< By label, the first objects that a later @ms replaced.
  std::vector<Position> rulePlaces_;              ///< Of the cooperative rules.
  std::map<Id, Position> closedToSkin_;           ///< By label, a rule that the skin cannot use.
};

}  // namespace rotorlab::psystem
