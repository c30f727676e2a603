#pragma once

#include <optional>
#include "core/cardiac/cell/model/cell_model.h"
#include "core/cardiac/cell/model/evaluator.h"
#include "core/simulation/field.h"

namespace rotorlab {

/// "Vm", which is the potential in mV, and the full names of a model's other states and of its varying
/// formulas.
std::vector<std::string> variableNamesOf(const CellModel& model);

/// The full name of a variable. The part after its component is enough if no other has it. Throws InputError,
/// at `origin`.
std::string fullNameOf(const std::string& name, const CellModel& model, const std::string& origin);
/// The reverse: "ical" for ical.I, and "Cai" for ions.Cai.
std::string shortNameOf(const std::string& fullName);

/// Its name, title and unit.
FieldInfo infoOfVariable(const std::string& fullName, const CellModel& model);

/// The state that is the calcium in the cytosol, if one has a usual name for that.
std::optional<std::size_t> calciumStateOf(const CellModel& model);

/// Computes variables of a cell from its states.
class VariableReader {
 public:
  VariableReader(const CellModel& model, const std::vector<std::string>& fullNames);

  void setConstants(std::span<const double> constants) { evaluator_.setUniforms(constants, 0); }
  /// The states are in the model's own units.
  std::vector<double> read(std::span<const double> states);

 private:
  static Evaluator evaluatorOf(const CellModel& model, const std::vector<std::string>& fullNames);

  std::size_t count_;
  Evaluator evaluator_;
};

}  // namespace rotorlab
