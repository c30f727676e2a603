#pragma once

#include <algorithm>
#include <cstdint>

namespace rotorlab {

struct NodeRange {
  /// The range of a device or a rank begins at a multiple of this.
  static constexpr std::int64_t alignment = 32;

  std::int64_t begin = 0;
  std::int64_t end = 0;

  std::size_t size() const { return static_cast<std::size_t>(std::max<std::int64_t>(end - begin, 0)); }
  bool contains(std::int64_t node) const { return node >= begin && node < end; }
  NodeRange within(NodeRange other) const { return {std::max(begin, other.begin), std::min(end, other.end)}; }
};

}  // namespace rotorlab
