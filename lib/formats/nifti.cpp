#include "lib/formats/nifti.h"

#include <fmt/core.h>
#include <vtkFloatArray.h>
#include <vtkImageData.h>
#include <vtkMatrix4x4.h>
#include <vtkNIFTIImageHeader.h>
#include <vtkNIFTIImageReader.h>
#include <vtkPointData.h>

#include <cmath>

#include "core/geometry/vectors.h"
#include "core/support/platform.h"

namespace rotorlab {
namespace {

void checkNiftiHeader(vtkNIFTIImageReader& reader, const ReadableFile& file) {
  vtkNIFTIImageHeader& header = *reader.GetNIFTIHeader();
  const auto along = [&](int axis) { return axis <= header.GetDim(0) ? header.GetDim(axis) : 1; };
  if (along(4) > 1) {
    file.refuse(fmt::format("It is a 4D series of {} volumes. Save the one with the labels as a 3D image.",
                            along(4)));
  }
  if (reader.GetNumberOfScalarComponents() != 1 || along(6) > 1 || along(7) > 1)
    file.refuse("Each voxel has several numbers, such as a colour or a vector. Save an image of labels.");
  double voxels = 1;
  for (const int axis : {1, 2, 3}) voxels *= static_cast<double>(along(axis));
  if (voxels < 1) file.refuse("It has no voxels.");
  const double promised = static_cast<double>(header.GetVoxOffset()) +
                          voxels * vtkDataArray::GetDataTypeSize(reader.GetDataScalarType());
  if (promised > static_cast<double>(file.size())) {
    file.refuse(fmt::format("It is cut short, at {} of {:.0f} bytes. Copy or export it again.", file.size(),
                            promised));
  }
  constexpr double copiesOfLabels = 4;
  if (voxels * sizeof(float) * copiesOfLabels > static_cast<double>(physicalMemoryBytes()))
    file.refuse(fmt::format("Its {:.0f} voxels are more than the memory can hold. Crop it.", voxels));
}

/// `matrix` takes VTK's coordinates, which are indices times `steps`, to the world. False if it is sheared.
bool placeNiftiImage(vtkImageData& image, const vtkMatrix4x4& matrix, glm::dvec3 steps) {
  const auto column = [&](int at) {
    return glm::dvec3(matrix.GetElement(0, at), matrix.GetElement(1, at), matrix.GetElement(2, at));
  };
  Placement placement;
  for (int axis = 0; axis < 3; ++axis) {
    const glm::dvec3 step = column(axis) * steps[axis];
    steps[axis] = glm::length(step);
    placement.axes.at(static_cast<std::size_t>(axis)) = pointOf(step / steps[axis]);
  }
  if (!placement.hasRightAngles()) return false;
  const auto& [x, y, z] = placement.axes;
  image.SetDirectionMatrix(x.x, y.x, z.x, x.y, y.y, z.y, x.z, y.z, z.z);
  image.SetSpacing(steps.x, steps.y, steps.z);
  image.SetOrigin(column(3).x, column(3).y, column(3).z);
  return true;
}

/// The sform comes before the qform, as in nibabel, FSL and SPM.
void orientNiftiImage(vtkNIFTIImageReader& reader, NiftiImage& image, const ReadableFile& file) {
  const double* spacing = reader.GetDataSpacing();
  const glm::dvec3 steps(spacing[0], spacing[1], spacing[2]);
  const vtkMatrix4x4* sform = reader.GetSFormMatrix();
  const vtkMatrix4x4* qform = reader.GetQFormMatrix();
  if (sform != nullptr && placeNiftiImage(*image.data, *sform, steps)) return;
  if (qform != nullptr && placeNiftiImage(*image.data, *qform, steps)) {
    if (sform != nullptr)
      image.notices.emplace_back("The image's sform shears the voxels, so its qform is used to place it.");
    return;
  }
  const vtkNew<vtkMatrix4x4> plain;
  // VTK reverses the slices if qfac is -1.
  if (reader.GetQFac() < 0) {
    plain->SetElement(2, 2, -1);
    plain->SetElement(2, 3, steps.z * (image.data->GetDimensions()[2] - 1));
  }
  if (sform != nullptr || qform != nullptr || !placeNiftiImage(*image.data, *plain, steps))
    file.refuse("Its voxels are sheared, or have no size. Resample it onto axes at right angles.");
}

}  // namespace

NiftiImage readNifti(const ReadableFile& file) {
  const vtkNew<vtkNIFTIImageReader> reader;
  reader->SetFileName(file.path());
  if (reader->CanReadFile(file.path()) == 0)
    file.refuse("It does not start with a NIfTI header. Copy or export it again.");
  file.attempt([&] { reader->UpdateInformation(); });
  checkNiftiHeader(*reader, file);
  file.attempt([&] { reader->Update(); });

  const vtkNew<vtkFloatArray> labels;
  labels->DeepCopy(reader->GetOutput()->GetPointData()->GetScalars());
  labels->SetName("label");
  // A slope of 0 means that the values are not scaled. Some programs write NaN for that.
  const double slope = reader->GetRescaleSlope();
  const double intercept = std::isfinite(reader->GetRescaleIntercept()) ? reader->GetRescaleIntercept() : 0;
  for (vtkIdType i = 0; slope != 0 && std::isfinite(slope) && i < labels->GetNumberOfValues(); ++i)
    labels->SetValue(i, static_cast<float>(labels->GetValue(i) * slope + intercept));

  constexpr std::array<const char*, 8> units = {"", "m", "mm", "um", "", "", "", ""};
  NiftiImage image{vtkSmartPointer<vtkImageData>::New(),
                   units.at(static_cast<std::size_t>(reader->GetNIFTIHeader()->GetXYZTUnits() & 7))};
  image.data->SetDimensions(reader->GetOutput()->GetDimensions());
  image.data->GetPointData()->SetScalars(labels);
  orientNiftiImage(*reader, image, file);
  return image;
}

}  // namespace rotorlab
