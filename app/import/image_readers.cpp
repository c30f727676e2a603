#include <vtkCellData.h>
#include <vtkDataArray.h>
#include <vtkImageData.h>
#include <vtkPNGReader.h>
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

/// The parts run from 0 to 1.
std::uint8_t labelOfColour(double red, double green, double blue, double alpha) {
  constexpr double half = 0.5;
  if (alpha < half || std::max({red, green, blue}) < half) return label::outside;
  if (blue > half * std::max(red, green)) return label::tissue;
  return green > half * red ? label::border : label::scar;
}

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

LabelImage readMask(const std::filesystem::path& file) {
  const ReadableFile readable(file, "a PNG picture");
  // VTK's reader does not survive a file that stops early.
  const std::string bytes = readFile(file);
  if (!bytes.starts_with("\x89PNG") || bytes.find("IEND") == std::string::npos)
    readable.refuse("It is in another format, or cut short.");
  const vtkNew<vtkPNGReader> reader;
  reader->SetFileName(readable.path());
  readable.attempt([&] { reader->Update(); });
  vtkImageData& picture = *reader->GetOutput();
  vtkDataArray* pixels = picture.GetPointData()->GetScalars();
  if (pixels == nullptr || pixels->GetNumberOfTuples() == 0) readable.refuse("It has no pixels.");

  const int channels = pixels->GetNumberOfComponents();
  const bool holdsLabels = channels == 1 && pixels->GetRange()[1] <= label::last;
  LabelImage image{{picture.GetDimensions()[0], picture.GetDimensions()[1], 1}};
  for (vtkIdType i = 0; i < pixels->GetNumberOfTuples(); ++i) {
    const auto part = [&](int channel) {
      return pixels->GetComponent(i, channel) / pixels->GetDataTypeMax();
    };
    const int step = channels < 3 ? 0 : 1;
    const double alpha = channels % 2 == 0 ? part(channels - 1) : 1;
    image.labels.push_back(
        static_cast<float>(holdsLabels ? pixels->GetComponent(i, 0)
                                       : labelOfColour(part(0), part(step), part(2 * step), alpha)));
  }
  return image;
}

LabelImage readLabelImage(const std::filesystem::path& file) {
  const ReadableFile readable(file, "VTK image data");
  if (extensionOf(file) == ".vti") {
    const vtkNew<vtkXMLImageDataReader> reader;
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
