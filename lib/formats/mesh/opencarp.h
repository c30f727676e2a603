#pragma once

#include "lib/formats/mesh/mesh_builder.h"
#include "lib/formats/mesh/text_rows.h"

// openCARP's text files. The parsers throw InputError.
namespace rotorlab {

/// A .pts file.
void parseCarpPoints(TextRows rows, MeshBuilder& builder);
/// An .elem file, after the points.
void parseCarpElements(TextRows rows, MeshBuilder& builder);
/// A .lon file, after the cells of a mesh in any format. It adds or replaces the array "fibre".
void parseCarpFibres(TextRows rows, MeshBuilder& builder);

/// The node numbers in a .vtx file.
std::vector<double> parseCarpNodeList(TextRows rows);
/// The values in a .dat file.
std::vector<double> parseCarpValues(TextRows rows);

}  // namespace rotorlab
