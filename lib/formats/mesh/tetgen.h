#pragma once

#include "lib/formats/mesh/mesh_builder.h"
#include "lib/formats/mesh/text_rows.h"

namespace rotorlab {

/// The rows of either file. Chaste may write all but the first in binary.
TextRows tetgenRows(std::string bytes, std::string name, ReadingProgress progress = {});

/// The .node and .ele files of TetGen, Triangle and Chaste. The first attribute of the elements is the array
/// "tag", and the others are "attribute_2" and so on. Those of the nodes are "node_attribute_1" and so on,
/// and "boundary_marker". Throws InputError.
void parseTetgen(TextRows nodes, TextRows elements, MeshBuilder& builder);

}  // namespace rotorlab
