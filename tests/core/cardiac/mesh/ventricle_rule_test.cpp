#include <glm/gtc/quaternion.hpp>

#include "core/cardiac/anatomy/domain_fields.h"
#include "core/mesh/voxel_meshes.h"
#include "tests/support/meshes.h"

namespace rotorlab {
namespace {

/// The lower half of a shell between the radii of 8 and 12 mm, round the origin.
Mesh bowl() {
  const Grid grid{41, 41, 0.65, "mm", 21, {-13, -13, -13}};
  const DerivedMesh mesh = tetrahedraOfVoxels(grid, [&](std::size_t voxel) {
    const glm::dvec3 centre = vectorOf(grid.positionOf(grid.indexOf(voxel))) + grid.spacing / 2;
    return centre.z < 0 && std::abs(glm::length(centre) - 10) < 2;
  });
  return {mesh.points, mesh.elements};
}

TEST(VentricleRule, TurnsFibresFromPlusToMinusSixtyDegreesInABowlThatLiesAnyWay) {
  const glm::dmat3 turn = glm::mat3_cast(glm::angleAxis(2.0, glm::normalize(glm::dvec3(1, -2, 1))));
  const Experiment experiment = SavedMesh(movedBy(bowl(), [&](glm::dvec3 at) {
                                  return turn * at;
                                })).tissue("tissue.fibre_rule=ventricles");
  const Domain& domain = problemOf(experiment).domain();
  const std::vector<float> depths = fieldAtSites(domain, "transmural");
  const std::vector<float> heights = fieldAtSites(domain, "apicobasal");
  glm::dvec4 sums(0);
  for (std::size_t site = 0; site < domain.fibres.size(); ++site) {
    const glm::dvec3 at = glm::transpose(turn) * vectorOf(domain.positionOfSite(site));
    if (at.z < -8 || at.z > -2) continue;
    const glm::dvec3 fibre = glm::transpose(turn) * fibreOfSite(domain, site);
    const glm::dvec3 round = glm::normalize(glm::cross(glm::dvec3(0, 0, 1), at));
    const glm::dvec3 up = glm::cross(glm::normalize(at), round);
    // Between two spheres, Laplace's equation has a solution that is linear in 1/r.
    const double depth = (1 / 8.0 - 1 / glm::length(at)) / (1 / 8.0 - 1 / 12.0);
    const double angle = glm::degrees(std::atan(glm::dot(fibre, up) / glm::dot(fibre, round)));
    sums +=
        glm::dvec4(std::abs(angle - (60 - 120 * depth)), std::abs(depths[site] - (glm::length(at) - 8) / 4),
                   std::abs(heights[site] - (1 + at.z / 12)), 1);
  }
  EXPECT_LT(sums.x / sums.w, 10) << "The mean error in degrees, on a surface of steps.";
  EXPECT_LT(sums.y / sums.w, 0.06);
  EXPECT_LT(sums.z / sums.w, 0.02);
}

TEST(VentricleRule, SaysWhatAShapeWithoutACavityLacks) {
  const SavedMesh block(tetrahedraOfBox({4, 4, 4}, 1));
  EXPECT_THAT(refusalOf([&] { block.tissue("tissue.fibre_rule=ventricles"); }),
              HasSubstr("tissue.surface_array"));
}

}  // namespace
}  // namespace rotorlab
