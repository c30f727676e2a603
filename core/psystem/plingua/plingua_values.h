#pragma once

#include <unordered_map>

#include "core/psystem/plingua/plingua_syntax.h"
#include "core/support/random.h"

namespace rotorlab::psystem {

/// The variables of a running program, and the values of its expressions. All calls may throw InputError.
class Values {
 public:
  /// Only P-Lingua 5 tells whole numbers from others.
  struct Number {
    double value = 0;
    bool isWhole = true;
  };
  using Scope = std::unordered_map<std::string, Number>;

  Values(bool isVersion5, GivenValues given, GivenSeed seed)
      : isVersion5_(isVersion5), given_(std::move(given)), seed_(std::move(seed)) {}

  Number of(const Expression& expression);
  std::int64_t wholeOf(const Expression& expression, const char* role);

  /// With its indices worked out, as in "x{2,3}".
  std::string nameOf(const Expression& name);

  bool knows(const std::string& name) const {
    return local().contains(name) || scopes_.front().contains(name);
  }
  void let(const std::string& name, Number value);
  Scope& local() { return scopes_.back(); }
  const Scope& local() const { return scopes_.back(); }

  /// A module sees its own scope and the globals.
  void enter(Scope arguments) { scopes_.push_back(std::move(arguments)); }
  void leave() { scopes_.pop_back(); }

  /// Counts work, so that a program that would run for minutes is refused in a moment.
  void spend(double work, const Position& at);
  /// Refuses the program now if it could not spend that much.
  void foresee(double work, const Position& at) const;

  /// Where ^ was first taken as exclusive or.
  const std::optional<Position>& firstExclusiveOr() const { return firstExclusiveOr_; }

 private:
  Number randomBelow(Number limit, const Position& at);
  Number variable(const Expression& name);
  Number combined(char operation, Number left, Number right, const Position& at);

  bool isVersion5_;
  GivenValues given_;
  GivenSeed seed_;
  std::optional<Random> random_;
  std::optional<Position> firstExclusiveOr_;
  std::vector<Scope> scopes_{1};
  double work_ = 0;
};

}  // namespace rotorlab::psystem
