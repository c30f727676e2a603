#include "core/cardiac/anatomy/mesh_source.h"

#include <algorithm>

#include "core/mesh/element_shape.h"

namespace rotorlab {
namespace {

/// They add up to 1, and none is negative, even for a point that lies a little outside.
std::array<double, 4> weightsIn(const MeshSource& source, const Element& element, Point place) {
  std::array<double, 4> weights =
      ElementShape(*source.file, element).weightsAt(vectorOf(place) / source.millimetres);
  double sum = 0;
  for (double& weight : weights) sum += weight = weight > 1e-6 ? weight : 0;
  if (!std::isnormal(sum)) return {1, 0, 0, 0};
  for (double& weight : weights) weight /= sum;
  return weights;
}

glm::dvec3 directionIn(const MeshArray& array, std::size_t index) {
  const glm::dvec3 vector(array.values[3 * index], array.values[3 * index + 1], array.values[3 * index + 2]);
  return std::isnormal(glm::length(vector)) ? glm::normalize(vector) : glm::dvec3(0);
}

}  // namespace

float MeshSource::valueAt(const MeshArray& array, std::size_t site, Point place, Blend blend) const {
  const auto index = static_cast<std::size_t>(elementOfSite[site]);
  if (!array.isOnNodes) return array.values[index];
  const Element& element = file->elements[index];
  const std::array<double, 4> weights = weightsIn(*this, element, place);
  const auto valueOf = [&](std::size_t corner) { return array.values[element.node(corner)]; };
  double sum = 0;
  std::pair<double, float> best(HUGE_VAL, 0);
  for (std::size_t corner = 0; corner < element.size(); ++corner) {
    if (weights[corner] == 0) continue;
    sum += weights[corner] * valueOf(corner);
    double support = 0;
    for (std::size_t other = 0; other < element.size() && blend == Blend::Nearest; ++other)
      support += valueOf(other) == valueOf(corner) ? weights[other] : 0;
    // Rounding must not decide a tie.
    best = std::min(best, {-std::round(1e6 * support), valueOf(corner)});
  }
  return blend == Blend::Linear ? static_cast<float>(sum) : best.second;
}

Direction MeshSource::fibreAt(const MeshArray& array, std::size_t site, Point place) const {
  const auto index = static_cast<std::size_t>(elementOfSite[site]);
  glm::dvec3 fibre = array.isOnNodes ? glm::dvec3(0) : directionIn(array, index);
  if (array.isOnNodes) {
    // f and -f are the same fibre, so it is the main axis of the mean of f f'. Squaring brings that axis out.
    const Element& element = file->elements[index];
    const std::array<double, 4> weights = weightsIn(*this, element, place);
    glm::dmat3 tensor(0);
    for (std::size_t corner = 0; corner < element.size(); ++corner) {
      const glm::dvec3 own = directionIn(array, element.node(corner));
      tensor += weights[corner] * glm::outerProduct(own, own);
    }
    for (int squarings = 0; squarings < 5; ++squarings) tensor *= tensor;
    fibre = std::ranges::max({tensor[0], tensor[1], tensor[2]}, {},
                             [](glm::dvec3 column) { return glm::length(column); });
    fibre = std::isnormal(glm::length(fibre)) ? glm::normalize(fibre) : glm::dvec3(0);
  }
  return {static_cast<float>(fibre.x), static_cast<float>(fibre.y), static_cast<float>(fibre.z)};
}

bool holdsWholeNumbers(const MeshArray& array) {
  return std::ranges::all_of(array.values, [](float value) { return value == std::floor(value); });
}

}  // namespace rotorlab
