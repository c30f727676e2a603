#include <vtkCellData.h>
#include <vtkDataArray.h>
#include <vtkImageData.h>
#include <vtkObjectFactory.h>
#include <vtkPointData.h>
#include <vtkStructuredPoints.h>
#include <vtkStructuredPointsReader.h>
#include <vtkXMLDataElement.h>
#include <vtkXMLDataParser.h>
#include <vtkXMLImageDataReader.h>

#include <algorithm>
#include <set>

#include "app/import/shape_readers.h"
#include "app/import/vtk_reading.h"
#include "core/support/files.h"
#include "core/support/text.h"

namespace rotorlab {
namespace {

/// The array of so many components whose name has one of the words in it, or else the first.
vtkDataArray* arrayOf(vtkFieldData& arrays, int components, std::initializer_list<const char*> words) {
  vtkDataArray* first = nullptr;
  for (int i = 0; i < arrays.GetNumberOfArrays(); ++i) {
    vtkDataArray* array = arrays.GetArray(i);
    if (array == nullptr || array->GetNumberOfComponents() != components) continue;
    const std::string name = lowerCase(array->GetName() == nullptr ? "" : array->GetName());
    if (std::ranges::any_of(words, [&](const char* word) { return name.find(word) != std::string::npos; }))
      return array;
    if (first == nullptr) first = array;
  }
  return first;
}

LabelImage labelsOf(vtkImageData& data, const ReadableFile& file) {
  const auto labelsIn = [](vtkFieldData& arrays) {
    return arrayOf(arrays, 1, {"label", "region", "tissue", "mask", "material"});
  };
  const bool onCells = labelsIn(*data.GetCellData()) != nullptr;
  vtkFieldData& arrays = onCells ? static_cast<vtkFieldData&>(*data.GetCellData()) : *data.GetPointData();
  vtkDataArray* labels = labelsIn(arrays);
  vtkDataArray* fibres = arrayOf(arrays, 3, {"fib"});
  if (labels == nullptr) file.refuse("It has no array of labels, with one number for each point or cell.");
  if (fibres == nullptr &&
      arrayOf(onCells ? static_cast<vtkFieldData&>(*data.GetPointData()) : *data.GetCellData(), 3, {}) !=
          nullptr) {
    file.refuse("Its labels and its fibres must both be on points or both on cells.");
  }
  const auto along = [&](int axis) { return std::max(1, data.GetDimensions()[axis] - (onCells ? 1 : 0)); };
  LabelImage image{{along(0), along(1), along(2)},
                   {data.GetSpacing()[0], data.GetSpacing()[1], data.GetSpacing()[2]}};
  const vtkIdType count = vtkIdType{along(0)} * along(1) * along(2);
  if (labels->GetNumberOfTuples() != count || (fibres != nullptr && fibres->GetNumberOfTuples() != count)) {
    file.refuse("An array is shorter than the image.");
  }
  for (vtkIdType i = 0; i < count; ++i) {
    image.labels.push_back(static_cast<float>(labels->GetComponent(i, 0)));
    const auto part = [&](int axis) { return static_cast<float>(fibres->GetComponent(i, axis)); };
    if (fibres != nullptr) image.fibres.push_back({part(0), part(1), part(2)});
  }
  return image;
}

/// VTK 9.1 crashes while it words its own message about an array of cells that is too short.
class XmlImageReader : public vtkXMLImageDataReader {
 public:
  static XmlImageReader* New() {
    VTK_STANDARD_NEW_BODY(XmlImageReader);
  }  // NOLINT(readability-identifier-naming)

 protected:
  int ReadArrayForCells(vtkXMLDataElement* element, vtkAbstractArray* array) override {
    if (vtkXMLImageDataReader::ReadArrayForCells(element, array) == 0) {
      vtkErrorMacro("The array " << element->GetAttribute("Name")
                                 << " is too short, or holds something other than numbers.");
    }
    return 1;
  }
};

/// VTK's reader crashes on an array that it cannot tell from the others.
void checkArrayNames(vtkXMLDataElement& element, const ReadableFile& file) {
  const std::string_view tag = element.GetName();
  std::set<std::string> names;
  for (int i = 0; i < element.GetNumberOfNestedElements(); ++i) {
    vtkXMLDataElement& inner = *element.GetNestedElement(i);
    const char* name = inner.GetAttribute("Name");
    if ((tag == "PointData" || tag == "CellData") &&
        (name == nullptr || *name == '\0' || !names.insert(name).second)) {
      file.refuse("Each of its arrays needs a Name of its own.");
    }
    checkArrayNames(inner, file);
  }
}

}  // namespace

LabelImage readLabelImage(const std::filesystem::path& file) {
  const ReadableFile readable(file, "VTK image data");
  if (extensionOf(file) == ".vti") {
    const vtkNew<XmlImageReader> reader;
    reader->SetFileName(readable.path());
    readable.attempt([&] { reader->UpdateInformation(); });
    if (reader->GetXMLParser() == nullptr) readable.refuse("It is not XML.");
    checkArrayNames(*reader->GetXMLParser()->GetRootElement(), readable);
    readable.attempt([&] { reader->Update(); });
    return labelsOf(*reader->GetOutput(), readable);
  }
  const vtkNew<vtkStructuredPointsReader> reader;
  reader->SetFileName(readable.path());
  reader->ReadAllScalarsOn();
  reader->ReadAllVectorsOn();
  readable.attempt([&] { reader->Update(); });
  return labelsOf(*reader->GetOutput(), readable);
}

}  // namespace rotorlab
