#include "lib/formats/mesh/mesh_builder.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/support/errors.h"
#include "core/support/text.h"

namespace rotorlab {
namespace {

bool isNamedLikeFibres(const std::string& name) {
  const std::string lower = lowerCase(name);
  return lower.find("fib") != std::string::npos || lower == "lon" || lower == "ortho";
}

}  // namespace

void MeshBuilder::expectCells(std::size_t count) {
  mesh_.elements.reserve(count);
  cellOfElement_.reserve(count);
}

void MeshBuilder::addCell(CellShape shape, std::span<const std::int32_t> nodes) {
  if (shape == CellShape::Polyline && nodes.size() == 2) shape = CellShape::Line;
  if (shape == CellShape::Polygon && nodes.size() == 3) shape = CellShape::Triangle;
  const CellFacts& facts = factsOf(shape);
  std::span<const std::int32_t> curved;
  if (!facts.hasAnyNumber && nodes.size() > facts.corners) {
    ++curvedCount_;
    curved = nodes.subspan(facts.corners);
    nodes = nodes.first(facts.corners);
  }
  if (shape != CellShape::Line && shape != CellShape::Triangle && shape != CellShape::Tetrahedron)
    ++cutCounts_[shape];
  cutIntoSimplices(shape, nodes, mesh_.elements);
  if (shape != CellShape::Vertex && cellOfElement_.size() == mesh_.elements.size()) ++collapsedCount_;
  if (cellOfElement_.size() < mesh_.elements.size()) {
    for (const std::int32_t node : curved) mesh_.curvedNodes.emplace_back(node, mesh_.elements.back());
  }
  while (cellOfElement_.size() < mesh_.elements.size())
    cellOfElement_.push_back(static_cast<std::uint32_t>(cellCount_));
  ++cellCount_;
}

std::vector<std::uint32_t> MeshBuilder::cellsOfHighestDimension() const {
  std::vector<std::uint32_t> cells;
  std::size_t most = 0;
  for (std::size_t i = 0; i < mesh_.elements.size(); ++i) {
    const std::size_t size = mesh_.elements[i].size();
    if (size > most) cells.clear();
    most = std::max(most, size);
    if (size == most && (cells.empty() || cells.back() != cellOfElement_[i]))
      cells.push_back(cellOfElement_[i]);
  }
  return cells;
}

std::size_t MeshBuilder::dropRepeatedElements() {
  std::vector<std::pair<std::array<std::int32_t, 4>, std::size_t>> sorted(mesh_.elements.size());
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    sorted[i] = {mesh_.elements[i].nodes, i};
    std::ranges::sort(sorted[i].first);
  }
  std::ranges::sort(sorted);
  std::vector<bool> isRepeat(sorted.size());
  for (std::size_t i = 1; i < sorted.size(); ++i)
    isRepeat[sorted[i].second] = sorted[i].first == sorted[i - 1].first;
  std::size_t kept = 0;
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    if (isRepeat[i]) continue;
    mesh_.elements[kept] = mesh_.elements[i];
    cellOfElement_[kept++] = cellOfElement_[i];
  }
  mesh_.elements.resize(kept);
  cellOfElement_.resize(kept);
  return sorted.size() - kept;
}

void MeshBuilder::addArray(MeshArray array) {
  if ((array.components == 6 || array.components == 9) && isNamedLikeFibres(array.name)) {
    notice(fmt::format("The array '{}' has {} numbers in each row. The first three are taken for the fibre.",
                       array.name, array.components));
    const std::size_t rows = array.values.size() / array.components;
    for (std::size_t i = 0; i < 3 * rows; ++i)
      array.values[i] = array.values[i / 3 * array.components + i % 3];
    array.values.resize(3 * rows);
    array.components = 3;
  }
  if (array.components == 1 || array.components == 3) {
    mesh_.arrays.push_back(std::move(array));
  } else {
    unusedArrays_.push_back(array.name);
  }
}

bool MeshBuilder::removeArray(const std::string& name) {
  return std::erase_if(mesh_.arrays, [&](const MeshArray& array) { return array.name == name; }) > 0;
}

void MeshBuilder::spreadArraysOverElements() {
  if (cellOfElement_.size() == cellCount_ && cutCounts_.empty()) return;
  mesh_.cellOfElement = cellOfElement_;
  for (MeshArray& array : mesh_.arrays) {
    if (array.isOnNodes) continue;
    std::vector<float> values;
    values.reserve(cellOfElement_.size() * array.components);
    for (const std::size_t cell : cellOfElement_) {
      for (std::size_t part = 0; part < array.components; ++part)
        values.push_back(array.values[cell * array.components + part]);
    }
    array.values = std::move(values);
  }
}

void MeshBuilder::joinComponents() {
  std::map<std::pair<std::string, bool>, const MeshArray*> named;
  for (const MeshArray& array : mesh_.arrays) named[{array.name, array.isOnNodes}] = &array;
  std::vector<MeshArray> vectors;
  for (const MeshArray& first : mesh_.arrays) {
    if (first.name.size() < 3 || !lowerCase(first.name).ends_with("_x")) continue;
    MeshArray vector{first.name.substr(0, first.name.size() - 2), first.isOnNodes, 3};
    std::vector<const MeshArray*> parts;
    for (const char axis : std::string_view(first.name.ends_with('x') ? "xyz" : "XYZ")) {
      const auto part = named.find({vector.name + '_' + axis, first.isOnNodes});
      if (part != named.end() && part->second->components == 1) parts.push_back(part->second);
    }
    if (parts.size() != 3 || named.contains({vector.name, first.isOnNodes})) continue;
    vector.values.resize(3 * first.values.size());
    for (std::size_t i = 0; i < vector.values.size(); ++i) vector.values[i] = parts[i % 3]->values[i / 3];
    vectors.push_back(std::move(vector));
  }
  std::ranges::move(vectors, std::back_inserter(mesh_.arrays));
}

void MeshBuilder::noteWhatWasChanged() {
  constexpr std::array<const char*, 4> fates = {"left out", "cut into lines", "cut into triangles",
                                                "cut into tetrahedra"};
  for (const auto& [shape, count] : cutCounts_) {
    const CellFacts& facts = factsOf(shape);
    notice(fmt::format("Cells that are {} ({} in the file) are {}.", facts.plural, count,
                       fates.at(static_cast<std::size_t>(facts.dimension))));
  }
  if (curvedCount_ > 0) {
    notice(
        fmt::format("Cells of a higher order ({} in the file) keep only their corners, so their edges become "
                    "straight. Their other nodes get the results of the nearest node that is solved.",
                    curvedCount_));
  }
  if (collapsedCount_ > 0)
    notice(fmt::format("Cells whose corners are the same few nodes ({} in the file) are left out.",
                       collapsedCount_));
  if (!unusedArrays_.empty()) {
    notice(fmt::format(
        "These arrays are left out, since they hold neither single numbers nor vectors of three: {}.",
        join(unusedArrays_, ", ")));
  }
}

MeshFile MeshBuilder::finish(const std::string& origin) {
  if (mesh_.elements.empty()) {
    throw InputError(origin,
                     fmt::format("the file has {} nodes, but no lines, faces or solid cells between them. "
                                 "Export a mesh with its elements.",
                                 mesh_.points.size()));
  }
  spreadArraysOverElements();
  mesh_.cellCount = cellCount_;
  joinComponents();
  noteWhatWasChanged();
  return std::move(mesh_);
}

}  // namespace rotorlab
