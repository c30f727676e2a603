#include <fmt/core.h>

#include "core/cardiac/shapes/shapes.h"
#include "core/support/files.h"

namespace rotorlab {
namespace {

std::vector<float> setOfNodes(const std::vector<double>& numbers, const MeshFile& mesh,
                              const std::string& file) {
  std::map<double, std::size_t> sparse;
  for (std::size_t node = 0; node < mesh.nodeNumbers.size(); ++node)
    sparse[static_cast<double>(mesh.nodeNumbers[node])] = node;
  std::vector<float> values(mesh.points.size());
  for (const double number : numbers) {
    const double index = number - static_cast<double>(mesh.firstNumber);
    const bool exists =
        sparse.empty() ? index >= 0 && index < static_cast<double>(values.size()) : sparse.contains(number);
    if (!exists) {
      throw InputError(file, fmt::format("the mesh has no node {}. It has {} nodes, numbered from {}. Check "
                                         "that the file was made for this mesh, and counts from there too.",
                                         number, values.size(), mesh.firstNumber));
    }
    values[sparse.empty() ? static_cast<std::size_t>(index) : sparse.at(number)] = 1;
  }
  return values;
}

}  // namespace

bool namesNodeFile(const std::string& text) {
  return contentExtensionOf(text) == ".vtx" || contentExtensionOf(text) == ".dat";
}

void addNodeFile(const std::filesystem::path& file, const std::string& name, Domain& domain,
                 const ShapeReaders& readers) {
  if (!domain.source)
    throw InputError(file.string(),
                     "this file has numbers for the nodes of a mesh, but tissue.shape is not a mesh.");
  const MeshFile& mesh = *domain.source->file;
  const std::vector<double> numbers = readers.meshes.numbers(file);
  MeshArray array{name, true};
  if (contentExtensionOf(file) == ".vtx") {
    array.values = setOfNodes(numbers, mesh, file.string());
  } else if (numbers.size() == mesh.points.size() ||
             (numbers.size() == mesh.cellCount && mesh.cellOfElement.empty())) {
    array.isOnNodes = numbers.size() == mesh.points.size();
    array.values.assign(numbers.begin(), numbers.end());
  } else if (numbers.size() == mesh.cellCount) {
    array.isOnNodes = false;
    for (const std::size_t cell : mesh.cellOfElement)
      array.values.push_back(static_cast<float>(numbers[cell]));
  } else {
    throw InputError(
        file.string(),
        fmt::format(
            "the file has {} values, but the mesh has {} nodes and {} elements. It needs one for each.",
            numbers.size(), mesh.points.size(), mesh.cellCount));
  }
  domain.fields.erase(name);
  domain.source->arrays[name] = std::make_shared<MeshArray>(std::move(array));
}

}  // namespace rotorlab
