#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace rotorlab {

/// The corners of each face, anticlockwise from outside.
inline constexpr std::array<std::array<unsigned, 4>, 6> cubeFaces = {
    {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}}};

inline constexpr std::size_t cubeCaseLength = 32;

/// The table of marching cubes: the triangles for each of the 256 sets of corners that can be inside the
/// surface. Corner c is at (c & 1, c >> 1 & 1, c >> 2). Each case has `cubeCaseLength` bytes. The first is
/// the number of triangle vertices, and each one after it is the edge that a vertex lies on, as 8 * inside
/// corner + outside corner.
///
/// The table is computed here because the kernels and `core` need it, and they may not depend on VTK, which
/// has one.
std::vector<std::uint8_t> cubeCases();

}  // namespace rotorlab
