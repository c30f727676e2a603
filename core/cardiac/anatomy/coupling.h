#pragma once

#include <array>
#include <memory>
#include <optional>

#include "core/cardiac/anatomy/conduction.h"
#include "core/cardiac/anatomy/region_map.h"

namespace rotorlab {

/// A sparse matrix in sliced ELL form. Entries are stored a block of rows at a time, one neighbour after
/// another. The rows of a block are equally long, and one with too few neighbours has weights of 0 on its own
/// node. On a grid, every row has an entry for each of Coupling::neighbours(). On a mesh, its length is even.
struct EllMatrix {
  std::vector<std::int32_t> columns;  ///< Counted from the first row.
  std::vector<double> weights;
  /// For each block and then for the end, the sum of the row lengths of the blocks before it.
  std::vector<std::int32_t> starts;
};

/// The weights of a node's neighbours, of which there are at most 18.
using StencilRow = std::array<double, 18>;

/// The few distinct rows that a box has, and which of them each node takes.
struct StencilTable {
  std::vector<std::uint16_t> rowOfNode;
  std::vector<double> weights;
  std::map<StencilRow, std::uint16_t> numberOfRow;
};

class MeshRow;

/// The diffusion operator: how the nodes of a tissue are joined.
///
/// Diffusion at a node is the sum of weight * (V of neighbour - V), times tissue.diffusion / dx^2. The
/// weights come from the energy g.D.g of the one-sided gradients g at the corners of each conducting element.
/// The operator is thus symmetric, conserves V and lets nothing through a boundary, for any fibres. With
/// fibres along an axis it is the usual stencil of 3, 5 or 7 points, with mirrored ghost nodes. On a mesh the
/// weights are those of linear finite elements, which have the same properties, and dx is the mean edge.
class Coupling {
 public:
  using SiteFactors = std::shared_ptr<const std::vector<double>>;
  struct Rules {
    std::vector<double> conductivities;  ///< By label, as shares of tissue.diffusion.
    double anisotropy = 1;
    double fibreAngle = 0;         ///< In radians. The domain's fibres are turned by it, about z.
    SiteFactors diffusionFactors;  ///< These two are null if nothing varies.
    SiteFactors angleFactors;
    std::map<Label, double> ownAnisotropies;  ///< Of the regions that differ from the tissue.
    double fastestRow = HUGE_VAL;             ///< The limit of RowRates, on a mesh.

    bool operator==(const Rules&) const = default;
  };

  Coupling(std::shared_ptr<const RegionMap> regions, Rules rules);

  const Domain& domain() const { return regions_->domain(); }
  const std::shared_ptr<const RegionMap>& regions() const { return regions_; }
  const Rules& rules() const { return rules_; }
  /// On a grid: two along each axis, and four more for each plane in which fibres slant.
  const std::vector<NodeIndex>& neighbours() const { return neighbours_; }

  /// For an element that conducts.
  Conduction conductionOf(std::size_t element) const;
  /// That of every conducting element, if all are plain tissue and nothing varies in space.
  std::optional<Conduction> uniformConduction() const;

  /// Rows from `first` on. `count` is a multiple of `block`, and may reach past the last node.
  EllMatrix matrix(std::size_t first, std::size_t count, std::size_t block) const;
  /// Empty unless the tissue is a box with plain edges and few enough distinct rows.
  std::optional<StencilTable> stencil() const;
  /// The same, from the table of an earlier coupling. It is quick if only paint has changed.
  std::optional<StencilTable> stencilAfter(const Coupling& before, StencilTable table) const;
  /// The share of an element's volume that belongs to a node; on a mesh, in mm³.
  double massOf(std::size_t node) const;

 private:
  /// Returns false if the table has no room for a new row.
  bool enterRow(StencilTable& table, std::size_t node) const;
  Conduction conductionOfSite(std::size_t site) const;
  Point turned(Direction fibre, double factor) const;
  bool fibresSlantIn(std::array<std::size_t, 2> plane) const;
  StencilRow rowOf(std::size_t node) const;
  /// Returns the mass.
  double assemble(MeshRow& row, std::size_t node) const;
  EllMatrix matrixOfMesh(std::size_t first, std::size_t count, std::size_t block) const;

  std::shared_ptr<const RegionMap> regions_;
  Rules rules_;
  std::array<double, 2> usualTurn_;  ///< The cosine and sine of the fibre angle.
  std::vector<NodeIndex> neighbours_;
  std::vector<std::array<std::size_t, 2>> slantedPlanes_;
};

}  // namespace rotorlab
