#include "core/calcium/scan/microscope.h"

#include <fmt/core.h>

#include <numbers>

#include "core/geometry/vectors.h"

namespace rotorlab {

void Microscope::declare(ParameterReader& reader) {
  reader.beginGroup("Microscope");
  const std::string blur = reader.text({.key = "scan.blur",
                                        .label = "Blur of the microscope",
                                        .initial = "off",
                                        .help = "Whether the line scan of the dye is blurred by a Gaussian.",
                                        .choices = {"off", "on"}});
  for (const auto& [axis, width] : {std::pair{'x', 1.3}, {'y', 0.4}, {'z', 0.4}}) {
    const std::string key = fmt::format("scan.blur_{}", axis);
    reader.explainAbsence(key, "needs scan.blur = on.");
    if (blur == "on")
      reader.declare({key, fmt::format("Blur along {}", axis), "µm", width, 0.01, 3,
                      "The Gaussian's full width at half height."});
  }
}

std::optional<Microscope> Microscope::of(const Parameters& parameters) {
  if (parameters.text("scan.blur") == "off") return std::nullopt;
  return Microscope(
      {parameters.number("scan.blur_x"), parameters.number("scan.blur_y"), parameters.number("scan.blur_z")});
}

Blend Microscope::blendAt(Point focus, NodeIndex size, Point spacing,
                          const std::function<NodeShare(NodeIndex)>& siteAt) const {
  // Beyond this many widths the Gaussian is below 0.2 % of its peak.
  constexpr double reach = 1.5;
  // A Gaussian that is narrower than the lattice would fall between its sites.
  const glm::dvec3 widths = glm::max(vectorOf(widths_) / vectorOf(spacing), 0.5);
  const glm::dvec3 centre = vectorOf(focus) / vectorOf(spacing);
  Blend blend;
  double total = 0;
  forEachBetween(Grid{size.x, size.y, 1, "", size.z}, glm::ivec3(glm::ceil(centre - reach * widths)),
                 glm::ivec3(glm::floor(centre + reach * widths)), [&](glm::ivec3 at, std::size_t /*site*/) {
                   const glm::dvec3 offset = (glm::dvec3(at) - centre) / widths;
                   NodeShare seen = siteAt(nodeOf(at));
                   seen.share *= std::exp(-4 * std::numbers::ln2 * glm::dot(offset, offset));
                   if (seen.share > 0) blend.push_back(seen);
                   total += seen.share;
                 });
  for (NodeShare& part : blend) part.share /= total;
  return blend;
}

void Sampler::add(Blend blend) {
  for (NodeShare& part : blend) {
    const auto [entry, isNew] = positions_.try_emplace(part.node, static_cast<std::int32_t>(nodes_.size()));
    if (isNew) nodes_.push_back(part.node);
    part.node = entry->second;
  }
  blends_.push_back(std::move(blend));
}

double Sampler::valueOf(std::size_t blend, std::span<const double> values) const {
  double sum = isEmpty(blend) ? std::nan("") : 0;
  for (const NodeShare part : blends_[blend]) sum += part.share * values[static_cast<std::size_t>(part.node)];
  return sum;
}

}  // namespace rotorlab
