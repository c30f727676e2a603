#include "core/geometry/surface.h"

#include <rapidcheck.h>

#include <cmath>

#include "tests/support/fixtures.h"

namespace rotorlab {
namespace {

/// The points for which |x - c| + |y - c| + |z - c| < radius.
void addOctahedron(Surface& surface, double c, double radius) {
  for (int octant = 0; octant < 8; ++octant) {
    const auto tip = [&](int bit) { return c + ((octant & bit) != 0 ? radius : -radius); };
    const std::size_t first = surface.points.size();
    surface.points.insert(surface.points.end(), {{tip(1), c, c}, {c, tip(2), c}, {c, c, tip(4)}});
    surface.triangles.push_back({first, first + 1, first + 2});
  }
}

TEST(Surface, FillsExactlyTheVoxelsBetweenTwoOctahedra) {
  EXPECT_TRUE(rc::check([] {
    // Corners and edges pass right through the centres of voxels.
    const double centre = *rc::gen::element(8.0, 8.5);
    const double outer = *rc::gen::inRange(4, 8) + 0.25;
    const double inner = *rc::gen::inRange(1, 4) + 0.25;
    Surface surface;
    addOctahedron(surface, centre, outer);
    addOctahedron(surface, centre, inner);
    requireClosed(surface, "shell");
    const Grid grid{18, 18, 1, "mm", 18};
    const std::vector<std::uint8_t> inside = voxelsInside(surface, grid);
    for (std::size_t voxel = 0; voxel < inside.size(); ++voxel) {
      const auto [x, y, z] = grid.indexOf(voxel);
      const double distance =
          std::abs(x + 0.5 - centre) + std::abs(y + 0.5 - centre) + std::abs(z + 0.5 - centre);
      RC_ASSERT((inside[voxel] == 1) == (distance > inner && distance < outer));
    }
  }));
}

TEST(Surface, AHoleIsNamedWithItsPlace) {
  Surface surface;
  addOctahedron(surface, 5, 2);
  surface.triangles.pop_back();
  EXPECT_THAT(refusalOf([&] { requireClosed(surface, "heart.stl"); }),
              AllOf(HasSubstr("heart.stl"), HasSubstr("3 edges border a hole"), HasSubstr("(5, 5, 7)")));
}

}  // namespace
}  // namespace rotorlab
