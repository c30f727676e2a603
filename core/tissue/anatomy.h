#pragma once

#include <functional>

#include "core/simulation/outputs.h"

namespace rotorlab {

/// What a voxel is. Labels after `scar`, up to `last`, are further regions.
namespace label {
inline constexpr std::uint8_t outside = 0;
inline constexpr std::uint8_t tissue = 1;
inline constexpr std::uint8_t border = 2;
inline constexpr std::uint8_t scar = 3;
inline constexpr std::uint8_t last = 8;
}  // namespace label

/// A tissue as voxels, whose corners are its nodes. Like those of a Solid, the arrays have an entry
/// for each place of the grid, and a voxel's is that of its lowest corner.
struct Anatomy {
  Grid grid;
  std::vector<std::uint8_t> labels;
  std::vector<Direction> fibres;  ///< Of unit length.

  /// Only corners of tissue voxels are numbered, in the order of the grid.
  std::vector<std::int32_t> nodeAtPlace;
  std::vector<std::uint32_t> placeOfNode;

  double radius = 0;  ///< From the middle of the grid to the farthest node.

  std::size_t nodeCount() const { return placeOfNode.size(); }
  bool isBox() const { return nodeCount() == grid.nodeCount(); }
  NodeIndex indexOf(std::size_t node) const { return grid.indexOf(placeOfNode[node]); }

  /// -1 if there is none.
  std::int32_t nodeAt(NodeIndex index) const {
    return grid.contains(index) ? nodeAtPlace[grid.nodeAt(index)] : -1;
  }
};

struct Voxel {
  std::uint8_t label = label::outside;
  Direction fibre = {1, 0, 0};
};

/// The grid whose voxels cover a box from the origin. Throws InputError, naming `origin`, if the computer
/// cannot hold it.
Grid gridOver(Point extent, double spacing, const std::string& origin);

/// Asks what is at the centre of each voxel. Throws InputError, naming `origin`, if there is no tissue.
Anatomy sampleAnatomy(const Grid& grid, const std::string& origin,
                      const std::function<Voxel(Point centre)>& voxelAt);

/// For each voxel, whether it lies in one of the patches that cover `share` of space.
std::vector<bool> patchesOf(const Anatomy& anatomy, double share, double size, std::uint64_t seed);

}  // namespace rotorlab
