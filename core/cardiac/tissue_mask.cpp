#include "core/cardiac/tissue_mask.h"

#include <algorithm>
#include <limits>

namespace rotorlab {

TissueMask::TissueMask(Grid grid) : grid_(std::move(grid)), links_(grid_.nodeCount()) {
  relink(Region::whole(grid_));
}

void TissueMask::mark(const Region& region, std::uint8_t flag, bool on) {
  region.forEachNode(grid_, [&](std::size_t node) {
    links_[node] = static_cast<std::uint8_t>(on ? links_[node] | flag : links_[node] & ~flag);
  });
  if (flag == link::obstacle) relink(region);
}

bool TissueMask::squareConducts(int x, int y) const {
  if (x < 0 || y < 0 || x + 1 >= grid_.nx || y + 1 >= grid_.ny) return false;
  const std::size_t below = grid_.nodeAt(x, y);
  const std::size_t above = grid_.nodeAt(x, y + 1);
  return ((links_[below] | links_[below + 1] | links_[above] | links_[above + 1]) & link::obstacle) == 0;
}

void TissueMask::relink(const Region& region) {
  for (int y = std::max(region.low.y - 1, 0); y <= std::min(region.high.y + 1, grid_.ny - 1); ++y) {
    for (int x = std::max(region.low.x - 1, 0); x <= std::min(region.high.x + 1, grid_.nx - 1); ++x) {
      std::uint8_t& links = links_[grid_.nodeAt(x, y)];
      links &= link::blocked | link::obstacle;
      if (squareConducts(x, y)) links |= link::northEast;
      if (squareConducts(x - 1, y)) links |= link::northWest;
      if (squareConducts(x - 1, y - 1)) links |= link::southWest;
      if (squareConducts(x, y - 1)) links |= link::southEast;
    }
  }
}

NodeIndex TissueMask::nearestTissue(NodeIndex node) const {
  const auto isTissue = [&](int x, int y) { return (links_[grid_.nodeAt(x, y)] & link::squares) != 0; };
  if (isTissue(node.x, node.y)) return node;
  NodeIndex nearest = node;
  int least = std::numeric_limits<int>::max();
  for (int y = 0; y < grid_.ny; ++y) {
    for (int x = 0; x < grid_.nx; ++x) {
      const int distanceSquared = (x - node.x) * (x - node.x) + (y - node.y) * (y - node.y);
      if (distanceSquared >= least || !isTissue(x, y)) continue;
      least = distanceSquared;
      nearest = {x, y};
    }
  }
  return nearest;
}

}  // namespace rotorlab
