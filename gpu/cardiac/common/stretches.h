#pragma once

#include <span>
#include <vector>

namespace rotorlab {

/// Calls `visit` with each stretch of ascending places that lie so close that one transfer of them
/// all is quicker than two.
template <typename Item, typename Place, typename Visit>
void forEachStretch(const std::vector<Item>& items, Place placeOf, std::size_t widestGap, Visit visit) {
  for (auto first = items.begin(); first != items.end();) {
    auto last = first + 1;
    while (last != items.end() && placeOf(*last) - placeOf(*(last - 1)) <= widestGap) ++last;
    visit(std::span(first, last));
    first = last;
  }
}

}  // namespace rotorlab
