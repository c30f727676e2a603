#include <fmt/ranges.h>

#include <mutex>

#include "core/cardiac/shapes/file_frame.h"
#include "core/cardiac/shapes/mesh_plan.h"
#include "core/geometry/vectors.h"
#include "core/simulation/linked_files.h"
#include "core/support/files.h"
#include "core/support/text.h"

namespace rotorlab {
namespace {

/// The file with the same name and another extension, gzipped or not, on disk or in the scenario. Empty if
/// there is none.
std::string siblingOf(const std::string& name, const std::string& extension, const Scenario& scenario) {
  std::filesystem::path stem = name;
  if (extensionOf(stem) == ".gz") stem.replace_extension();
  stem.replace_extension();
  const bool isZipped = extensionOf(name) == ".gz";
  for (const bool zipped : {isZipped, !isZipped}) {
    std::string candidate = stem.string() + extension + (zipped ? ".gz" : "");
    std::error_code ignored;
    if (scenario.data.contains(name) ? scenario.data.contains(candidate)
                                     : std::filesystem::exists(candidate, ignored))
      return candidate;
  }
  return {};
}

/// Each further file is a parameter, so that it is saved, embedded and checked as the shape's own file is.
MeshPaths declareMeshPaths(ParameterReader& reader, Scenario& scenario, const std::filesystem::path& file) {
  static const std::map<std::string, std::string> partners = {
      {".pts", ".elem"}, {".elem", ".pts"}, {".node", ".ele"}, {".ele", ".node"}};
  const std::string name = reader.declared().text("tissue.shape");
  const std::string extension = contentExtensionOf(file);
  const auto declare = [&](const char* key, const char* label, const std::string& usual, const char* help) {
    const std::string chosen =
        reader.text({.key = key, .label = label, .initial = usual, .help = help, .isText = true});
    return chosen.empty() || chosen == "none" ? std::filesystem::path() : locateFile(reader, scenario, key);
  };
  MeshPaths paths{file};
  if (const auto partner = partners.find(extension); partner != partners.end()) {
    paths.partner =
        declare("tissue.partner_file", "Other half", siblingOf(name, partner->second, scenario),
                "The file with the mesh's nodes if tissue.shape has its elements, or the other way round.");
    if (paths.partner.empty() && std::filesystem::exists(file)) {
      throw InputError(
          file.string(),
          fmt::format("this is half of a mesh, and there is no {} file of the same name beside it. "
                      "Put it there, or name it in tissue.partner_file.",
                      partner->second));
    }
  }
  const bool isOpenCarp = extension == ".pts" || extension == ".elem";
  if (isOpenCarp || reader.isGiven("tissue.fibre_file")) {
    paths.fibres =
        declare("tissue.fibre_file", "Fibre file", isOpenCarp ? siblingOf(name, ".lon", scenario) : "",
                "An openCARP .lon file with a fibre for each element, or none.");
  }
  return paths;
}

/// A restart or a comparison reads no mesh again that a run still holds.
std::shared_ptr<const MeshFile> sharedMesh(const MeshPaths& paths, const Scenario& scenario,
                                           const MeshReaders& readers) {
  static std::mutex mutex;
  static std::map<std::string, std::weak_ptr<const MeshFile>> meshes;
  Checksum key;
  for (const std::string path : {paths.file, paths.partner, paths.fibres})
    key.add(path).add(scenario.linked.contains(path) ? scenario.linked.at(path).checksum : "");
  const std::scoped_lock lock(mutex);
  std::erase_if(meshes, [](const auto& entry) { return entry.second.expired(); });
  std::shared_ptr<const MeshFile> mesh = meshes[key.hex()].lock();
  if (!mesh) meshes[key.hex()] = mesh = std::make_shared<MeshFile>(readers.mesh(paths));
  return mesh;
}

/// As a formula can spell it: "gmsh:physical" becomes gmsh_physical.
std::string spellableName(const std::string& name) {
  const auto isLetter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
  std::string plain(std::ranges::find_if(name, isLetter), name.end());
  std::ranges::replace_if(plain, [&](char c) { return !isLetter(c) && (c < '0' || c > '9'); }, '_');
  return plain.size() > 1 || (plain.size() == 1 && plain[0] < 'x') ? plain : "array_" + plain;
}

std::shared_ptr<const MeshArray> declareFibreArray(ParameterReader& reader, const MeshPlan& plan,
                                                   std::vector<std::string>& notices) {
  const std::string wanted = reader.text({.key = "tissue.fibre_array",
                                          .label = "Fibres from",
                                          .initial = "auto",
                                          .help = "The name of the mesh's array of fibres, or none.",
                                          .isText = true});
  if (wanted == "none") return nullptr;
  std::vector<std::string> names;
  std::vector<const MeshArray*> fitting;
  for (const MeshArray& array : plan.source.file->arrays) {
    const std::string lower = lowerCase(array.name);
    if (array.components != 3 || (wanted == "auto" && lower.starts_with("normal"))) continue;
    names.push_back(array.name);
    const bool isNamedSo =
        (lower.find("fib") != std::string::npos && lower.find("sheet") == std::string::npos) ||
        lower == "f0" || lower == "f";
    if (wanted == "auto" ? isNamedSo : array.name == wanted) fitting.push_back(&array);
  }
  if (fitting.empty() && wanted != "auto") {
    throw InputError(reader.originOf("tissue.fibre_array"),
                     fmt::format("tissue.fibre_array names the array '{}', but the mesh's vectors are: {}.",
                                 wanted, names.empty() ? "none" : join(names, ", ")));
  }
  if (wanted == "auto" && fitting.size() != 1 && !names.empty()) {
    notices.push_back(fmt::format(
        "{} tissue.fibre_array chooses among: {}, none.",
        fitting.empty() ? "None of the mesh's arrays is named like fibres, so none is taken for them."
                        : fmt::format("The mesh's array '{}' is taken for its fibres.", fitting[0]->name),
        join(names, ", ")));
  }
  if (fitting.empty()) return nullptr;
  return {plan.source.file, fitting[0]};
}

}  // namespace

MeshPlan readMeshFiles(ParameterReader& reader, Scenario& scenario, const std::filesystem::path& file,
                       const ShapeContext& context) {
  MeshPlan plan{file.string()};
  plan.source.file = sharedMesh(declareMeshPaths(reader, scenario, file), scenario, context.readers.meshes);
  const MeshFile& mesh = *plan.source.file;
  if (mesh.elements.empty()) throw InputError(plan.path, "the file has no lines, triangles or tetrahedra.");
  std::ranges::copy(mesh.notices, std::back_inserter(scenario.notices));
  plan.source.millimetres =
      declareUnit(reader, boundsOf(mesh).longestSide(), mesh.usualUnit, plan.path, context, scenario.notices);
  for (const MeshArray& array : mesh.arrays) {
    if (array.components != 1) continue;
    std::string name = spellableName(array.name);
    while (plan.source.arrays.contains(name)) name += array.isOnNodes ? "_nodes" : "_elements";
    plan.source.arrays[name] = {plan.source.file, &array};
  }
  plan.fibres = declareFibreArray(reader, plan, scenario.notices);

  plan.tissue.points = mesh.points;
  for (Point& point : plan.tissue.points) point = pointOf(vectorOf(point) * plan.source.millimetres);
  // These formats are for drawing, and repeat a point wherever it suits them. In the others, two nodes at one
  // place are a cut that is meant.
  if (mesh.format == "STL" || mesh.format == "PLY" || mesh.format == "OBJ")
    plan.firstAtPlace = firstAtSamePlace(mesh.points);
  plan.tissue.elements = mesh.elements;
  plan.tissue.sources.resize(mesh.elements.size());
  for (std::size_t index = 0; index < mesh.elements.size(); ++index) {
    plan.tissue.sources[index] = static_cast<std::int32_t>(index);
    for (std::size_t corner = 0; !plan.firstAtPlace.empty() && corner < mesh.elements[index].size(); ++corner)
      plan.tissue.elements[index].nodes[corner] = plan.firstAtPlace[mesh.elements[index].node(corner)];
  }
  return plan;
}

}  // namespace rotorlab
