#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace rotorlab {

/// The cells of one line of a small CSV file, without quotes, spaces, or empty cells at its end.
std::vector<std::string> cellsOfRow(const std::string& row);

/// Which column has the name, x, y and z, if the row is a header that names x, y and z. A z that is not
/// needed and is missing lies after the last cell.
std::optional<std::array<std::size_t, 4>> columnsOfHeader(const std::vector<std::string>& cells,
                                                          bool needsZ = true);

}  // namespace rotorlab
