#pragma once

#include <memory>

#include "core/cardiac/anatomy/domain.h"
#include "core/simulation/overlay.h"

namespace rotorlab {

/// What a solver needs to know of a node, in 16 bits. The kernels define the same masks.
using NodeCode = std::uint16_t;

namespace node_code {
inline constexpr NodeCode region = 0x3FFF;    ///< The label whose cell it has, or 0 if it has no cell.
inline constexpr NodeCode blocked = 0x4000;   ///< The model's blockable currents are off.
inline constexpr NodeCode conducts = 0x8000;  ///< It is a corner of a conducting element, and so is tissue.
}  // namespace node_code

/// Which elements conduct and which cell each node has, as the tissue is labelled at one time.
///
/// In a solid or a mesh, a node has the cell of the commonest region among the living sites round it. In a
/// cable or a sheet it has that of its own site, and an element conducts if all its corners are alive. A cell
/// there goes on beating under painted scar, cut off from its neighbours, so painting and erasing never touch
/// the states.
class RegionMap {
 public:
  RegionMap(std::shared_ptr<const Domain> domain, std::vector<Label> labels);

  /// Another labelling of the same domain, with the same nodes blocked. It is quick if few sites differ.
  RegionMap relabelled(std::vector<Label> labels) const;
  /// Makes these nodes, and no others, the blocked ones.
  void block(const std::vector<std::int32_t>& nodes);
  /// The nodes whose code or diffusion may differ if the sites have these labels instead.
  std::vector<std::size_t> nodesAffectedBy(const std::vector<Label>& labels) const;

  const Domain& domain() const { return *domain_; }
  const std::vector<Label>& labels() const { return labels_; }
  const std::vector<NodeCode>& codes() const { return codes_; }
  bool elementConducts(std::size_t element) const { return conducting_[element] != 0; }
  Label cellAt(std::size_t node) const { return codes_[node] & node_code::region; }
  bool isTissue(std::size_t node) const { return (codes_[node] & node_code::conducts) != 0; }

  /// How many nodes have the cell of each region. Regions without any are left out.
  const std::map<Label, std::size_t>& cellCounts() const { return cellCounts_; }
  std::size_t tissueCount() const { return tissueCount_; }
  bool hasSameCells(const RegionMap& other) const;

  /// The nearest node to a place whose code has a bit of `mask`; node 0 if there is none.
  std::int32_t nearestNode(Point point, NodeCode mask) const;

  /// The edges of the living regions other than plain tissue, in a cable or a sheet.
  std::vector<Trail> outlines() const;

 private:
  std::vector<std::size_t> elementsAffectedBy(const std::vector<Label>& labels) const;
  bool findWhetherElementConducts(std::size_t element) const;
  NodeCode findCode(std::size_t node) const;

  std::shared_ptr<const Domain> domain_;
  std::vector<Label> labels_;
  std::vector<std::uint8_t> conducting_;
  std::vector<NodeCode> codes_;
  std::map<Label, std::size_t> cellCounts_;
  std::size_t tissueCount_ = 0;
};

}  // namespace rotorlab
