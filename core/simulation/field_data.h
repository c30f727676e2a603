#pragma once

#include <string>

#include "core/simulation/cubes.h"
#include "core/simulation/field.h"

namespace rotorlab {

/// The values of a field on the whole grid, with NaN outside the body.
Cube cubeOf(const std::string& name, const Field& field, const Grid& grid,
            const std::vector<std::int32_t>* nodeAtPlace);

/// The field's name in files, with its unit, such as "apd_ms".
std::string columnKeyOf(const FieldInfo& field);

}  // namespace rotorlab
