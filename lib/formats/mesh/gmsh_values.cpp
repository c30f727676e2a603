#include "lib/formats/mesh/gmsh_values.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace rotorlab {
namespace {

bool isBinaryGmsh(std::string_view bytes) {
  constexpr std::size_t header = 1000;
  const std::size_t start = std::min(bytes.find("$MeshFormat"), bytes.size());
  TextRows rows(std::string(bytes.substr(start, header)), {}, {}, TextRows::Content::PartlyBinary);
  if (!rows.next() || !rows.next() || rows.wordsLeft() < 2) return false;
  rows.word();
  return rows.word() == "1";
}

}  // namespace

GmshValues::GmshValues(std::string bytes, const std::string& name, ReadingProgress progress)
    : isBinary_(isBinaryGmsh(bytes)),
      rows_(std::move(bytes), name, std::move(progress),
            isBinary_ ? TextRows::Content::PartlyBinary : TextRows::Content::Text) {
  while (rows_.next() && rows_.peek() == "$Comments") rows_.skipPast("$EndComments");
  if (!rows_.hasWord() || rows_.word() != "$MeshFormat") {
    rows_.fail(
        "the file does not start with $MeshFormat. Fluent's .msh files and Gmsh's version 1 are not read. "
        "In Gmsh, export it as version 4.1 or 2.2.");
  }
  section_ = "MeshFormat";
  const double version = textRow().finiteNumber();
  version_ = version >= 2 && version < 5 ? static_cast<int>(std::lround(10 * version)) : 0;
  const bool isKnown = (version_ >= 20 && version_ <= 22) || version_ == 41 || (version_ == 40 && !isBinary_);
  if (!isKnown) {
    rows_.fail(
        fmt::format("version {} of the {} format is not read. In Gmsh, export it as version 4.1 or 2.2.",
                    version, isBinary_ ? "binary" : "text"));
  }
  rows_.wholeNumber();
  const std::int64_t width = rows_.wholeNumber();
  hasWideSizes_ = version_ == 41 && width == 8;
  if (isBinary_) {
    startData();
    const std::int64_t one = integer();
    swapsBytes_ = one == 1 << 24;
    if ((one != 1 && !swapsBytes_) || (width != 8 && (version_ != 41 || width != 4)))
      rows_.fail("the header of the binary data is damaged. Copy or export the file again.");
  }
  endSection();
}

std::string GmshValues::nextSection() {
  // As in Gmsh, text between sections is a comment.
  while (rows_.next()) {
    const std::string_view word = rows_.word();
    if (word.size() > 1 && word.starts_with('$')) return section_ = word.substr(1);
  }
  return {};
}

void GmshValues::endSection() {
  isInData_ = false;
  const std::string_view word = textWord().word();
  if (word == "$End" + section_) return;
  rows_.fail(
      fmt::format("'{}' stands where $End{} should, so the section has more than its counts say. Export the "
                  "mesh again.",
                  printableWord(word), section_));
}

void GmshValues::skipSection() {
  if (rows_.skipPast("$End" + section_)) return;
  rows_.fail(
      fmt::format("the section ${} has no end. Copy or export the file again.", printableWord(section_)));
}

TextRows& GmshValues::textRow() {
  if (!rows_.next()) rows_.fail(fmt::format("the file ends within ${}. Copy or export it again.", section_));
  return rows_;
}

TextRows& GmshValues::textWord() {
  if (rows_.hasWord()) return rows_;
  if (textRow().peek().starts_with('$') && isInData_)
    rows_.fail(fmt::format("${} has less than its counts say. Export the mesh again.", section_));
  return rows_;
}

void GmshValues::startData() {
  isInData_ = true;
  if (isBinary_) rows_.startBytes();
}

void GmshValues::endRow() {
  if (!isBinary_) rows_.endRow();
}

std::int64_t GmshValues::integer() {
  return isBinary_ ? rows_.binary<std::int32_t>(swapsBytes_) : textWord().wholeNumber();
}

std::int64_t GmshValues::size() {
  return isBinary_ && hasWideSizes_ ? rows_.binary<std::int64_t>(swapsBytes_) : integer();
}

std::size_t GmshValues::count(const char* things, std::size_t memoryBytes) {
  return rows_.asCount(size(), things, 2, memoryBytes);
}

double GmshValues::real() {
  return isBinary_ ? rows_.binary<double>(swapsBytes_) : textWord().anyNumber();
}

}  // namespace rotorlab
