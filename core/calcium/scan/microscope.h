#pragma once

#include <functional>
#include <optional>
#include <span>

#include "core/geometry/grid.h"
#include "core/simulation/parameter.h"

namespace rotorlab {

struct NodeShare {
  std::int32_t node = 0;
  double share = 0;
};

/// Nodes with shares that add up to 1.
using Blend = std::vector<NodeShare>;

/// The blur of a confocal microscope, as a Gaussian round its focus.
class Microscope {
 public:
  static void declare(ParameterReader& reader);

  /// Nothing if the scan is not blurred.
  static std::optional<Microscope> of(const Parameters& parameters);

  /// The sites of a lattice that are seen from a focus. Site (0, 0, 0) is at the origin. `siteAt` gives a
  /// site's node and the volume of cytosol there.
  Blend blendAt(Point focus, NodeIndex size, Point spacing,
                const std::function<NodeShare(NodeIndex)>& siteAt) const;

 private:
  explicit Microscope(Point widths) : widths_(widths) {}

  Point widths_;  ///< At half height, in µm.
};

/// Blends that are taken again and again from a solver, which is asked for each node only once.
class Sampler {
 public:
  /// Blends are numbered from 0, in the order in which they are added.
  void add(Blend blend);

  /// The nodes whose values valueOf() takes, in this order.
  const std::vector<std::int32_t>& nodes() const { return nodes_; }

  /// NaN for an empty blend.
  double valueOf(std::size_t blend, std::span<const double> values) const;
  bool isEmpty(std::size_t blend) const { return blends_[blend].empty(); }

 private:
  std::vector<Blend> blends_;  ///< With positions in `nodes_` for nodes.
  std::vector<std::int32_t> nodes_;
  std::map<std::int32_t, std::int32_t> positions_;
};

}  // namespace rotorlab
