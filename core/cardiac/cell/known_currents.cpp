#include "core/cardiac/cell/known_currents.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <span>
#include "core/support/text.h"

namespace rotorlab {

std::string currentNameOf(const CellVariable& factor) {
  const std::vector<std::string> parts = split(factor.name, '.');
  return lowerCase(parts.back()) == "i" && parts.size() > 2 ? parts[parts.size() - 2] : parts.back();
}

const KnownCurrent* knownCurrentOf(const CellVariable& factor) {
  static constexpr KnownCurrent sodium{
      "Na⁺", "I", "flecainide", "Like lidocaine and quinidine, it slows the upstroke and so the wave.", 50};
  static constexpr KnownCurrent potassium{
      "K⁺", "III", "dofetilide",
      "Like sotalol and amiodarone, it lengthens the action potential and the QT interval."};
  static constexpr KnownCurrent calcium{"Ca²⁺", "IV", "verapamil",
                                        "Like diltiazem, it lowers and shortens the plateau."};
  static constexpr KnownCurrent slow{"Slow K⁺"};
  static constexpr KnownCurrent resting{"Resting K⁺"};
  static constexpr KnownCurrent transient{.label = "Transient K⁺", .chartDivisor = 4};
  static const std::map<std::string, const KnownCurrent*> byName = {
      {"ina", &sodium},    {"jfi", &sodium},   {"ikr", &potassium}, {"ik", &potassium}, {"ix1", &potassium},
      {"jso", &potassium}, {"ical", &calcium}, {"is", &calcium},    {"isi", &calcium},  {"jsi", &calcium},
      {"iks", &slow},      {"ik1", &resting},  {"ito", &transient}};
  std::string name = lowerCase(currentNameOf(factor));
  std::erase(name, '_');
  return byName.contains(name) ? byName.at(name) : nullptr;
}

std::string drugKeyOf(const CellModel& model, const std::string& drugClass) {
  for (const CellVariable& factor : std::span(model.constants).subspan(model.firstDrug)) {
    const KnownCurrent* known = knownCurrentOf(factor);
    if (known != nullptr && known->drugClass == drugClass) return "cell." + factor.name;
  }
  return {};
}

std::vector<std::size_t> drugsInOrder(const CellModel& model) {
  std::vector<std::size_t> indices(model.constants.size() - model.firstDrug);
  std::iota(indices.begin(), indices.end(), model.firstDrug);
  std::ranges::stable_sort(indices, {}, [&](std::size_t index) {
    const KnownCurrent* known = knownCurrentOf(model.constants[index]);
    return std::string(known == nullptr || *known->drugClass == 0 ? "none" : known->drugClass);
  });
  return indices;
}

}  // namespace rotorlab
