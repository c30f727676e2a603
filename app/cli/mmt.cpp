#include "app/cli/commands.h"
#include "core/cardiac/cell/cell_parameters.h"

#include <fmt/core.h>

namespace rotorlab {

void mmtCommand(const Options& options) {
  // Reading it first gives a model with a mistake, or an unknown name, its usual message.
  ParameterReader reader({{"cell.model", {options.subject, options.subject}}});
  Scenario files;
  declareCellEquations(reader, files);
  fmt::print("{}", sourceOfCellModel(reader.declared().text("cell.model"), files));
}

}  // namespace rotorlab
