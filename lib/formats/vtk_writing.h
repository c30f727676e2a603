#pragma once

#include <map>
#include <string>

class vtkDataSet;
class vtkXMLWriter;

namespace rotorlab {

/// The bytes of a binary, lightly compressed VTK XML file. `notes` go into its field data. Throws RunError.
std::string bytesOfVtkFile(vtkXMLWriter& writer, vtkDataSet& data,
                           const std::map<std::string, std::string>& notes);

}  // namespace rotorlab
