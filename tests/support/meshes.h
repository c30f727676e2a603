#pragma once

#include "core/geometry/vectors.h"
#include "core/mesh/mesh.h"
#include "tests/support/tissue.h"

namespace rotorlab {

/// A box from the origin, cut into cubes and each of those into six tetrahedra.
Mesh tetrahedraOfBox(Point sides, double spacing);
/// The same in the plane z = 0, with two triangles to a square.
Mesh trianglesOfRectangle(double width, double height, double spacing);
Mesh linesAlongX(double length, double spacing);
/// An icosahedron round the origin, whose edges are halved so many times.
Mesh trianglesOfSphere(double radius, int levels);

/// Moves each node that is not on the bounding box by up to `reach` along each axis, the same way every time.
Mesh jittered(Mesh mesh, double reach);
Mesh movedBy(Mesh mesh, const std::function<glm::dvec3(glm::dvec3)>& move);

MeshArray fibresAlong(const Mesh& mesh, glm::dvec3 direction);
/// A value for each element, from its centre.
MeshArray arrayOnElements(const Mesh& mesh, const std::string& name,
                          const std::function<double(glm::dvec3)>& valueAt);

/// A mesh in a temporary .vtu file.
class SavedMesh {
 public:
  explicit SavedMesh(const Mesh& mesh, const std::vector<MeshArray>& arrays = {});

  std::string path() const { return folder_ / "mesh.vtu"; }
  /// On its own elements as they are, unless `changes` say otherwise.
  Experiment tissue(const std::string& changes, const std::vector<Event>& events = {}) const;

 private:
  TemporaryFolder folder_;
};

/// As tissueOf(), with the shape from a file.
Experiment tissueOfFile(const std::string& file, const std::string& changes,
                        const std::vector<Event>& events = {});

inline glm::dvec3 fibreOfSite(const Domain& domain, std::size_t site) {
  return {domain.fibres[site][0], domain.fibres[site][1], domain.fibres[site][2]};
}

/// A field on the nodes of the shape's file.
std::vector<float> fieldOnFileNodes(Run& run, const std::string& key);

/// The value of a field at the node that is nearest to a place.
float fieldAt(Run& run, const std::string& key, Point place);

}  // namespace rotorlab
