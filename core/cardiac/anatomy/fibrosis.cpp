#include "core/cardiac/anatomy/fibrosis.h"

#include <limits>

#include "core/geometry/vectors.h"

namespace rotorlab {

namespace {

/// The mixing function of SplitMix64 (Steele, Lea and Flood 2014): the same on every platform.
std::uint64_t mixed(std::uint64_t bits) {
  bits += 0x9E3779B97F4A7C15;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return bits ^ bits >> 31;
}

/// Patches are the Voronoi cells of one random point in each unit cube. This gives the random number, from 0
/// to 1, of the patch that contains a place.
double drawOfPatchAt(glm::dvec3 place, std::uint64_t seed) {
  double nearest = std::numeric_limits<double>::infinity();
  double draw = 0;
  for (int neighbour = 0; neighbour < 27; ++neighbour) {
    const glm::ivec3 cell = glm::ivec3(place) + glm::ivec3(neighbour % 3, neighbour / 3 % 3, neighbour / 9);
    const glm::u64vec3 key(cell);
    const std::uint64_t bits = mixed(mixed(seed) ^ (key.x << 42 | key.y << 21 | key.z));
    const auto share = [bits](int part) { return static_cast<double>(bits >> 16 * part & 0xFFFF) / 0x10000; };
    const double distance =
        glm::distance(place + 1.0, glm::dvec3(cell) + glm::dvec3(share(0), share(1), share(2)));
    if (distance >= nearest) continue;
    nearest = distance;
    draw = share(3);
  }
  return draw;
}

}  // namespace

Fibrosis::Fibrosis(ParameterReader& reader, const Domain& domain) {
  reader.beginGroup("Fibrosis");
  const double share = reader.number({"fibrosis.share", "Share", "", 0.0, 0, 0.95,
                                      "How much of the tissue is in patches that do not conduct."});
  const double size =
      reader.number({"fibrosis.size", "Patch size", "mm", 2.0, 0.01, 100, "The width of a typical patch."});
  const double seed = reader.number({.key = "fibrosis.seed",
                                     .label = "Seed",
                                     .initial = 1.0,
                                     .minimum = 0,
                                     .maximum = 1e15,
                                     .help = "The same seed gives the same patches, at any node spacing.",
                                     .whole = true});
  isEverywhere_ = reader.text({.key = "fibrosis.within",
                               .label = "Within",
                               .initial = "all",
                               .help = "Where the patches are.",
                               .choices = {"all", "border"}}) == "all";
  if (share == 0) return;
  for (std::uint32_t site = 0; site < domain.labels.size(); ++site) {
    if (domain.labels[site] == label::outside) continue;
    const glm::dvec3 place = (vectorOf(domain.positionOfSite(site)) - vectorOf(domain.grid.origin)) / size;
    if (drawOfPatchAt(place, static_cast<std::uint64_t>(seed)) < share) sites_.push_back(site);
  }
}

std::vector<Label> Fibrosis::appliedTo(std::vector<Label> labels) const {
  for (const std::uint32_t site : sites_) {
    if (isEverywhere_ ? labels[site] != label::outside : labels[site] == label::border)
      labels[site] = label::scar;
  }
  return labels;
}

}  // namespace rotorlab
