#include <fmt/core.h>

#include "app/cli/commands.h"
#include "core/cardiac/cell/cell_parameters.h"

namespace rotorlab {

void listCommand(const Options& /*options*/) {
  for (const GallerySection& section : gallery()) {
    fmt::print("{}\n", section.heading);
    for (const Scenario& scenario : section.scenarios)
      fmt::print("  {:<26}{}\n", scenario.name, scenario.title);
    fmt::print("\n");
  }
  fmt::print("Cell models, for 'rotorlab cell' and cell.model\n  {}\n", join(builtInCellModels(), "\n  "));
}

}  // namespace rotorlab
