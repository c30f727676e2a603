#pragma once

#include <cstdint>
#include <vector>

#include "core/cardiac/region.h"

namespace rotorlab {

/// A node's links. A square of four tissue nodes conducts, and each node has a bit for each of
/// the four squares around it. A node with none of them is not tissue.
namespace link {
inline constexpr std::uint8_t northEast = 1;
inline constexpr std::uint8_t northWest = 2;
inline constexpr std::uint8_t southWest = 4;
inline constexpr std::uint8_t southEast = 8;
inline constexpr std::uint8_t squares = 15;
inline constexpr std::uint8_t blocked = 16;  ///< The model's blockable currents are off.
inline constexpr std::uint8_t obstacle = 32;
}  // namespace link

/// Which nodes of a sheet are tissue, and how they are joined.
class TissueMask {
 public:
  explicit TissueMask(Grid grid);

  /// Sets or clears link::obstacle or link::blocked.
  void mark(const Region& region, std::uint8_t flag, bool on);

  const std::vector<std::uint8_t>& links() const { return links_; }
  void restore(std::vector<std::uint8_t> links) { links_ = std::move(links); }

  /// The tissue node nearest to `node`, or `node` itself if there is no tissue.
  NodeIndex nearestTissue(NodeIndex node) const;

 private:
  void relink(const Region& region);
  bool squareConducts(int x, int y) const;

  Grid grid_;
  std::vector<std::uint8_t> links_;
};

}  // namespace rotorlab
