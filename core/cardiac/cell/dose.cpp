#include "core/cardiac/cell/dose.h"

#include "core/cardiac/cell/known_currents.h"

#include <algorithm>
#include <cmath>
#include "core/support/text.h"

namespace rotorlab {

namespace {

std::string currentKeyOf(const CellVariable& factor) {
  return factor.name.substr(factor.name.find('.') + 1);
}

}  // namespace

bool declareDose(ParameterReader& reader, CellModel& model) {
  if (reader.declared().contains(doseKey)) return true;
  if (reader.givenKeys("drug.").empty() && !reader.suggested().contains(doseKey)) return false;
  const double dose = reader.number(
      withSlider({doseKey, "Dose", "µM", 0.0, 0, ParameterSpec::unbounded,
                  "The free concentration of a drug. Any unit will do, if the IC50s have the same."},
                 0, 10));
  if (dose > 0 && reader.givenKeys("drug.ic50.").empty())
    model.notices.emplace_back(
        "drug.dose does nothing, because no current has an IC50. Give one, such as drug.ic50.IKr.");
  return true;
}

void declareBlockByDose(ParameterReader& reader, const CellModel& model) {
  const Parameters& declared = reader.declared();
  for (const std::size_t index : drugsInOrder(model)) {
    const std::string current = currentKeyOf(model.constants[index]);
    if (declared.contains("drug.ic50." + current)) continue;
    const std::string name = currentNameOf(model.constants[index]);
    const auto declare = [&](ParameterSpec spec) {
      // Where a current is the variable I of its component, the component's name is enough.
      if (spec.key.ends_with(".I")) spec.alias = lowerCase(spec.key.substr(0, spec.key.size() - 2));
      spec.caseMatters =
          std::ranges::count(model.constants, lowerCase(model.constants[index].name),
                             [](const CellVariable& other) { return lowerCase(other.name); }) > 1;
      reader.declare(spec);
    };
    declare(withSlider({"drug.ic50." + current, "IC50 of " + name, "µM", 0.0, 0, ParameterSpec::unbounded,
                        "The dose that blocks half of this current; 0 if the drug spares it."},
                       0, 10));
    declare(withSlider({"drug.hill." + current, "Hill coefficient of " + name, "", 1.0, 0.01, 20,
                        "How steeply the block rises with the dose."},
                       0.5, 3));
  }
}

double shareLeftByDose(const CellVariable& factor, const Parameters& parameters) {
  const std::string current = currentKeyOf(factor);
  if (!parameters.contains("drug.ic50." + current)) return 1;
  const double half = parameters.number("drug.ic50." + current);
  return half == 0 ? 1
                   : 1 / (1 + std::pow(parameters.number(doseKey) / half,
                                       parameters.number("drug.hill." + current)));
}

}  // namespace rotorlab
