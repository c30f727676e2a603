#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

// P systems with active membranes (Păun 2001), as Cecilia et al. 2010 simulate them.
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

struct System {
  std::vector<std::string> objects;
  std::vector<std::string> labels;
  std::vector<Rule> rules;
  Configuration start;
  std::vector<std::string> warnings;

  /// `none` if there is no such object.
  Id objectNamed(const std::string& name) const;

  // In the notation of P-Lingua. A long multiset is cut after `most` objects.
  std::string textOf(const Multiset& stocks, std::size_t most = SIZE_MAX) const;
  std::string textOf(const Rule& rule) const;
  std::string textOf(const Configuration& configuration) const;
};

/// "", "+" or "-".
const char* signOf(Charge charge);

}  // namespace rotorlab::psystem
