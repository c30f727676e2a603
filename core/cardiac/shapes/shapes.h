#pragma once

#include <filesystem>

#include "core/cardiac/anatomy/domain.h"
#include "core/geometry/surface.h"
#include "core/mesh/mesh_readers.h"
#include "core/simulation/scenario.h"
#include "core/simulation/snapshot.h"

namespace rotorlab {

/// Samples as a file has them, x fastest. Each stands for a voxel.
struct LabelImage {
  NodeIndex size;
  Point spacing{1, 1, 1};
  std::vector<float> labels;
  std::vector<Direction> fibres;  ///< Along the image's own axes. May be empty.
  std::map<std::string, std::vector<float>> arrays;
  Placement placement;               ///< Of the corner of the first voxel.
  bool hasNumbers = true;            ///< Its labels are numbers in the file, and not colours.
  std::vector<bool> isHidden;        ///< The samples that the file marks as having no data. May be empty.
  std::vector<std::string> notices;  ///< What its reader had to assume.
  std::string unit;                  ///< "mm", "m" or "um" if the file says so; else empty.
};

/// The names of the arrays to take from an image. With "auto" the reader chooses.
struct ArrayNames {
  std::string labels = "auto";
  std::string fibres = "auto";  ///< Or "none".
};

/// Readers of the files that give a shape. They need libraries that `core` does without, and throw
/// InputError.
struct ShapeReaders {
  LabelImage (*mask)(const std::filesystem::path&) = nullptr;
  LabelImage (*image)(const std::filesystem::path&, const ArrayNames&) = nullptr;
  MeshReaders meshes;
  Snapshot (*checkpoint)(const std::filesystem::path&) = nullptr;
};

std::vector<std::string> shapeExtensions();

/// Throws InputError, with what to do, if the file is of a kind that holds anatomy but has no reader.
void refuseUnreadAnatomy(const std::filesystem::path& file);

/// Whether a file is of a kind that only holds meshes, or is a NIfTI image. Its coordinates are never
/// shifted.
bool namesMeshOrScan(const std::filesystem::path& file);

struct ShapePreview;

/// What the choice of a shape needs from the rest of the problem.
struct ShapeContext {
  ShapeReaders readers;
  bool prefersSolid = false;  ///< The default shape is a slab, and a picture is given a depth.
  /// The side and the spacing, in mm, that suit the cells. It is slow, so it is asked only if it is needed.
  std::function<std::pair<double, double>()> usualSheet;
  std::size_t bytesANode = 0;       ///< That a run will need on the host.
  ShapePreview* preview = nullptr;  ///< If set, a file is only read and planned for, and described here.
};

/// Declares tissue.shape, its sizes, its fibres, tissue.dx and tissue.anisotropy, and builds it. Throws
/// InputError.
Domain declareShape(ParameterReader& reader, Scenario& scenario, const ShapeContext& context);

/// Whether a text is the name of a picture or an image, from which a field can be read.
bool namesFieldFile(const std::string& text);

/// An array of a picture or an image at each site: the array called `name`, or else the only one. An image
/// that covers a shape from a file is read at the shape's places. Any other is stretched over the whole grid.
/// Throws InputError.
std::vector<float> readFieldFile(const std::filesystem::path& file, const std::string& name,
                                 const Domain& domain, const ShapeReaders& readers,
                                 std::vector<std::string>& notices);

/// Whether a text is the name of an openCARP .vtx or .dat file.
bool namesNodeFile(const std::string& text);

/// Adds a .vtx or .dat file as a field of a domain that was made of a mesh. A .vtx file gives 1 at its nodes,
/// and 0 elsewhere. A .dat file has a value for each node, or for each element. Throws InputError.
void addNodeFile(const std::filesystem::path& file, const std::string& name, Domain& domain,
                 const ShapeReaders& readers);

/// Whether the key is one that only some shapes have.
bool belongsToShape(const std::string& key);

}  // namespace rotorlab
