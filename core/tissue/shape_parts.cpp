#include "core/tissue/shape_parts.h"

#include <glm/glm.hpp>

#include "core/cardiac/tissue_parameters.h"

namespace rotorlab {

double declareLength(ParameterReader& reader, const std::string& name, const std::string& label,
                     double initial, const std::string& help) {
  return reader.number({"tissue." + name, label, "mm", initial, 0.01, 10'000, help});
}

double declareSpacing(ParameterReader& reader, double initial) {
  return reader.number({"tissue.dx", "Node spacing", "mm", initial, 0.001, 5,
                        "A coarse grid slows waves. Halving it takes eight times the memory."});
}

FibreRule::FibreRule(ParameterReader& reader, double usualTurn)
    : angle_(declareFibreAngle(reader, false)),
      turn_(reader.number(
          {"tissue.fibre_turn", "Fibre turn", "°", usualTurn, -360, 360,
           "By how much the fibre angle falls from the inner or lower side of the wall to the other."})) {}

Direction FibreRule::at(double depth, glm::dvec3 first, glm::dvec3 second) const {
  const double angle = glm::radians(angle_ + turn_ * (0.5 - depth));
  const glm::dvec3 fibre = glm::normalize(std::cos(angle) * first + std::sin(angle) * second);
  // A fibre along an axis must be exactly so, or the stencil would grow for nothing.
  const auto part = [](double value) { return std::abs(value) < 1e-9 ? 0.0F : static_cast<float>(value); };
  return {part(fibre.x), part(fibre.y), part(fibre.z)};
}

}  // namespace rotorlab
