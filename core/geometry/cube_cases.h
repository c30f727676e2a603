#pragma once

#include <cstdint>
#include <vector>

namespace rotorlab {

inline constexpr std::size_t cubeCaseLength = 32;

/// The triangles of marching cubes, for each of the 256 ways in which corners can be inside. Corner c
/// is at (c & 1, c >> 1 & 1, c >> 2). A case is its number of triangle corners, and then for each
/// of them the edge that it lies on, as 8 * inside corner + outside corner.
std::vector<std::uint8_t> cubeCases();

}  // namespace rotorlab
