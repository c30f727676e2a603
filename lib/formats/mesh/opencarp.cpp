#include "lib/formats/mesh/opencarp.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/geometry/vectors.h"
#include "core/support/errors.h"
#include "core/support/text.h"

namespace rotorlab {
namespace {

std::size_t carpCount(TextRows& rows, const char* things, std::size_t fileBytes, std::size_t memoryBytes) {
  if (!rows.next() || rows.wordsLeft() != 1)
    rows.fail(
        fmt::format("the first line must have the number of {}, and nothing else. Add that line.", things));
  return rows.asCount(rows.wholeNumber(), things, fileBytes, memoryBytes);
}

CellShape carpShape(TextRows& rows) {
  using enum CellShape;
  constexpr std::array<std::pair<std::string_view, CellShape>, 8> shapes = {{{"Tt", Tetrahedron},
                                                                             {"Tr", Triangle},
                                                                             {"Ln", Line},
                                                                             {"Hx", Hexahedron},
                                                                             {"Qd", Quadrilateral},
                                                                             {"Py", Pyramid},
                                                                             {"Pr", Wedge},
                                                                             {"cH", Line}}};
  const std::string_view word = rows.word();
  const auto alike = [](char first, char second) { return (first | ' ') == (second | ' '); };
  for (const auto& [name, shape] : shapes) {
    if (std::ranges::equal(word, name, alike)) return shape;
  }
  rows.fail(fmt::format("'{}' is not a type of element. Start each line with Ln, Tr, Qd, Tt, Py, Pr or Hx.",
                        printableWord(word)));
}

/// openCARP goes round the top of a prism or a hexahedron the other way than VTK, but converters often keep
/// VTK's order. The right one is that which does not twist the cell.
void untwist(CellShape shape, std::array<std::int32_t, 8>& nodes, const std::vector<Point>& points) {
  if (shape != CellShape::Wedge && shape != CellShape::Hexahedron) return;
  const std::size_t ring = factsOf(shape).corners / 2;
  const auto at = [&](std::size_t corner) {
    return vectorOf(points[static_cast<std::size_t>(nodes.at(corner))]);
  };
  if (glm::dot(at(1) - at(ring - 1), at(ring + 1) - at(2 * ring - 1)) < 0)
    std::swap(nodes.at(ring + 1), nodes.at(2 * ring - 1));
}

/// Three numbers for each row. The further ones are the directions of sheets.
std::vector<float> fibreRows(TextRows& rows, MeshBuilder& builder) {
  bool hasRow = rows.next();
  if (hasRow && rows.wordsLeft() == 1) {
    rows.wholeNumber();
    hasRow = rows.next();
  }
  const std::size_t width = hasRow ? rows.wordsLeft() : 3;
  if (width != 3 && width != 6 && width != 9)
    rows.fail(fmt::format("the line has {} numbers. Give 3 for the fibre, or 6 for the fibre and the sheet.",
                          width));
  if (width > 3) builder.notice("The fibre file also has directions of sheets, which are not used.");
  std::vector<float> values;
  values.reserve(3 * builder.cellCount());
  std::size_t undefined = 0;
  for (; hasRow; hasRow = rows.next()) {
    std::array<float, 3> fibre{};
    for (float& part : fibre) part = static_cast<float>(rows.anyNumber());
    for (std::size_t i = 3; i < width; ++i) rows.anyNumber();
    rows.endRow();
    if (!std::isfinite(fibre[0] + fibre[1] + fibre[2])) {
      fibre = {};
      ++undefined;
    }
    values.insert(values.end(), fibre.begin(), fibre.end());
  }
  if (undefined > 0)
    builder.notice(fmt::format(
        "Fibres that are not finite numbers ({} in the file) are taken to have no direction.", undefined));
  return values;
}

}  // namespace

void parseCarpPoints(TextRows rows, MeshBuilder& builder) {
  MeshFile& mesh = builder.mesh();
  mesh.format = "openCARP";
  mesh.usualUnit = "um";
  const std::size_t count = carpCount(rows, "nodes", 6, bytesToReadANode);
  mesh.points.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    rows.nextOf(i, count, "nodes");
    mesh.points.push_back({rows.finiteNumber(), rows.finiteNumber(), rows.finiteNumber()});
    rows.endRow();
  }
  rows.endAfter(count, "nodes");
}

