#pragma once

#include <map>
#include <string>
#include <vector>

#include <span>
#include "core/cardiac/cell/model/graph.h"

namespace rotorlab {

/// The "key: text" annotations of a model or a variable.
struct Annotations {
  std::map<std::string, std::string> entries;

  std::string text(const std::string& key, const std::string& otherwise = {}) const;
  double number(const std::string& key, double otherwise) const;
};

struct CellVariable {
  std::string name;  ///< "component.variable"
  std::string unit;
  Annotations annotations;
  double value = 0;  ///< A constant's value, or a state's at the start.
};

/// A train of stimuli, with times in ms. A period of 0 gives one stimulus, and a count of 0 gives an endless
/// train.
struct Pulse {
  double level = 0;
  double start = 0;
  double length = 0;
  double period = 0;
  double count = 0;
};

/// The potential in mV is offset + factor * state 0.
struct PotentialScale {
  double offset = 0;
  double factor = 1;

  double toMillivolts(double state) const { return offset + factor * state; }
  double fromMillivolts(double millivolts) const { return (millivolts - offset) / factor; }
};

struct CellModel {
  std::string origin;
  Annotations annotations;
  Graph graph;
  std::vector<CellVariable> states;  ///< The membrane potential comes first.
  std::vector<Expr> rates;           ///< The states' time derivatives, per ms, in an isolated cell.
  std::vector<CellVariable> constants;
  /// The named formulas that vary during a beat, such as currents.
  std::vector<std::pair<CellVariable, Expr>> variables;
  PotentialScale potential;
  std::vector<Pulse> protocol;
  Expr stimulus = noExpr;     ///< The model's own stimulus. It is switched off in tissue.
  std::size_t firstDrug = 0;  ///< Constants from this index on are drug factors on currents.
  /// For each state, its fastest rate of decay during a beat, per ms; for the potential, its slowest. Empty
  /// if that has not been measured.
  std::vector<double> decays;
  std::vector<std::string> notices;

  std::vector<double> initialState() const;
  std::vector<double> defaultConstants() const;

  /// A checksum that is equal for two models if they compute the same with the given constants.
  std::string fingerprint(std::span<const double> values) const;
  /// The level of the protocol at a time in ms.
  double paceAt(double time) const;
};

/// Reads Myokit's format. Throws InputError, naming `origin` and the line.
CellModel parseMmt(const std::string& text, const std::string& origin);

}  // namespace rotorlab
