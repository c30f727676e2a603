#include "core/cardiac/measure/filaments.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "core/cardiac/anatomy/selection.h"
#include "core/cardiac/measure/mesh_rotors.h"
#include "core/cardiac/measure/winding.h"
#include "core/geometry/vectors.h"

namespace rotorlab {

namespace {

struct Filament {
  double length = 0;
  std::vector<Point> looseEnds;
};

/// Whether its two ends are on surfaces that face away from each other. A small loop has both on one surface.
bool crossesAWall(const Filament& filament, const Domain& domain) {
  if (filament.looseEnds.size() != 2) return false;
  const auto normalAt = [&](Point end) {
    return vectorOf(domain.outwardsAt(pointOf(vectorOf(domain.bounds().low) + vectorOf(end)), 2));
  };
  return glm::dot(normalAt(filament.looseEnds[0]), normalAt(filament.looseEnds[1])) < -0.3;
}

}  // namespace

std::vector<float> findFilaments(const Domain& domain, std::span<const float> potential,
                                 std::span<const float> lag, double level) {
  if (domain.mesh) return findFilamentsInTetrahedra(*domain.mesh, potential, lag, level);
  // Each face of a voxel as its lower left corner and the bits of its two axes.
  constexpr std::array<std::array<int, 3>, 6> faces = {
      {{0, 1, 2}, {4, 1, 2}, {0, 1, 4}, {2, 1, 4}, {0, 2, 4}, {1, 2, 4}}};
  std::vector<float> segments;
  for (const std::uint32_t voxel : domain.placeOfNode) {
    std::array<std::size_t, 8> nodes{};
    int present = 0;
    domain.forEachCorner(voxel, [&](std::size_t place, int corner) {
      const auto node = static_cast<std::size_t>(domain.nodeAtPlace[place]);
      nodes[static_cast<std::size_t>(corner)] = node;
      present += node < potential.size() && !std::isnan(potential[node]) ? 1 : 0;
    });
    if (present < 8) continue;
    for (const auto [first, right, up] : faces) {
      const auto cornersOf = [&, a = first, b = right, c = up](std::span<const float> values) {
        const auto at = [&](int corner) { return values[nodes[static_cast<std::size_t>(corner)]] - level; };
        return Corners{at(a), at(a + b), at(a + b + c), at(a + c)};
      };
      const std::optional<Tip> tip = tipInSquare(0, 0, cornersOf(potential), cornersOf(lag));
      if (!tip) continue;
      const glm::vec3 point = static_cast<float>(domain.grid.spacing) *
                              (glm::vec3(vectorOf(domain.grid.indexOf(voxel)) + cubeCorner(first)) +
                               tip->x * glm::vec3(cubeCorner(right)) + tip->y * glm::vec3(cubeCorner(up)));
      segments.insert(segments.end(), {point.x, point.y, point.z});
    }
    segments.resize(segments.size() / 6 * 6);  // Rounding may leave an entry without an exit.
  }
  return segments;
}

FilamentCount countFilaments(std::span<const float> segments, const Domain& domain) {
  const Grid& grid = domain.grid;
  // Kernels find the segments in any order, and a sum should not depend on that.
  std::vector<std::array<float, 6>> sorted(segments.size() / 6);
  for (std::size_t i = 0; i < sorted.size(); ++i) std::copy_n(&segments[6 * i], 6, sorted[i].begin());
  std::ranges::sort(sorted);

  std::vector<std::size_t> joined(sorted.size());
  std::iota(joined.begin(), joined.end(), 0);
  const auto rootOf = [&](std::size_t i) {
    while (joined[i] != i) i = joined[i] = joined[joined[i]];
    return i;
  };
  const auto endOf = [&](std::size_t i, std::size_t first) {
    return glm::dvec3(sorted[i][first], sorted[i][first + 1], sorted[i][first + 2]);
  };
  // Ends meet if they are within 1/256 of a spacing.
  struct Joint {
    std::size_t segment = 0;
    Point place;
    int ends = 0;
  };
  constexpr long resolution = 256;
  std::map<std::array<long, 3>, Joint> joints;
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    for (const std::size_t first : {0U, 3U}) {
      const glm::dvec3 place = endOf(i, first) / grid.spacing * static_cast<double>(resolution);
      std::array key = {std::lround(place.x), std::lround(place.y), std::lround(place.z)};
      if (domain.periodic.x) key[0] %= resolution * grid.nx;
      if (domain.periodic.y) key[1] %= resolution * grid.ny;
      Joint& joint = joints.try_emplace(key, Joint{i, pointOf(endOf(i, first))}).first->second;
      ++joint.ends;
      joined[rootOf(i)] = rootOf(joint.segment);
    }
  }

  std::map<std::size_t, Filament> filaments;
  for (std::size_t i = 0; i < sorted.size(); ++i)
    filaments[rootOf(i)].length += glm::distance(endOf(i, 0), endOf(i, 3));
  for (const auto& [key, joint] : joints) {
    if (joint.ends == 1) filaments[rootOf(joint.segment)].looseEnds.push_back(joint.place);
  }
  FilamentCount total;
  for (const auto& [root, filament] : filaments) {
    if (filament.length < 3 * grid.spacing && !crossesAWall(filament, domain)) continue;
    ++total.count;
    total.length += filament.length;
  }
  return total;
}

}  // namespace rotorlab
