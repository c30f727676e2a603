#include "lib/formats/vtk_xml_reader.h"

#include <set>

namespace rotorlab {

void checkArrayNames(vtkXMLDataElement& element, const ReadableFile& file) {
  const std::string_view tag = element.GetName();
  std::set<std::string> names;
  for (int i = 0; i < element.GetNumberOfNestedElements(); ++i) {
    vtkXMLDataElement& inner = *element.GetNestedElement(i);
    const char* name = inner.GetAttribute("Name");
    if ((tag == "PointData" || tag == "CellData" || tag == "FieldData") &&
        (name == nullptr || *name == '\0' || !names.insert(name).second)) {
      file.refuse("Each of its arrays needs a Name of its own.");
    }
    constexpr double mostTuples = 1e7;
    double tuples = 0;
    if (tag == "FieldData" &&
        (inner.GetScalarAttribute("NumberOfTuples", tuples) == 0 || tuples < 0 || tuples > mostTuples))
      file.refuse("Each array of its field data needs a NumberOfTuples, of at most ten million.");
    int type = 0;
    if (tag == "FieldData" && inner.GetWordTypeAttribute("type", type) == 0)
      file.refuse("Each array of its field data needs a type.");
    checkArrayNames(inner, file);
  }
}

}  // namespace rotorlab
