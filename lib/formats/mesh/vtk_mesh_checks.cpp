#include "lib/formats/mesh/vtk_mesh_checks.h"

#include <fmt/core.h>
#include <vtkXMLDataElement.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <fstream>
#include <limits>

#include "core/support/platform.h"
#include "core/support/text.h"
#include "lib/formats/mesh/mesh_builder.h"
#include "lib/formats/mesh/text_rows.h"

namespace rotorlab {
namespace {

/// Takes the first word off the text. Empty if there is none.
std::string_view takeWord(std::string_view& text) {
  const auto isSpace = [](unsigned char letter) { return letter <= ' '; };
  const auto* start = std::ranges::find_if_not(text, isSpace);
  const auto* end = std::find_if(start, text.end(), isSpace);
  text = {end, text.end()};
  return {start, end};
}

/// Empty if VTK would not read the word to its end.
std::optional<double> plainNumber(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  double value = 0;
  const char* end = std::to_address(word.end());
  const auto result = std::from_chars(std::to_address(word.begin()), end, value);
  return result.ptr == end && result.ec != std::errc::invalid_argument ? std::optional(value) : std::nullopt;
}

std::string whyVtkCannotRead(std::string_view word) {
  return fmt::format("'{}' {}", printableWord(word),
                     word.find(',') == std::string_view::npos
                         ? "is not a number as VTK writes them. Correct it, or export the file again."
                         : "has a comma. Write decimal points, and spaces between the numbers.");
}

std::string_view attributeOf(vtkXMLDataElement& element, const char* name) {
  const char* text = element.GetAttribute(name);
  return text == nullptr ? "" : text;
}

/// VTK's parser does not keep it.
std::string textOfXmlArray(vtkXMLDataElement& array, const ReadableFile& file) {
  std::ifstream stream(file.path(), std::ios::binary);
  stream.seekg(array.GetXMLByteIndex());
  std::string text;
  std::getline(std::getline(stream, text, '>'), text, '<');
  return text;
}

/// `rows` is negative if any number will do.
void checkTextArray(vtkXMLDataElement& array, double rows, const ReadableFile& file) {
  if (attributeOf(array, "format") != "ascii") return;
  const std::string name = printableWord(array.GetAttribute("Name") == nullptr ? array.GetParent()->GetName()
                                                                               : array.GetAttribute("Name"));
  const std::string content = textOfXmlArray(array, file);
  std::string_view text = content;
  double count = 0;
  for (std::string_view word; !(word = takeWord(text)).empty(); ++count) {
    if (!plainNumber(word))
      file.refuse(
          fmt::format("In the array '{}', number {:.0f}: {}", name, count + 1, whyVtkCannotRead(word)));
  }
  const double wanted = rows * plainNumber(trim(attributeOf(array, "NumberOfComponents"))).value_or(1);
  if (rows >= 0 && count != wanted && attributeOf(array, "type") != "String")
    file.refuse(fmt::format("The array '{}' has {:.0f} numbers, and needs {:.0f}. Export it again.", name,
                            count, wanted));
}

void checkTextArrays(vtkXMLDataElement& piece, double points, double cells, const ReadableFile& file) {
  for (int i = 0; i < piece.GetNumberOfNestedElements(); ++i) {
    vtkXMLDataElement& group = *piece.GetNestedElement(i);
    const std::string_view tag = group.GetName();
    double rows = tag == "CellData" ? cells : -1;
    if (tag == "Points" || tag == "PointData") rows = points;
    for (int j = 0; j < group.GetNumberOfNestedElements(); ++j)
      checkTextArray(*group.GetNestedElement(j), rows, file);
  }
}

void checkVtkCounts(double points, double cells, double mostInFile, const ReadableFile& file) {
  if (std::max(points, cells) > mostInFile) {
    file.refuse(fmt::format(
        "It promises {:.0f} {}, but has only {} bytes. It is cut short, or the count is wrong. Copy or "
        "export it again.",
        std::max(points, cells), points > cells ? "points" : "cells", file.size()));
  }
  // VTK's copy of the mesh is in memory too.
  if (std::max(points, cells) > std::numeric_limits<std::int32_t>::max() ||
      2 * (points * bytesToReadANode + cells * bytesToReadACell) >
          static_cast<double>(physicalMemoryBytes())) {
    file.refuse(fmt::format(
        "Its {:.0f} points and {:.0f} cells are more than the memory can hold. Use a coarser mesh.", points,
        cells));
  }
}

void checkLegacyCounts(std::string_view line, std::size_t bytesLeft, const ReadableFile& file) {
  constexpr auto keywords =
      std::to_array<std::string_view>({"points", "cells", "cell_types", "vertices", "lines", "polygons",
                                       "triangle_strips", "point_data", "cell_data"});
  const std::string keyword = lowerCase(takeWord(line).substr(0, 20));
  if (std::ranges::find(keywords, keyword) == keywords.end()) return;
  const double count = plainNumber(takeWord(line)).value_or(0);
  const double size = plainNumber(takeWord(line)).value_or(0);
  if (keyword.ends_with("_data")) bytesLeft = file.size();
  if (count < 0 || size < 0 || std::max(count, size) > static_cast<double>(bytesLeft) + 1) {
    file.refuse(fmt::format(
        "Its line '{}' promises {:.0f} numbers, but there are only {} bytes for them. It is cut short, or "
        "the count is wrong. Copy or export it again.",
        keyword, std::abs(count) > std::abs(size) ? count : size, bytesLeft));
  }
  checkVtkCounts(keyword == "points" ? count : 0, keyword == "points" ? 0 : count, HUGE_VAL, file);
}

void checkLegacyNumbers(std::string_view line, std::size_t lineNumber, const ReadableFile& file) {
  const auto isPlain = [](char letter) { return (letter >= '-' && letter <= '9') || letter == ' '; };
  if (std::ranges::all_of(line, isPlain)) return;
  // A line that starts with another letter has a keyword or the name of an array.
  std::string_view word = takeWord(line);
  if (!plainNumber(word) && word.find_first_not_of("0123456789+-.,eEdD") != std::string_view::npos) return;
  if (word.find_first_of("eEdD") == 0) return;
  for (; !word.empty(); word = takeWord(line)) {
    const std::optional<double> value = plainNumber(word);
    // The name of an array may be a number, and is followed by its type.
    if (!value && word[0] >= 'a' && word[0] <= 'z' && takeWord(line).empty()) return;
    if (!value) file.refuse(fmt::format("In line {}, {}", lineNumber, whyVtkCannotRead(word)));
    if (!std::isfinite(*value)) {
      file.refuse(fmt::format(
          "In line {}, '{}' is not a finite number, which this format cannot hold as text. Replace it, "
          "or save the file as binary or as .vtu.",
          lineNumber, printableWord(word)));
    }
  }
}

}  // namespace

std::size_t checkXmlMesh(vtkXMLDataElement& root, const ReadableFile& file) {
  const std::string type(attributeOf(root, "type"));
  const char* wanted = contentExtensionOf(file.name()) == ".vtp" ? "PolyData" : "UnstructuredGrid";
  vtkXMLDataElement* mesh = root.FindNestedElementWithName(wanted);
  if (mesh == nullptr) {
    file.refuse(fmt::format("It holds '{}', but its extension stands for {}. Rename it, or export it again.",
                            printableWord(type), wanted));
  }
  std::size_t pieces = 0;
  double allPoints = 0;
  double allCells = 0;
  for (int i = 0; i < mesh->GetNumberOfNestedElements(); ++i) {
    vtkXMLDataElement& piece = *mesh->GetNestedElement(i);
    if (std::string_view(piece.GetName()) != "Piece") continue;
    const auto count = [&](const char* name) {
      const std::string_view text = trim(attributeOf(piece, name));
      if (text.find_first_not_of("0123456789") != std::string_view::npos)
        file.refuse(
            fmt::format("Its {} is '{}', which is not a count. Export it again.", name, printableWord(text)));
      return plainNumber(text).value_or(0);
    };
    const double cells = count("NumberOfCells") + count("NumberOfVerts") + count("NumberOfLines") +
                         count("NumberOfStrips") + count("NumberOfPolys");
    checkTextArrays(piece, count("NumberOfPoints"), cells, file);
    allPoints += count("NumberOfPoints");
    allCells += cells;
    ++pieces;
  }
  constexpr double bestCompression = 1000;
  checkVtkCounts(
      allPoints, allCells,
      static_cast<double>(file.size()) * (attributeOf(root, "compressor").empty() ? 1 : bestCompression),
      file);
  return pieces;
}

void checkLegacyMesh(const ReadableFile& file) {
  const std::string bytes = file.bytes();
  std::string_view rest = bytes;
  bool isText = false;
  for (std::size_t number = 1; !rest.empty(); ++number) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    // The version and the title come first.
    if (number < 3 || line.empty()) continue;
    if (number == 3) isText = lowerCase(trim(line)) == "ascii";
    if (line[0] >= 'A') checkLegacyCounts(line, rest.size(), file);
    if (isText) checkLegacyNumbers(line, number, file);
  }
}

}  // namespace rotorlab
