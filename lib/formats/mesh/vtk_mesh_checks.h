#pragma once

#include "lib/formats/vtk_reading.h"

class vtkXMLDataElement;

// VTK's readers allocate whatever a header asks for, take "1,5" for 1, and name no line when they fail. These
// checks come before them, and throw InputError.
namespace rotorlab {

/// Returns the number of pieces.
std::size_t checkXmlMesh(vtkXMLDataElement& root, const ReadableFile& file);

void checkLegacyMesh(const ReadableFile& file);

}  // namespace rotorlab