void parseCarpElements(TextRows rows, MeshBuilder& builder) {
  const std::vector<Point>& points = builder.mesh().points;
  const std::size_t count = carpCount(rows, "elements", 7, bytesToReadACell);
  builder.expectCells(count);
  std::vector<float> tags(count);
  std::size_t tagged = 0;
  for (std::size_t i = 0; i < count; ++i) {
    rows.nextOf(i, count, "elements");
    const CellShape shape = carpShape(rows);
    std::array<std::int32_t, 8> nodes{};
    const std::span corners = std::span(nodes).first(factsOf(shape).corners);
    for (std::int32_t& corner : corners) {
      const std::int64_t node = rows.wholeNumber();
      if (node < 0 || node >= std::ssize(points)) {
        rows.fail(
            fmt::format("there is no node {}: the .pts file has {}, which count from 0. Check that the two "
                        "files belong together.",
                        node, points.size()));
      }
      corner = static_cast<std::int32_t>(node);
    }
    untwist(shape, nodes, points);
    builder.addCell(shape, corners);
    // A last line that alone has no tag, and no end either, has been cut.
    if (rows.hasWord() || (rows.isAtLastByte() && i > 0 && tagged == i)) {
      tags[i] = rows.asTag(rows.wholeNumber());
      ++tagged;
    }
    rows.endRow();
  }
  rows.endAfter(count, "elements");
  if (tagged == 0) return;
  if (tagged < count)
    builder.notice(
        fmt::format("Elements without a tag ({} in the file) are given the tag 0.", count - tagged));
  builder.addArray({"tag", false, 1, std::move(tags)});
}

void parseCarpFibres(TextRows rows, MeshBuilder& builder) {
  MeshArray fibres{"fibre", false, 3, fibreRows(rows, builder)};
  const std::size_t count = fibres.values.size() / 3;
  const std::size_t nodes = builder.mesh().points.size();
  if (count != builder.cellCount() && count == nodes) {
    fibres.isOnNodes = true;
    builder.notice("The fibre file has a line for each node, and not for each element. It is read that way.");
  } else if (count != builder.cellCount()) {
    // Converters to openCARP leave out the triangles and lines that only mark a boundary.
    const std::vector<std::uint32_t> cells = builder.cellsOfHighestDimension();
    if (count != cells.size()) {
      throw InputError(rows.name(),
                       fmt::format("the file has {} fibres, but the mesh has {} elements and {} nodes. It is "
                                   "cut short, or belongs to another mesh.",
                                   count, builder.cellCount(), nodes));
    }
    std::vector<float> values(3 * builder.cellCount());
    for (std::size_t i = 0; i < 3 * count; ++i)
      values[std::size_t{3} * cells[i / 3] + i % 3] = fibres.values[i];
    fibres.values = std::move(values);
    builder.notice(
        fmt::format("The fibre file has lines only for the {} elements of the highest dimension. The others "
                    "have no direction.",
                    count));
  }
  if (builder.removeArray("fibre"))
    builder.notice("The fibre file takes the place of the mesh's own array 'fibre'.");
  builder.addArray(std::move(fibres));
}

std::vector<double> parseCarpNodeList(TextRows rows) {
  const std::size_t count = carpCount(rows, "nodes", 2, sizeof(double));
  bool hasRow = rows.next();
  if (hasRow && (lowerCase(rows.peek()) == "intra" || lowerCase(rows.peek()) == "extra"))
    hasRow = rows.next();
  const bool hasValues = hasRow && rows.wordsLeft() > 1;
  std::vector<double> numbers;
  for (; hasRow; hasRow = rows.next()) {
    const std::int64_t node = rows.wholeNumber();
    if (node < 0) rows.fail(fmt::format("the node number {} is negative. Correct it.", node));
    numbers.push_back(static_cast<double>(node));
    if (hasValues) rows.anyNumber();
    rows.endRow();
  }
  if (numbers.size() != count) {
    rows.fail(fmt::format(
        "the first line promises {} nodes, but {} follow. Correct that count, or copy the file again.", count,
        numbers.size()));
  }
  return numbers;
}

std::vector<double> parseCarpValues(TextRows rows) {
  std::vector<double> values;
  while (rows.next()) {
    values.push_back(rows.anyNumber());
    rows.endRow();
  }
  if (values.empty()) rows.fail("the file has no values. Give one on each line.");
  return values;
}

}  // namespace rotorlab
