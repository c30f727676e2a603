#include <fmt/format.h>

#include "core/cardiac/cell/formats/mmt_document.h"

namespace rotorlab {

std::string formatMmt(const MmtDocument& document) {
  std::string text = "[[model]]\n";
  for (const auto& [name, value] : document.initialValues) text += fmt::format("{} = {}\n", name, value.text);
  std::string component;
  for (const MmtVariable& variable : document.variables) {
    const std::size_t dot = variable.name.find('.');
    if (component != variable.name.substr(0, dot))
      text += fmt::format("\n[{}]\n", component = variable.name.substr(0, dot));
    const std::string name = variable.name.substr(dot + 1);
    text += fmt::format("{} = {}", variable.isState ? "dot(" + name + ")" : name, variable.formula.text);
    if (variable.unit != "1") text += fmt::format(" in [{}]", variable.unit);
    if (!variable.binding.empty()) text += " bind " + variable.binding;
    if (!variable.label.empty()) text += " label " + variable.label;
    text += '\n';
  }
  return text;
}

}  // namespace rotorlab
