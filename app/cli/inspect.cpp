#include <fmt/core.h>

#include "app/cli/commands.h"
#include "core/cardiac/shapes/preview.h"

namespace rotorlab {

void inspectCommand(const Options& options) {
  const ShapePreview preview = previewOf(scenarioOf(options));
  const Parameters& parameters = preview.parameters;
  for (const auto& [caption, text] : preview.facts) fmt::print("{:<11}{}\n", caption, text);
  if (parameters.contains("tissue.unit"))
    fmt::print("{:<11}{}{}\n", "Unit", parameters.text("tissue.unit"),
               preview.unitIsUnclear ? ", a guess: set tissue.unit" : "");
  for (const ShapePreview::Tag& tag : preview.tags) {
    const std::string key = fmt::format("tissue.label.{}", tag.number);
    fmt::print("Label {:<5}{}{}{}\n", tag.number, tag.name.empty() ? "" : tag.name + ", ", tag.size,
               parameters.contains(key) ? ": " + parameters.text(key) : "");
  }
  std::fflush(stdout);
  for (const std::string& notice : preview.notices) tell(notice);
}

}  // namespace rotorlab
