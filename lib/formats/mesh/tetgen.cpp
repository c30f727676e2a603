#include "lib/formats/mesh/tetgen.h"

#include <fmt/core.h>

#include "core/support/text.h"
#include "lib/formats/mesh/numbering.h"

namespace rotorlab {
namespace {

/// The header's numbers after the count are optional.
std::int64_t tetgenSetting(TextRows& rows, std::int64_t usual) {
  return rows.hasWord() && rows.peek() != "BIN" ? rows.wholeNumber() : usual;
}

std::size_t tetgenCount(TextRows& rows, const char* things, std::size_t memoryBytes) {
  if (!rows.next()) rows.fail(fmt::format("the file has no {}. Export the mesh again.", things));
  return rows.asCount(rows.wholeNumber(), things, 4, memoryBytes);
}

/// Starts the row after `done` others, and returns the number that it begins with. Binary rows have none.
std::int64_t startTetgenRow(TextRows& rows, std::size_t done, std::size_t count, const char* things) {
  if (!rows.isPartlyBinary()) {
    rows.nextOf(done, count, things);
    return rows.wholeNumber();
  }
  if (done == 0) rows.startBytes();
  return static_cast<std::int64_t>(done);
}

void endTetgenRows(TextRows& rows, std::size_t count, const char* things) {
  // Chaste ends its binary data with a comment.
  if (rows.isPartlyBinary() && !rows.isAtLastByte() && rows.bytes(1) != "#")
    rows.fail(fmt::format("the data go on after the {} {} that the file promises. Export it again.", count,
                          things));
  if (!rows.isPartlyBinary()) rows.endAfter(count, things);
}

double tetgenCoordinate(TextRows& rows) {
  return rows.isPartlyBinary() ? rows.asFinite(rows.binary<double>()) : rows.finiteNumber();
}

/// The numbers that end each row. Headers often miscount them, so the first row says how many there are.
class TetgenColumns {
 public:
  explicit TetgenColumns(std::int64_t attributes) : attributes_(attributes) {}

  void read(TextRows& rows) {
    constexpr std::size_t most = 1000;
    const bool isBinary = rows.isPartlyBinary();
    if (rowCount_++ == 0)
      columns_.resize(std::min(isBinary ? static_cast<std::size_t>(attributes_) : rows.wordsLeft(), most));
    for (std::vector<float>& column : columns_)
      column.push_back(static_cast<float>(isBinary ? rows.binary<double>() : rows.anyNumber()));
    if (!isBinary) rows.endRow();
  }

  void addTo(MeshBuilder& builder, bool onNodes, bool hasMarkers) {
    if (rowCount_ > 0 && std::ssize(columns_) - (hasMarkers ? 1 : 0) != attributes_) {
      builder.notice(
          fmt::format("The lines of the {} file have {} after the {}, which is not what its first line says. "
                      "They are read as they stand.",
                      onNodes ? ".node" : ".ele",
                      columns_.size() == 1 ? "one column" : fmt::format("{} columns", columns_.size()),
                      onNodes ? "coordinates" : "nodes"));
    }
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      std::string name = fmt::format("{}attribute_{}", onNodes ? "node_" : "", i + 1);
      if (!onNodes && i == 0) name = "tag";
      if (hasMarkers && static_cast<std::int64_t>(i) == attributes_) name = "boundary_marker";
      builder.addArray({name, onNodes, 1, std::move(columns_[i])});
    }
  }

 private:
  std::int64_t attributes_;
  std::vector<std::vector<float>> columns_;
  std::size_t rowCount_ = 0;
};

/// Returns the number of coordinates.
std::size_t readTetgenNodes(TextRows& rows, Numbering& numbering, MeshBuilder& builder) {
  const std::size_t count = tetgenCount(rows, "nodes", bytesToReadANode);
  const std::int64_t dimension = tetgenSetting(rows, 3);
  const std::int64_t attributes = tetgenSetting(rows, 0);
  const bool hasMarkers = tetgenSetting(rows, 0) != 0;
  tetgenSetting(rows, 0);
  if (dimension < 1 || dimension > 3)
    rows.fail(
        "the first line must have the number of nodes, and then of their coordinates: 1, 2 or 3. Correct "
        "it.");
  TetgenColumns columns(attributes);
  for (std::size_t i = 0; i < count; ++i) {
    numbering.add(startTetgenRow(rows, i, count, "nodes"), rows);
    builder.mesh().points.push_back({tetgenCoordinate(rows), dimension > 1 ? tetgenCoordinate(rows) : 0,
                                     dimension > 2 ? tetgenCoordinate(rows) : 0});
    columns.read(rows);
  }
  endTetgenRows(rows, count, "nodes");
  columns.addTo(builder, true, hasMarkers);
  return static_cast<std::size_t>(dimension);
}

CellShape tetgenShape(std::int64_t nodes, std::size_t dimension, const TextRows& rows) {
  if (nodes == 2 || (nodes == 3 && dimension == 1)) return CellShape::Line;
  if ((nodes == 3 || nodes == 6) && dimension > 1) return CellShape::Triangle;
  if ((nodes == 4 || nodes == 10) && dimension == 3) return CellShape::Tetrahedron;
  rows.fail(fmt::format(
      "the first line gives each element {} nodes, in {} dimensions. It must be 2 for lines, 3 or 6 for "
      "triangles, or 4 or 10 for tetrahedra. Correct it.",
      nodes, dimension));
}

}  // namespace

TextRows tetgenRows(std::string bytes, std::string name, ReadingProgress progress) {
  const std::string_view header = trim(std::string_view(bytes).substr(0, bytes.find('\n')));
  const bool isBinary = header.ends_with("BIN") && header.find('#') == std::string_view::npos;
  return {std::move(bytes), std::move(name), std::move(progress),
          isBinary ? TextRows::Content::PartlyBinary : TextRows::Content::Text};
}

void parseTetgen(TextRows nodes, TextRows elements, MeshBuilder& builder) {
  builder.mesh().format = "TetGen";
  Numbering numbering("node");
  const std::size_t dimension = readTetgenNodes(nodes, numbering, builder);
  numbering.describeNodesOf(builder.mesh());

  const std::size_t count = tetgenCount(elements, "elements", bytesToReadACell);
  const std::int64_t nodesEach = tetgenSetting(elements, static_cast<std::int64_t>(dimension) + 1);
  const std::int64_t attributes = tetgenSetting(elements, 0);
  const CellShape shape = tetgenShape(nodesEach, dimension, elements);
  builder.expectCells(count);
  std::vector<std::int32_t> cell(static_cast<std::size_t>(nodesEach));
  TetgenColumns columns(attributes);
  for (std::size_t i = 0; i < count; ++i) {
    startTetgenRow(elements, i, count, "elements");
    for (std::int32_t& node : cell)
      node = numbering.indexOf(
          elements.isPartlyBinary() ? elements.binary<std::uint32_t>() : elements.wholeNumber(), elements);
    builder.addCell(shape, cell);
    columns.read(elements);
  }
  endTetgenRows(elements, count, "elements");
  columns.addTo(builder, false, false);
}

}  // namespace rotorlab
