#pragma once

#include <string>

#include "core/simulation/cubes.h"
#include "core/simulation/field.h"
#include "core/simulation/file_mesh.h"

namespace rotorlab {

/// The values of a field on the whole grid, with NaN outside the body.
Cube cubeOf(const std::string& name, const Field& field, const Grid& grid,
            const std::vector<std::int32_t>* nodeAtPlace);

/// The nodes for which a table of values by node has a column.
struct NodeColumns {
  /// Those of the mesh's file, in its order and its unit, if there is one. Otherwise the grid's, x fastest.
  /// Either pointer may be null.
  NodeColumns(const Grid& grid, const std::vector<std::int32_t>* nodeAtPlace, const FileMesh* fileMesh);

  std::vector<double> rowOf(std::span<const float> field) const;

  std::vector<std::int32_t> indices;  ///< Into a field; -1 for a node that has no value.
  std::vector<Cube> coordinates;      ///< x, y and z.
};

/// The field's name in files, with its unit, such as "apd_ms".
std::string columnKeyOf(const FieldInfo& field);

}  // namespace rotorlab
