#pragma once

#include <cstdint>
#include <vector>

#include "core/mesh/mesh.h"
#include "lib/formats/mesh/text_rows.h"

namespace rotorlab {

/// Finds nodes or elements by the numbers that a file gives them, which may have gaps and be in any order.
class Numbering {
 public:
  /// `thing` is "node" or "element", for messages.
  explicit Numbering(const char* thing) : thing_(thing) {}

  void add(std::int64_t number, const TextRows& rows);
  std::size_t size() const { return numbers_.size(); }

  /// Throws InputError if nothing has this number, or if two things have the same one.
  std::int32_t indexOf(std::int64_t number, const TextRows& rows);

  /// Sets firstNumber and nodeNumbers.
  void describeNodesOf(MeshFile& mesh) const;

 private:
  void makeIndex(const TextRows& rows);
  std::int32_t find(std::int64_t number) const;

  const char* thing_;
  std::vector<std::int64_t> numbers_;
  bool countsOn_ = true;
  std::vector<std::int32_t> inOrder_;   ///< Indices, sorted by their numbers.
  std::vector<std::int32_t> byNumber_;  ///< A quicker table, if the gaps are small enough to afford it.
};

}  // namespace rotorlab
