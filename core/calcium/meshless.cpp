#include <algorithm>
#include <nanoflann.hpp>

#include "core/calcium/discretisation.h"
#include "core/calcium/rbf_weights.h"
#include "core/geometry/vectors.h"
#include "core/support/random.h"

// The paper's boundary equation has no area or volume in it, and does not converge. So a node on a boundary
// balances the fluxes into its share of the cytosol, and every other node is collocated.
namespace rotorlab {
namespace {

/// A k-d tree of the nodes.
class Cloud {
 public:
  explicit Cloud(const Discretisation& nodes) {
    for (std::size_t node = 0; node < nodes.volumes.size(); ++node) {
      if (nodes.volumes[node] == 0) continue;
      nodes_.push_back(node);
      positions_.push_back(vectorOf(nodes.positionOf(node)));
    }
    tree_ = std::make_unique<Tree>(3, *this);
  }

  /// Nearest first.
  std::vector<std::size_t> nearest(Point point, std::size_t count) const {
    const std::array place = {point.x, point.y, point.z};
    std::vector<std::uint32_t> found(count);
    std::vector<double> distances(count);
    std::vector<std::size_t> result(tree_->knnSearch(place.data(), count, found.data(), distances.data()));
    for (std::size_t i = 0; i < result.size(); ++i) result[i] = nodes_[found[i]];
    return result;
  }

  // NOLINTBEGIN(readability-identifier-naming): nanoflann calls these.
  std::size_t kdtree_get_point_count() const { return nodes_.size(); }
  double kdtree_get_pt(std::size_t index, std::size_t axis) const {
    return positions_[index][static_cast<int>(axis)];
  }
  template <typename Bounds>
  bool kdtree_get_bbox(Bounds& /*bounds*/) const {
    return false;
  }
  // NOLINTEND(readability-identifier-naming)

 private:
  using Tree = nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<double, Cloud>, Cloud, 3,
                                                   std::uint32_t>;

