#include <fmt/core.h>

#include <numeric>
#include "core/cardiac/shapes/mesh_plan.h"
#include "core/cardiac/shapes/ventricles.h"
#include "core/geometry/nearest_points.h"
#include "core/mesh/element_shape.h"
#include "core/mesh/voxel_meshes.h"
#include "core/support/text.h"

namespace rotorlab {
namespace {

std::vector<Walls> markedWalls(const MeshPlan& plan, const FibrePlan& fibres) {
  std::vector<std::string> names;
  for (const auto& [name, array] : plan.source.arrays) {
    if (!array->isOnNodes) continue;
    names.push_back(name);
    if (name != fibres.surfaceArray && array->name != fibres.surfaceArray) continue;
    const std::vector<double>& tags = fibres.surfaceTags;
    std::vector<Walls> walls;
    for (const float value : array->values)
      walls.push_back(
          {value == tags[0], value == tags[1], value == tags[2], tags.size() > 3 && value == tags[3]});
    return walls;
  }
  throw InputError(
      plan.path,
      fmt::format("tissue.surface_array names the array '{}', but those on the mesh's nodes are: {}.",
                  fibres.surfaceArray, names.empty() ? "none" : join(names, ", ")));
}

/// `surface` has the file's nodes.
std::vector<Walls> wallsOfFile(const Mesh& surface, const MeshPlan& plan, const FibrePlan& fibres,
                               std::vector<std::string>& notices) {
  const bool isMarked = !fibres.surfaceArray.empty();
  std::vector<Walls> walls = isMarked ? markedWalls(plan, fibres) : findWalls(surface, plan.path);
  const auto boxOf = [&](bool Walls::* wall) {
    Bounds box;
    for (std::size_t node = 0; node < walls.size(); ++node) {
      if (walls[node].*wall) box.add(surface.points[node]);
    }
    return box;
  };
  const auto middleOf = [&](bool Walls::* wall) {
    const glm::dvec3 middle = glm::round(vectorOf(boxOf(wall).middle())) + 0.0;
    return fmt::format("({:.0f}, {:.0f}, {:.0f}) mm", middle.x, middle.y, middle.z);
  };
  if (!isMarked) {
    notices.push_back(fmt::format(
        "The rule for ventricles finds the base round {}, the left cavity round {}, and {}. If that is "
        "wrong, mark the walls in tissue.surface_array.",
        middleOf(&Walls::base), middleOf(&Walls::left),
        std::ranges::any_of(walls, &Walls::right) ? "the right one round " + middleOf(&Walls::right)
                                                  : "no right one"));
  } else if (std::ranges::any_of(walls, &Walls::epicardium) &&
             boxOf(&Walls::left).longestSide() > boxOf(&Walls::epicardium).longestSide()) {
    throw InputError(plan.path,
                     "the left endocardium is wider than the epicardium. The order of tissue.surface_tags is "
                     "base, epicardium, left endocardium, right endocardium.");
  }
  return walls;
}

/// The arrays of the rule, on the mesh from which the tetrahedra were taken. It has `elementCount` elements.
std::vector<MeshArray> arraysByRule(const DerivedMesh& tetrahedra, std::size_t elementCount,
                                    const std::vector<Walls>& walls, const FibreRule& rule,
                                    const std::string& origin) {
  IndexedMesh::Renumbering renumbering;
  const IndexedMesh mesh({tetrahedra.points, tetrahedra.elements}, renumbering);
  std::vector<Walls> own(mesh.points.size());
  for (std::size_t node = 0; node < walls.size(); ++node) {
    if (renumbering.newOfNode[node] >= 0)
      own[static_cast<std::size_t>(renumbering.newOfNode[node])] = walls[node];
  }
  std::vector<MeshArray> arrays = ventricleArraysOf(mesh, own, rule, origin);
  for (MeshArray& array : arrays) {
    if (array.isOnNodes) {
      array.values = FileMesh{nullptr, renumbering.newOfNode}.arrayOf(array.name, array.values).values;
      std::ranges::replace_if(array.values, [](float value) { return std::isnan(value); }, 0);
      continue;
    }
    std::vector<float> values(3 * elementCount);
    for (std::size_t index = 0; index < mesh.elements.size(); ++index)
      std::copy_n(
          &array.values[3 * index], 3,
          &values[3 * static_cast<std::size_t>(
                          tetrahedra.sources[static_cast<std::size_t>(renumbering.oldOfElement[index])])]);
    array.values = std::move(values);
  }
  return arrays;
}

Mesh surfaceOf(const Mesh& tetrahedra) {
  Mesh surface{tetrahedra.points};
  for (const BoundaryFace& face : boundaryOf(tetrahedra, elementsOfNodes(tetrahedra)))
    surface.elements.push_back(face.triangle);
  return surface;
}

/// The rule's fields are smooth, so about a hundred thousand voxels are enough to solve for them.
DerivedMesh coarseTetrahedraOf(const Domain& domain, Point origin) {
  const int step =
      static_cast<int>(std::max(1.0, std::round(std::cbrt(static_cast<double>(domain.nodeCount()) / 1.5e5))));
  const glm::ivec3 counts = (lastNodeOf(domain.grid) + step - 1) / step + 1;
  const Grid coarse{counts.x, counts.y, step * domain.grid.spacing, "mm", counts.z, origin};
  std::vector<int> filled(coarse.nodeCount());
  forEachNodeOf(domain.grid, [&](glm::ivec3 index, std::size_t voxel) {
    filled[coarse.nodeAt(nodeOf(index / step))] += domain.labels[voxel] == label::outside ? 0 : 1;
  });
  DerivedMesh mesh =
      tetrahedraOfVoxels(coarse, [&](std::size_t voxel) { return 2 * filled[voxel] >= step * step * step; });
  std::iota(mesh.sources.begin(), mesh.sources.end(), 0);
  return mesh;
}

}  // namespace

void addVentricleArrays(MeshPlan& plan, const FibrePlan& fibres, std::vector<std::string>& notices) {
  DerivedMesh tetrahedra = plan.tissue;
  keepElements(tetrahedra, [&](std::size_t index) { return tetrahedra.elements[index].size() == 4; });
  for (MeshArray& array :
       arraysByRule(tetrahedra, plan.labels.size(), wallsOfFile(surfaceOf(tetrahedra), plan, fibres, notices),
                    fibres.rule, plan.path)) {
    const auto shared = std::make_shared<const MeshArray>(std::move(array));
    if (shared->components == 3) plan.fibres = shared;
    if (shared->components == 1) plan.source.arrays.try_emplace(shared->name, shared);
  }
}

void addVentricleFields(Domain& domain, const MeshPlan& plan, const FibrePlan& fibres,
                        std::vector<std::string>& notices) {
  const std::vector<Walls> onSurface = wallsOfFile(plan.tissue, plan, fibres, notices);
  std::vector<Point> marked;
  std::vector<Walls> marks;
  for (std::size_t node = 0; node < onSurface.size(); ++node) {
    const Walls own = onSurface[node];
    if (!own.base && !own.epicardium && !own.left && !own.right) continue;
    marked.push_back(plan.tissue.points[node]);
    marks.push_back(own);
  }
  const Point origin = boundsOf(plan.tissue).low;
  const DerivedMesh tetrahedra = coarseTetrahedraOf(domain, origin);
  std::vector<Walls> walls(tetrahedra.points.size());
  if (!marked.empty()) {
    const NearestPoints nearestMark(std::move(marked));
    for (const Element& face : surfaceOf(tetrahedra).elements) {
      for (std::size_t corner = 0; corner < 3; ++corner)
        walls[face.node(corner)] = marks[nearestMark.to(tetrahedra.points[face.node(corner)]).index];
    }
  }
  const std::vector<MeshArray> arrays =
      arraysByRule(tetrahedra, tetrahedra.elements.size(), walls, fibres.rule, plan.path);

  std::vector<Point> centres;
  centres.reserve(tetrahedra.elements.size());
  for (const Element& element : tetrahedra.elements)
    centres.push_back(pointOf(centreOf(tetrahedra, element)));
  const NearestPoints nearestElement(std::move(centres));
  MeshSource inner{std::make_shared<MeshFile>(MeshFile{{tetrahedra.points, tetrahedra.elements}}), 1,
                   std::vector<std::int32_t>(domain.labels.size())};
  std::vector<std::pair<const MeshArray*, std::vector<float>*>> fields;
  for (const MeshArray& array : std::span(arrays).subspan(1)) {
    if (!domain.source || !domain.source->arrays.contains(array.name))
      fields.emplace_back(&array, &(domain.fields[array.name] = std::vector<float>(domain.labels.size())));
  }
#pragma omp parallel for schedule(dynamic, 4096)
  for (std::size_t site = 0; site < domain.labels.size(); ++site) {
    if (domain.labels[site] == label::outside) continue;
    const Point place =
        pointOf(vectorOf(domain.positionOfSite(site)) - vectorOf(domain.grid.origin) + vectorOf(origin));
    inner.elementOfSite[site] = static_cast<std::int32_t>(nearestElement.to(place).index);
    domain.fibres[site] = inner.fibreAt(arrays[0], site, place);
    for (const auto& [array, values] : fields)
      (*values)[site] =
          inner.valueAt(*array, site, place,
                        array->name == "ventricle" ? MeshSource::Blend::Nearest : MeshSource::Blend::Linear);
  }
}

}  // namespace rotorlab
