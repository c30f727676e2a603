#pragma once

#include <string>

namespace rotorlab {

/// Reads the bytes as one file of a mesh, whose extension is `reader`; its other files are sound. Aborts if
/// the result breaks a promise of MeshFile. False if no mesh has such a file.
bool readMeshPartAs(const std::string& reader, const std::string& bytes);

}  // namespace rotorlab
