#pragma once

#include "lib/formats/mesh/text_rows.h"

namespace rotorlab {

/// The sections of a Gmsh file and the numbers in them, which are read alike from text and from binary data.
/// What fails throws InputError.
class GmshValues {
 public:
  /// Reads up to the end of $MeshFormat.
  GmshValues(std::string bytes, const std::string& name, ReadingProgress progress);

  /// Times ten: 20 to 22, 40 or 41.
  int version() const { return version_; }
  bool isBinary() const { return isBinary_; }
  TextRows& rows() { return rows_; }

  /// The name of the next section, without its $. Empty at the end of the file.
  std::string nextSection();
  void endSection();
  void skipSection();

  /// Goes to the next line. Even a binary file has some lines of text.
  TextRows& textRow();
  /// The numbers that follow are binary, if the file is.
  void startData();
  /// In text, refuses further words in the line.
  void endRow();

  std::int64_t integer();
  /// A count, or the number of a node or an element. In version 4 these are wider than other integers.
  std::int64_t size();
  /// See TextRows::asCount.
  std::size_t count(const char* things, std::size_t memoryBytes = 0);
  double real();

 private:
  TextRows& textWord();

  bool isBinary_;
  TextRows rows_;
  int version_ = 0;
  bool hasWideSizes_ = false;
  bool swapsBytes_ = false;
  bool isInData_ = false;
  std::string section_;
};

}  // namespace rotorlab
