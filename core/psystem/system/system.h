#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// P systems: with active membranes (Păun 2001), as Cecilia et al. 2010 simulate them, and three models whose
// rules take several objects.
namespace rotorlab::psystem {

/// Numbers objects, labels, rules and membranes.
using Id = std::uint32_t;
inline constexpr Id none = 0xffffffff;

using Count = std::uint64_t;

enum class Charge : std::uint8_t { Neutral, Positive, Negative };
inline constexpr Id chargeCount = 3;

/// An object and its number of copies: one entry of a multiset. The code calls this a stock.
struct Stock {
  Id object = 0;
  Count count = 0;

  bool operator==(const Stock&) const = default;
};

/// In the order of the objects, each once, and none with a count of 0.
using Multiset = std::vector<Stock>;

/// Makes any list of stocks a multiset. Returns the object whose count passes 64 bits, or `none`.
Id tidy(Multiset& stocks);

Count countIn(const Multiset& stocks, Id object);

/// A membrane can use only one rule of any kind but Evolution in a step. These are the blocking rules.
enum class Kind : std::uint8_t { Evolution, SendIn, SendOut, Dissolution, Division };

struct Rule {
  Kind kind = Kind::Evolution;
  Id label = 0;
  Charge charge = Charge::Neutral;
  Id object = 0;
  Multiset products;  ///< Of an evolution.
  /// The object made by any other kind of rule; in a division, one for each daughter.
  std::array<Id, 2> made{none, none};
  std::array<Charge, 2> charges{};  ///< The charge afterwards; in a division, one for each daughter.

  bool recharges() const { return kind == Kind::Evolution && charges[0] != charge; }
};

/// All but the first are cooperative: a rule can take several objects.
enum class Model : std::uint8_t {
  ActiveMembranes,
  Transition,
  Probabilistic,
  TissueDivision,
  TissueSeparation
};

inline bool isTissue(Model model) {
  return model == Model::TissueDivision || model == Model::TissueSeparation;
}

/// A rule of a cooperative model.
struct CooperativeRule {
  /// What it does in another membrane: a child in a transition system, another environment in a
  /// probabilistic one, and the other cell in a tissue.
  struct Elsewhere {
    Id label = 0;
    Multiset taken;
    Multiset made;
  };

  Id label = 0;
  Id environment = none;  ///< The only one in which it holds, if there is one.
  Charge charge = Charge::Neutral;
  Charge chargeAfter = Charge::Neutral;
  Multiset taken;
  Multiset made;
  Multiset takenOutside;
  Multiset madeOutside;
  std::vector<Elsewhere> elsewhere;
  std::optional<Multiset> madeInSister;  ///< If it divides a cell, or separates it.
  bool dissolves = false;
  Id priority = 0;  ///< 1 is the highest. With 0, it neither waits nor makes another wait.
  double probability = 1;
};

/// A membrane, in a list in which each is followed by all that it contains.
struct Compartment {
  Id parent = none;
  Id size = 1;  ///< Itself and all that it contains.
  Id depth = 0;
  Id label = 0;
  Charge charge = Charge::Neutral;
  std::uint64_t lineage = 0;  ///< The key of its random numbers.
  Multiset contents;

  bool operator==(const Compartment&) const = default;
};

/// The skin comes first.
using Configuration = std::vector<Compartment>;

/// Sets the sizes and the parents from the depths.
void linkUp(Configuration& configuration);

/// A configuration as whole numbers: a multiset, and then for each membrane its depth, label, charge, lineage
/// and multiset. A multiset is its length, followed by pairs of object and count.
std::vector<Count> packed(const Multiset& environment, const Configuration& configuration);
std::pair<Multiset, Configuration> unpacked(const std::vector<Count>& numbers);

struct System {
  std::vector<std::string> objects;
  std::vector<std::string> labels;
  std::vector<Rule> rules;
  Configuration start;
  std::vector<std::string> warnings;

  // A cooperative model has these in place of `rules`.
  Model model = Model::ActiveMembranes;
  std::vector<CooperativeRule> cooperativeRules;
  std::vector<Id>
      environments;  ///< For each membrane of a probabilistic system, as a label; `none` for the root.
  std::vector<Id> unlimited;       ///< In order, the objects that never run out in a tissue's environment.
  std::vector<Id> secondAlphabet;  ///< In order, those that a separation gives to the second cell.

  bool isCooperative() const { return model != Model::ActiveMembranes; }
  bool isUnlimited(Id object) const { return std::ranges::binary_search(unlimited, object); }
  std::size_t ruleCount() const { return rules.size() + cooperativeRules.size(); }

  /// `none` if there is no such object.
  Id objectNamed(const std::string& name) const;

  // In the notation of P-Lingua. A long multiset is cut after `most` objects.
  std::string textOf(const Multiset& stocks, std::size_t most = SIZE_MAX) const;
  std::string textOf(const Rule& rule) const;
  std::string textOf(const CooperativeRule& rule) const;
  std::string textOfRule(Id rule) const {
    return isCooperative() ? textOf(cooperativeRules[rule]) : textOf(rules[rule]);
  }
  std::string textOf(const Configuration& configuration) const;
  /// In the order given, which is far quicker than by name.
  std::string listOf(const Multiset& stocks) const;
};

/// "", "+" or "-".
const char* signOf(Charge charge);

}  // namespace rotorlab::psystem
