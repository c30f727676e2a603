#include "tests/support/meshes.h"

#include <numbers>
#include <random>

#include "core/mesh/element_shape.h"
#include "core/mesh/topology.h"
#include "core/mesh/voxel_meshes.h"
#include "core/support/files.h"
#include "lib/formats/mesh/mesh_files.h"

namespace rotorlab {
namespace {

int nodesAlong(double side, double spacing) {
  return static_cast<int>(std::lround(side / spacing)) + 1;
}

}  // namespace

Mesh tetrahedraOfBox(Point sides, double spacing) {
  const Grid grid{nodesAlong(sides.x, spacing), nodesAlong(sides.y, spacing), spacing, "mm",
                  nodesAlong(sides.z, spacing)};
  const DerivedMesh mesh = tetrahedraOfVoxels(grid, [&](std::size_t voxel) {
    const NodeIndex low = grid.indexOf(voxel);
    return grid.contains({low.x + 1, low.y + 1, low.z + 1});
  });
  return {mesh.points, mesh.elements};
}

Mesh trianglesOfRectangle(double width, double height, double spacing) {
  const int columns = nodesAlong(width, spacing);
  Mesh mesh;
  for (int row = 0; row < nodesAlong(height, spacing); ++row) {
    for (int column = 0; column < columns; ++column) {
      mesh.points.push_back({column * spacing, row * spacing, 0});
      const int node = row * columns + column;
      if (row == 0 || column == 0) continue;
      mesh.elements.push_back({{node - columns - 1, node - columns, node, -1}});
      mesh.elements.push_back({{node - columns - 1, node, node - 1, -1}});
    }
  }
  return mesh;
}

Mesh linesAlongX(double length, double spacing) {
  Mesh mesh;
  for (int node = 0; node < nodesAlong(length, spacing); ++node) {
    mesh.points.push_back({node * spacing, 0, 0});
    if (node > 0) mesh.elements.push_back({{node - 1, node, -1, -1}});
  }
  return mesh;
}

Mesh trianglesOfSphere(double radius, int levels) {
  DerivedMesh mesh;
  for (const double a : {-1.0, 1.0}) {
    for (const double b : {-std::numbers::phi, std::numbers::phi})
      mesh.points.insert(mesh.points.end(), {{0, a, b}, {a, b, 0}, {b, 0, a}});
  }
  const auto touch = [&](std::size_t a, std::size_t b) {
    return glm::distance(vectorOf(mesh.points[a]), vectorOf(mesh.points[b])) < 2.1;
  };
  for (int a = 0; a < 12; ++a) {
    for (int b = 0; b < a; ++b) {
      for (int c = 0; c < b; ++c) {
        if (touch(a, b) && touch(b, c) && touch(a, c)) mesh.add({{a, b, c, -1}}, 0);
      }
    }
  }
  for (int level = 0; level <= levels; ++level) {
    if (level > 0) refineOnce(mesh);
    for (Point& point : mesh.points) point = pointOf(radius * glm::normalize(vectorOf(point)));
  }
  return {mesh.points, mesh.elements};
}

Mesh jittered(Mesh mesh, double reach) {
  const Bounds box = boundsOf(mesh);
  std::mt19937 random(static_cast<unsigned>(mesh.points.size()));
  return movedBy(std::move(mesh), [&](glm::dvec3 at) {
    for (int axis = 0; axis < 3; ++axis) {
      if (at[axis] > vectorOf(box.low)[axis] && at[axis] < vectorOf(box.high)[axis])
        at[axis] += reach * (static_cast<double>(random() % 2001) / 1000 - 1);
    }
    return at;
  });
}

Mesh movedBy(Mesh mesh, const std::function<glm::dvec3(glm::dvec3)>& move) {
  for (Point& point : mesh.points) point = pointOf(move(vectorOf(point)));
  return mesh;
}

MeshArray fibresAlong(const Mesh& mesh, glm::dvec3 direction) {
  const glm::vec3 own = direction;
  MeshArray fibres{"fibre", false, 3};
  for (std::size_t index = 0; index < mesh.elements.size(); ++index)
    fibres.values.insert(fibres.values.end(), {own.x, own.y, own.z});
  return fibres;
}

MeshArray arrayOnElements(const Mesh& mesh, const std::string& name,
                          const std::function<double(glm::dvec3)>& valueAt) {
  MeshArray array{name};
  for (const Element& element : mesh.elements)
    array.values.push_back(static_cast<float>(valueAt(centreOf(mesh, element))));
  return array;
}

SavedMesh::SavedMesh(const Mesh& mesh, const std::vector<MeshArray>& arrays) {
  writeFile(path(), formatVtkMesh(mesh, arrays, {}));
}

Experiment SavedMesh::tissue(const std::string& changes, const std::vector<Event>& events) const {
  const bool isLeftToDefaults = changes.find("tissue.method") != std::string::npos;
  return tissueOfFile(
      path(),
      (isLeftToDefaults ? "tissue.unit=mm " : "tissue.unit=mm tissue.method=elements tissue.refine=0 ") +
          changes,
      events);
}

Experiment tissueOfFile(const std::string& file, const std::string& changes,
                        const std::vector<Event>& events) {
  Scenario scenario = tissueScenario(changes, events);
  scenario.parameters["tissue.shape"] = {file};
  return prepare(scenario);
}

std::vector<float> fieldOnFileNodes(Run& run, const std::string& key) {
  return problemOf(run.experiment()).setup()->domain->fileMesh->arrayOf(key, fieldNamed(run, key)).values;
}

float fieldAt(Run& run, const std::string& key, Point place) {
  return fieldNamed(run, key).at(
      static_cast<std::size_t>(problemOf(run.experiment()).setup()->domain->nodeNear(place)));
}

}  // namespace rotorlab
