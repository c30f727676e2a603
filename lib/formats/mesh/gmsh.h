#pragma once

#include "lib/formats/mesh/mesh_builder.h"
#include "lib/formats/mesh/text_rows.h"

namespace rotorlab {

/// A Gmsh .msh file of version 2 or 4.1, text or binary, or of 4.0 as text. The array "tag" has each
/// element's physical group, or its entity if the file has no groups. Throws InputError, naming `name`.
///
/// Gmsh's own library would bring in a CAD kernel and a toolkit for windows.
void parseGmsh(std::string bytes, const std::string& name, MeshBuilder& builder,
               ReadingProgress progress = {});

}  // namespace rotorlab
