#pragma once

#include <optional>
#include <string>
#include <vector>

namespace rotorlab {

/// One statement of a .mmt file, with its lines joined and its comments gone.
struct MmtStatement {
  std::string place;
  std::size_t indent = 0;
  std::string code;
  std::optional<std::string> note;  ///< What follows a colon.
};

/// Leaves out the script section. Throws InputError if a bracket or quotation never ends.
std::vector<MmtStatement> splitMmtStatements(const std::string& text, const std::string& origin);

}  // namespace rotorlab
