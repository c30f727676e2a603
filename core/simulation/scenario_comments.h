#pragma once

#include <string>

namespace rotorlab {

/// Copies the comments of a scenario file into the text that replaces it. Each goes above the key, table or
/// event that it stood above or beside. If that is gone, the comment goes to the top.
std::string withCommentsOf(const std::string& oldToml, const std::string& newToml);

}  // namespace rotorlab
