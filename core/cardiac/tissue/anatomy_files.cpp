#include "core/cardiac/tissue/anatomy_files.h"

#include "core/cardiac/anatomy/domain_fields.h"
#include "core/cardiac/measure/instrument.h"
#include "core/geometry/vectors.h"

namespace rotorlab {
namespace {

std::vector<MeshArray> anatomyArrays(const RegionMap& regions) {
  const Domain& domain = regions.domain();
  std::vector<MeshArray> arrays = {{"region", false, 1, {regions.labels().begin(), regions.labels().end()}}};
  if (!domain.fileLabels.empty())
    arrays.push_back({"label", false, 1, {domain.fileLabels.begin(), domain.fileLabels.end()}});
  if (!domain.fibres.empty()) {
    MeshArray& fibres = arrays.emplace_back(MeshArray{"fibre", false, 3});
    for (std::size_t site = 0; site < domain.fibres.size(); ++site)
      std::ranges::copy(domain.labels[site] == label::outside ? Direction() : domain.fibres[site],
                        std::back_inserter(fibres.values));
  }
  for (const std::string& name : fieldNamesOf(domain)) {
    if (std::ranges::count(arrays, name, &MeshArray::name) > 0) continue;
    if (domain.mesh && domain.source && !domain.fields.contains(name) &&
        domain.source->arrays.at(name)->isOnNodes) {
      const std::vector<double> values = fieldAtNodes(domain, name);
      arrays.push_back({name, true, 1, {values.begin(), values.end()}});
    } else {
      arrays.push_back({name, false, 1, fieldAtSites(domain, name)});
    }
  }
  return arrays;
}

}  // namespace

void declareAnatomyFile(ParameterReader& reader) {
  reader.declare(measurementSwitch("measure.anatomy", "Save the anatomy",
                                   "The results include anatomy.vtu or anatomy.vti: the tissue as it is "
                                   "solved, with its regions, labels, fibres and fields."));
}

bool writesAnatomy(const Parameters& parameters) {
  return parameters.text("measure.anatomy") == "on";
}

Cubes anatomyOnGrid(const RegionMap& regions) {
  const Domain& domain = regions.domain();
  const Grid& grid = domain.grid;
  Cubes cubes{.spacing = pointOf(grid.spacing * vectorOf(domain.placement.scale)),
              .extension = ".vti",
              .name = "anatomy",
              .placement = {domain.placeInFile(domain.positionOfSite(0)), domain.placement.axes}};
  for (const MeshArray& array : anatomyArrays(regions))
    cubes.arrays.push_back({array.name,
                            {grid.nx, grid.ny, grid.nz},
                            {array.values.begin(), array.values.end()},
                            "",
                            array.components});
  // A file's vectors are along its own x, y and z.
  const auto& [x, y, z] = domain.placement.axes;
  for (Cube& cube : cubes.arrays) {
    for (std::size_t at = 0; cube.components == 3 && at < cube.values.size(); at += 3) {
      const glm::dvec3 turned = cube.values[at] * vectorOf(x) + cube.values[at + 1] * vectorOf(y) +
                                cube.values[at + 2] * vectorOf(z);
      std::ranges::copy(std::array{turned.x, turned.y, turned.z}, &cube.values[at]);
    }
  }
  return cubes;
}

MeshArrays anatomyOnMesh(const RegionMap& regions) {
  const Domain& domain = regions.domain();
  auto mesh = std::make_shared<Mesh>(Mesh{domain.mesh->points, domain.mesh->elements});
  for (Point& point : mesh->points) point = domain.placeInFile(point);
  return {"anatomy.vtu", std::move(mesh), anatomyArrays(regions)};
}

}  // namespace rotorlab