  std::vector<std::size_t> nodes_;
  std::vector<glm::dvec3> positions_;
  std::unique_ptr<Tree> tree_;
};

/// The paper's point sets leave out the edges of the box. In its coarsest set the tubule's walls lie between
/// nodes, and its node counts are matched by also leaving out the nodes at the tubule's corners and under its
/// end.
bool isLeftOut(const Cytosol& cytosol, glm::ivec3 site) {
  const glm::ivec3 onSide(glm::equal(site % lastNodeOf(cytosol.grid()), glm::ivec3(0)));
  if (onSide.x + onSide.y + onSide.z >= 2) return true;
  const glm::ivec3 fromAxis = glm::abs(site - 5);
  return cytosol.shape().isPapersBox && cytosol.grid().spacing == 0.2 && onSide.z == 0 &&
         fromAxis.x == fromAxis.y && fromAxis.x <= 1;
}

/// Shares the volume and membrane of each omitted node equally among the nearest remaining nodes.
void leaveOutNodes(const Cytosol& cytosol, Discretisation& nodes) {
  const std::vector<double> volumes = nodes.volumes;
  forEachNodeOf(nodes.grid, [&](glm::ivec3 site, std::size_t node) {
    if (isLeftOut(cytosol, site)) nodes.volumes[node] = 0;
  });
  if (nodes.nodeCount() == 0)
    throw InputError(cytosol.shape().origin,
                     "the meshless method has no nodes at this spacing. Lower grid.h.");
  const Cloud cloud(nodes);
  for (std::size_t node = 0; node < volumes.size(); ++node) {
    if (volumes[node] == 0 || nodes.volumes[node] > 0) continue;
    std::vector<std::size_t> heirs = cloud.nearest(nodes.positionOf(node), 12);
    const auto distanceTo = [&](std::size_t heir) {
      return glm::distance(vectorOf(nodes.positionOf(heir)), vectorOf(nodes.positionOf(node)));
    };
    std::erase_if(heirs, [&, least = distanceTo(heirs[0])](std::size_t heir) {
      return distanceTo(heir) > 1.001 * least;
    });
    const auto count = static_cast<double>(heirs.size());
    for (const std::size_t heir : heirs) {
      nodes.volumes[heir] += volumes[node] / count;
      nodes.tubuleAreas[heir] += nodes.tubuleAreas[node] / count;
      nodes.outerAreas[heir] += nodes.outerAreas[node] / count;
    }
    nodes.tubuleAreas[node] = nodes.outerAreas[node] = 0;
  }
  for (std::size_t link = 0; link < nodes.weights.size(); ++link) {
    const std::size_t node = link / nodes.width;
    const bool stays =
        nodes.volumes[node] > 0 && nodes.volumes[static_cast<std::size_t>(nodes.neighbours[link])] > 0;
    nodes.weights[link] *= stays ? volumes[node] / nodes.volumes[node] : 0;
  }
}

/// The nodes that have a whole cube of cytosol and six neighbours.
std::vector<bool> innerNodes(const Discretisation& nodes) {
  std::vector<bool> inner(nodes.volumes.size());
  for (std::size_t node = 0; node < inner.size(); ++node) {
    inner[node] = nodes.fractions[node] == 8 &&
                  std::ranges::all_of(std::span(nodes.weights).subspan(6 * node, 6), [&](double weight) {
                    return std::abs(weight * nodes.grid.spacing * nodes.grid.spacing - 1) < 1e-9;
                  });
  }
  return inner;
}

/// The two layers next to a boundary stay on the lattice, because the boundary's flux balance assumes it.
void scatter(Discretisation& nodes, const std::vector<bool>& inner, const MeshlessOptions& options) {
  Random random(options.seed);
  const double reach = options.scatter * nodes.grid.spacing;
  nodes.shifts.resize(inner.size());
  forEachNodeOf(nodes.grid, [&](glm::ivec3 site, std::size_t node) {
    bool isDeep = true;
    forEachBetween(nodes.grid, site - 1, site + 1,
                   [&](glm::ivec3 /*at*/, std::size_t other) { isDeep = isDeep && inner[other]; });
    if (isDeep)
      nodes.shifts[node] = {random.between(-reach, reach), random.between(-reach, reach),
                            random.between(-reach, reach)};
  });
}

/// A neighbour must not be taken across the lumen.
bool isInSight(const Cytosol& cytosol, Point from, Point to) {
  constexpr int looks = 8;
  for (int look = 1; look < looks; ++look) {
    if (!cytosol.contains(pointOf(glm::mix(vectorOf(from), vectorOf(to), 1.0 * look / looks)))) return false;
  }
  return true;
}

/// The node itself comes first.
std::vector<std::size_t> stencilOf(const Cytosol& cytosol, const Discretisation& nodes, const Cloud& cloud,
                                   std::size_t node, std::size_t count, bool isRegular) {
  const Point centre = nodes.positionOf(node);
  std::vector<std::size_t> stencil = cloud.nearest(centre, isRegular ? count : 2 * count);
  if (!isRegular)
    std::erase_if(stencil,
                  [&](std::size_t other) { return !isInSight(cytosol, centre, nodes.positionOf(other)); });
  stencil.resize(std::min(stencil.size(), count));
  // Use the order of the finite volumes, so that adjacent nodes read adjacent memory.
  std::ranges::sort(stencil, {}, [node](std::size_t other) {
    return std::pair(std::max(node, other) - std::min(node, other), other);
  });
  return stencil;
}

void widen(Discretisation& nodes, std::size_t width) {
  std::vector<std::int32_t> neighbours(nodes.volumes.size() * width);
  std::vector<double> weights(neighbours.size());
  for (std::size_t link = 0; link < neighbours.size(); ++link) {
    const std::size_t node = link / width;
    const std::size_t slot = link % width;
    neighbours[link] =
        slot < nodes.width ? nodes.neighbours[node * nodes.width + slot] : static_cast<std::int32_t>(node);
    weights[link] = slot < nodes.width ? nodes.weights[node * nodes.width + slot] : 0;
  }
  nodes.width = width;
  nodes.neighbours = std::move(neighbours);
  nodes.weights = std::move(weights);
}

}  // namespace

Discretisation meshless(const Cytosol& cytosol, const MeshlessOptions& options) {
  Discretisation nodes = finiteVolumes(cytosol);
  leaveOutNodes(cytosol, nodes);
  const std::vector<bool> inner = innerNodes(nodes);
  nodes.fractions.clear();
  if (options.scatter > 0) {
    scatter(nodes, inner, options);
    widen(nodes, options.stencil - 1);
  }
  const Cloud cloud(nodes);
#pragma omp parallel for schedule(dynamic, 256)
  for (std::size_t node = 0; node < inner.size(); ++node) {
    if (!inner[node]) continue;
    const std::span neighbours = std::span(nodes.neighbours).subspan(node * nodes.width, nodes.width);
    // Seven nodes suffice only through the symmetry of the lattice.
    const bool isRegular =
        !nodes.isShifted(node) && std::ranges::none_of(neighbours, [&](std::int32_t other) {
          return nodes.isShifted(static_cast<std::size_t>(other));
        });
    const std::vector<std::size_t> stencil =
        stencilOf(cytosol, nodes, cloud, node, isRegular ? 7 : options.stencil, isRegular);
    std::vector<Point> offsets(stencil.size());
    std::ranges::transform(stencil, offsets.begin(), [&](std::size_t other) {
      return pointOf(vectorOf(nodes.positionOf(other)) - vectorOf(nodes.positionOf(node)));
    });
    const std::vector<double> weights =
        isRegular ? multiquadricLaplacian(offsets, options.shape) : polyharmonicLaplacian(offsets);
    for (std::size_t i = 1; i < stencil.size(); ++i) {
      neighbours[i - 1] = static_cast<std::int32_t>(stencil[i]);
      nodes.weights[node * nodes.width + i - 1] = weights[i];
    }
  }
  nodes.findStandIns();
  return nodes;
}

}  // namespace rotorlab
