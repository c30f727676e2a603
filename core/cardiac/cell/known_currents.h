#pragma once

#include <string>
#include "core/cardiac/cell/model/cell_model.h"

namespace rotorlab {

/// A current that textbooks name, with the drugs that block it.
struct KnownCurrent {
  const char* label = "";
  const char* drugClass = "";  ///< Vaughan Williams's; empty if it has none.
  const char* drug = "";       ///< The best known of the class.
  const char* effect = "";
  int chartDivisor = 1;  ///< For a brief current that would dwarf the others in a chart.
};

/// Goes by the current's name, in any model. `factor` is one of the constants from CellModel::firstDrug on.
/// Null if the name is not a usual one.
const KnownCurrent* knownCurrentOf(const CellVariable& factor);

/// "INa" for the factor drug.INa, and "ina" for drug.ina.I.
std::string currentNameOf(const CellVariable& factor);

/// The positions of a model's factors among its constants. Those that a class of drugs acts on come first.
std::vector<std::size_t> drugsInOrder(const CellModel& model);

/// The key of the factor that a class of drugs acts on, or nothing if the model has no such current.
std::string drugKeyOf(const CellModel& model, const std::string& drugClass);

}  // namespace rotorlab
