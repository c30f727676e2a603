#include "core/cardiac/stepping/tissue_solver.h"

#include <algorithm>

namespace rotorlab {

TissueSolver::NodeValues TissueSolver::readNodes(const std::vector<std::size_t>& nodes,
                                                 std::size_t arrayCount) {
  NodeValues values(arrayCount, std::vector<double>(nodes.size()));
  for (std::size_t array = 0; array < arrayCount && !nodes.empty(); ++array) {
    const std::vector<double> all = read(array);
    std::ranges::transform(nodes, values[array].begin(), [&](std::size_t node) { return all[node]; });
  }
  return values;
}

void TissueSolver::writeNodes(const std::vector<std::size_t>& nodes, const NodeValues& values) {
  for (std::size_t array = 0; array < values.size() && !nodes.empty(); ++array) {
    std::vector<double> all = read(array);
    for (std::size_t index = 0; index < nodes.size(); ++index) all[nodes[index]] = values[array][index];
    write(array, all);
  }
}

}  // namespace rotorlab
