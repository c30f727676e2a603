#include "core/simulation/description.h"

namespace rotorlab {

const std::vector<FieldInfo>& Description::fields() const {
  return *visitScene(*this, [](const auto& output) { return &output.fields; });
}

double chartSpanOf(const Description& description) {
  const double span = description.presentation.chartSpan;
  return span > 0 ? span : 2 * description.clock.unitsPerSecond;
}

bool showsSolid(const Description& description) {
  if (description.find<MeshOutput>() != nullptr) return true;
  const auto* output = description.find<GridOutput>();
  return output != nullptr && output->grid.isSolid();
}

}  // namespace rotorlab
