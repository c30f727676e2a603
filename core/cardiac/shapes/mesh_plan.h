#pragma once

#include <set>

#include "core/cardiac/shapes/shape_parts.h"
#include "core/mesh/refinement.h"

// From the file of a mesh to a domain. Each step throws InputError.
namespace rotorlab {

/// What is to be made of a mesh. It is quick to find, and nothing in it is larger than the file's own mesh.
struct MeshPlan {
  enum class Method : std::uint8_t {
    Elements,
    Voxels,  ///< Of the elements themselves. Triangles and lines are given a thickness.
    Filled   ///< Voxels inside a closed surface.
  };

  std::string path;
  MeshSource source;  ///< Without sites, so far.
  std::vector<std::int32_t>
      firstAtPlace;                ///< The node that stands for each of the file's; empty if each is its own.
  DerivedMesh tissue;              ///< The elements that count, on all the file's nodes, in mm.
  std::vector<std::int32_t> tags;  ///< By element of the file; empty if it has none.
  std::vector<Label> labels;       ///< By element of the file.
  std::set<std::int32_t> insulated;         ///< The tags of tissue.insulate.
  std::shared_ptr<const MeshArray> fibres;  ///< May be null.

  Method method = Method::Elements;
  bool isInFileFrame = true;
  double spacing = 0;   ///< tissue.dx
  double meanEdge = 0;  ///< Of the largest kind of element, before refining.
  int refinements = 0;
  double longestLine = 0;  ///< 0 if lines are halved with each refinement instead.
  double thickness = 1;
  double lineArea = 1;

  /// By kind: lines, triangles and tetrahedra.
  std::array<std::size_t, 3> counts{};
  std::array<double, 3> measures{};
  double nodes = 0;  ///< These two are estimates for the domain.
  double bytes = 0;

  Label labelOf(std::size_t element) const {
    return labels[static_cast<std::size_t>(tissue.sources[element])];
  }
  /// The triangles of `tissue`, in the file's unit.
  Surface surface() const;
};

/// Reads the files, and declares their keys, the unit and the names of arrays. Gives `source`, `tissue` with
/// all the elements, and `fibres`.
MeshPlan readMeshFiles(ParameterReader& reader, Scenario& scenario, const std::filesystem::path& file,
                       const ShapeContext& context);

/// Declares what the tags mean, gives `tags` and `labels`, and takes what is outside out of `tissue`.
void planTags(ParameterReader& reader, MeshPlan& plan, std::vector<std::string>& notices);

/// Declares the method and its sizes, and gives the rest of the plan.
void planMethod(ParameterReader& reader, MeshPlan& plan, const ShapeContext& context,
                std::vector<std::string>& notices);

/// Keeps the elements of `tissue` for whose index `keeps` holds, and returns how many went.
std::size_t keepElements(DerivedMesh& mesh, const std::function<bool(std::size_t element)>& keeps);

/// Where the fibres come from if the plan has none.
struct FibrePlan {
  FibreRule rule;
  bool isForVentricles = false;
  std::string surfaceArray;  ///< Which marks the walls; empty if they are to be found.
  std::vector<double> surfaceTags;
};

/// Gives the mesh's tetrahedra fibres and coordinates by rule, as arrays of `source` and `fibres`.
void addVentricleArrays(MeshPlan& plan, const FibrePlan& fibres, std::vector<std::string>& notices);
/// The same for voxels inside a closed surface. It fills in the domain's fibres and fields.
void addVentricleFields(Domain& domain, const MeshPlan& plan, const FibrePlan& fibres,
                        std::vector<std::string>& notices);

/// `uniform` gives the fibres if the plan has none.
Domain domainOfElements(MeshPlan plan, const FibreRule* uniform, std::vector<std::string>& notices);
Domain domainOfVoxels(const MeshPlan& plan, const FibreRule* uniform, std::vector<std::string>& notices);

}  // namespace rotorlab
