#include "lib/formats/vtk_writing.h"

#include <vtkDataSet.h>
#include <vtkFieldData.h>
#include <vtkStringArray.h>
#include <vtkXMLWriter.h>

#include "core/support/errors.h"

namespace rotorlab {

std::string bytesOfVtkFile(vtkXMLWriter& writer, vtkDataSet& data,
                           const std::map<std::string, std::string>& notes) {
  for (const auto& [name, text] : notes) {
    const vtkNew<vtkStringArray> note;
    note->SetName(name.c_str());
    note->InsertNextValue(text);
    data.GetFieldData()->AddArray(note);
  }
  writer.SetInputData(&data);
  writer.SetDataModeToBinary();
  writer.SetHeaderTypeToUInt64();
  writer.SetCompressionLevel(1);
  writer.WriteToOutputStringOn();
  if (writer.Write() == 0) throw RunError("The VTK file could not be made.");
  return writer.GetOutputString();
}

}  // namespace rotorlab
