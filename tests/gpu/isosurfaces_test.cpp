#include "gpu/surface/isosurfaces.h"

#include <rapidcheck.h>
#include <vtkFlyingEdges3D.h>
#include <vtkImageData.h>
#include <vtkMassProperties.h>
#include <vtkPolyData.h>

#include <numbers>
#include <numeric>

#include "core/geometry/surface.h"
#include "core/geometry/vectors.h"
#include "tests/support/fixtures.h"

namespace rotorlab {
namespace {

Isosurfaces isosurfacesOf(const Grid& grid, const std::vector<float>& values,
                          const std::vector<float>& levels) {
  std::vector<std::int32_t> indices(values.size());
  std::iota(indices.begin(), indices.end(), 0);
  return IsosurfaceFinder(testDevice(), grid, indices).find(HostField(values), levels);
}

Surface surfaceAt(const Isosurfaces& found, std::size_t level) {
  const std::span<const float> floats = found.corners->values();
  Surface surface;
  for (std::size_t corner = level == 0 ? 0 : static_cast<std::size_t>(found.ends[level - 1]);
       std::cmp_less(corner, found.ends[level]); ++corner) {
    const std::size_t own = surface.points.size();
    surface.points.push_back({floats[6 * corner], floats[6 * corner + 1], floats[6 * corner + 2]});
    if (own % 3 == 2) surface.triangles.push_back({own - 2, own - 1, own});
  }
  return surface;
}

/// The volume is positive if the triangles face outwards.
std::array<double, 2> areaAndVolumeOf(const Surface& surface) {
  std::array<double, 2> sums{};
  for (const auto& corners : surface.triangles) {
    const glm::dvec3 first = vectorOf(surface.points[corners[0]]);
    const glm::dvec3 normal = glm::cross(vectorOf(surface.points[corners[1]]) - first,
                                         vectorOf(surface.points[corners[2]]) - first);
    sums = {sums[0] + glm::length(normal) / 2, sums[1] + glm::dot(first, normal) / 6};
  }
  return sums;
}

void expectSpheres(int nodes, double tolerance) {
  const Grid grid{nodes, nodes + 1, 3.0 / nodes, "", nodes + 2};
  const glm::dvec3 centre(1.4, 1.5, 1.6);
  std::vector<float> values;
  forEachNodeOf(grid, [&](glm::ivec3 at, std::size_t /*node*/) {
    values.push_back(static_cast<float>(-glm::distance(glm::dvec3(at) * grid.spacing, centre)));
  });
  const Isosurfaces found = isosurfacesOf(grid, values, {-1, -0.8F, 5});
  for (const auto& [level, radius] : {std::pair{0U, 1.0}, {1U, 0.8}}) {
    const Surface sphere = surfaceAt(found, level);
    EXPECT_EQ(refusalOf([&] { requireClosed(sphere, "sphere"); }), "no error");
    EXPECT_NEAR(areaAndVolumeOf(sphere)[0] / (4 * std::numbers::pi * radius * radius), 1, tolerance);
    EXPECT_NEAR(areaAndVolumeOf(sphere)[1] / (4 * std::numbers::pi * radius * radius * radius / 3), 1,
                2 * tolerance);
  }
  EXPECT_EQ(found.ends[2], found.ends[1]);
  const std::span<const float> floats = found.corners->values();
  for (std::size_t i = 0; i < floats.size(); i += 6) {
    const glm::dvec3 outwards = glm::normalize(glm::dvec3(floats[i], floats[i + 1], floats[i + 2]) - centre);
    ASSERT_GT(glm::dot(outwards, glm::dvec3(floats[i + 3], floats[i + 4], floats[i + 5])), 1 - tolerance);
  }
}

TEST(Isosurfaces, ASphereIsClosedAndHasItsArea) {
  expectSpheres(48, 0.003);
}

TEST(TinyIsosurfaces, ASphereIsClosedAndHasItsArea) {
  expectSpheres(9, 0.08);
}

TEST(Isosurfaces, AnyFieldThatIsLowAtItsEdgeGivesAClosedSurface) {
  EXPECT_TRUE(rc::check([] {
    const Grid grid{*rc::gen::inRange(3, 9), *rc::gen::inRange(3, 9), 0.5, "", *rc::gen::inRange(3, 9)};
    std::vector<float> values(grid.nodeCount());
    forEachBetween(grid, glm::ivec3(1), lastNodeOf(grid) - 1, [&](glm::ivec3 /*at*/, std::size_t node) {
      values[node] = static_cast<float>(*rc::gen::resize(100, rc::gen::inRange(0, 10)));
    });
    values[grid.nodeAt(1, 1, 1)] = 9;
    const Surface surface = surfaceAt(isosurfacesOf(grid, values, {4.5}), 0);
    RC_ASSERT(refusalOf([&] { requireClosed(surface, "noise"); }) == "no error");
    RC_ASSERT(areaAndVolumeOf(surface)[1] > 0);
  }));
}

TEST(Isosurfaces, ThoseOfCalciumMatchVtk) {
  const auto run = startRun(experimentOf("spark", "clamp.count=1"), testDevice());
  run->advanceTo(10);
  const Grid& grid = run->experiment().description().scene<GridOutput>().grid;
  const std::vector<float> values = potentialsOf(*run);
  const vtkNew<vtkImageData> image;
  image->SetDimensions(grid.nx, grid.ny, grid.nz);
  image->SetSpacing(grid.spacing, grid.spacing, grid.spacing);
  image->AllocateScalars(VTK_FLOAT, 1);
  std::ranges::copy(values, static_cast<float*>(image->GetScalarPointer()));
  const vtkNew<vtkFlyingEdges3D> filter;
  filter->SetInputData(image);
  filter->SetValue(0, 0.135F);
  const vtkNew<vtkMassProperties> measures;
  measures->SetInputConnection(filter->GetOutputPort());
  measures->Update();

  const Surface ours = surfaceAt(isosurfacesOf(grid, values, {0.135F}), 0);
  EXPECT_NEAR(areaAndVolumeOf(ours)[0] / measures->GetSurfaceArea(), 1, 0.002);
  std::set<std::array<double, 3>> distinct;
  for (const Point point : ours.points) distinct.insert({point.x, point.y, point.z});
  ASSERT_EQ(distinct.size(), filter->GetOutput()->GetNumberOfPoints());
  EXPECT_GT(distinct.size(), 2000);
  for (std::array<double, 3> point : distinct) {
    const double* nearest = filter->GetOutput()->GetPoint(filter->GetOutput()->FindPoint(point.data()));
    ASSERT_LT(std::hypot(nearest[0] - point[0], nearest[1] - point[1], nearest[2] - point[2]), 1e-5);
  }
}

}  // namespace
}  // namespace rotorlab
