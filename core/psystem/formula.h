#pragma once

#include "core/psystem/system/system.h"

namespace rotorlab::psystem {

/// In conjunctive normal form. A literal is the number of its variable, from 1, with a minus for its
/// negation.
struct Formula {
  int variables = 0;
  std::vector<std::vector<int>> clauses;

  /// The P system for SAT needs at least one variable and one clause, so harmless ones are added if there are
  /// none.
  int familyVariables() const { return std::max(variables, 1); }
  int familyClauses() const { return std::max(static_cast<int>(clauses.size()), 1); }

  /// The step after which the membranes that satisfy it hold the object `lastCounter`.
  int verdictStep() const { return 5 * familyVariables() + 2 * familyClauses() - 1; }
  std::string lastCounter() const { return "c{" + std::to_string(familyClauses() + 1) + "}"; }

  /// The assignment that the inner membrane of this number stands for, from 0, as literals.
  std::string assignmentOf(std::uint64_t inner) const;
};

/// Throws InputError, with line and column.
Formula parseDimacs(const std::string& text, const std::string& origin);

Formula randomFormula(int variables, int clauses, int width, double seed);

/// Throws InputError, with the size that would fit, if the run would need more bytes than there are.
void requireRoomFor(const Formula& formula, double bytes, const std::string& origin);

System systemFor(const Formula& formula);

}  // namespace rotorlab::psystem
