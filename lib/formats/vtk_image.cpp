#include <fmt/core.h>
#include <vtkMatrix3x3.h>
#include <vtkStructuredPoints.h>
#include <vtkStructuredPointsReader.h>
#include <vtkXMLDataElement.h>
#include <vtkXMLImageDataReader.h>

#include <cmath>

#include "core/support/files.h"
#include "core/support/text.h"
#include "lib/formats/vtk_reading.h"
#include "lib/formats/vtk_xml_reader.h"

namespace rotorlab {
namespace {

/// VTK leaves uninitialised any part of the image that no piece covers.
void checkExtent(vtkXMLDataElement& root, const ReadableFile& file) {
  const auto pointsIn = [](vtkXMLDataElement& element, const char* attribute) {
    std::array<double, 6> ends{};
    if (element.GetVectorAttribute(attribute, ends.size(), ends.data()) != std::ssize(ends)) return 0.0;
    return (ends[1] - ends[0] + 1) * (ends[3] - ends[2] + 1) * (ends[5] - ends[4] + 1);
  };
  vtkXMLDataElement* image = root.FindNestedElementWithName("ImageData");
  if (image == nullptr) return;
  double covered = 0;
  for (int i = 0; i < image->GetNumberOfNestedElements(); ++i)
    covered += pointsIn(*image->GetNestedElement(i), "Extent");
  if (covered < pointsIn(*image, "WholeExtent")) file.refuse("Its pieces do not fill its WholeExtent.");
}

/// VTK reads a list of numbers up to the first that it cannot, and leaves the rest at their defaults.
void checkGeometry(vtkXMLDataElement& root, const ReadableFile& file) {
  vtkXMLDataElement* image = root.FindNestedElementWithName("ImageData");
  for (const auto& [name, count] : {std::pair{"Origin", 3}, {"Spacing", 3}, {"Direction", 9}}) {
    const char* text = image == nullptr ? nullptr : image->GetAttribute(name);
    std::array<double, 9> numbers{};
    if (text == nullptr) continue;
    if (image->GetVectorAttribute(name, count, numbers.data()) != count ||
        std::string_view(text).find_first_not_of("0123456789+-.eE \t\n") != std::string_view::npos) {
      file.refuse(fmt::format("Its {} is \"{}\", and must be {} numbers with decimal points.", name,
                              decodeText(text).substr(0, 100), count));
    }
  }
}

void refuseMesh(const std::string& type, const ReadableFile& file) {
  file.refuse(
      fmt::format("It holds a dataset of the type {}, and only images on an even grid are read. In "
                  "ParaView, apply Resample To Image, and save that as .vti.",
                  type));
}

void checkLegacyType(const ReadableFile& file) {
  const std::string type = legacyDatasetOf(file);
  for (const char* mesh : {"UNSTRUCTURED_GRID", "POLYDATA", "RECTILINEAR_GRID", "STRUCTURED_GRID"}) {
    if (type == lowerCase(mesh)) refuseMesh(mesh, file);
  }
}

}  // namespace

Placement placementOf(vtkImageData& image, const ReadableFile& file) {
  Placement placement;
  std::array<double, 3> first{};
  const int* extent = image.GetExtent();
  image.TransformIndexToPhysicalPoint(extent[0], extent[2], extent[4], first.data());
  placement.origin = {first[0], first[1], first[2]};
  for (int axis = 0; axis < 3; ++axis) {
    const auto part = [&](int row) {
      return image.GetDirectionMatrix()->GetElement(row, axis) * (image.GetSpacing()[axis] < 0 ? -1 : 1);
    };
    placement.axes.at(static_cast<std::size_t>(axis)) = {part(0), part(1), part(2)};
  }
  if (!placement.hasRightAngles())
    file.refuse("Its Direction shears or stretches the voxels. Resample it onto axes at right angles.");
  if (!std::isfinite(first[0] + first[1] + first[2])) file.refuse("Its origin or its spacing is not finite.");
  return placement;
}

bool isVtkBookkeeping(const std::string& name) {
  return name.starts_with("vtkGhost") || name.starts_with("vtkOriginal") || name == "vtkValidPointMask";
}

void visitImageData(const std::filesystem::path& file,
                    const std::function<void(vtkImageData&, const ReadableFile&)>& visit) {
  visitImageData(ReadableFile(file, "VTK image data"), visit);
}

void visitImageData(const ReadableFile& readable,
                    const std::function<void(vtkImageData&, const ReadableFile&)>& visit) {
  if (contentExtensionOf(readable.name()) == ".vti") {
    const vtkNew<CheckedXmlReader<vtkXMLImageDataReader>> reader;
    reader->read(readable, [&](vtkXMLDataElement& root) {
      checkExtent(root, readable);
      checkGeometry(root, readable);
    });
    visit(*reader->GetOutput(), readable);
    return;
  }
  checkLegacyType(readable);
  const vtkNew<vtkStructuredPointsReader> reader;
  reader->SetFileName(readable.path());
  reader->ReadAllScalarsOn();
  reader->ReadAllVectorsOn();
  reader->ReadAllFieldsOn();
  readable.attempt([&] { reader->Update(); });
  visit(*reader->GetOutput(), readable);
}

}  // namespace rotorlab
