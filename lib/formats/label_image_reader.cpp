#include <fmt/core.h>
#include <vtkCellData.h>
#include <vtkDataArray.h>
#include <vtkImageData.h>
#include <vtkPointData.h>

#include <algorithm>
#include <cmath>

#include "core/support/files.h"
#include "core/support/text.h"
#include "lib/formats/nifti.h"
#include "lib/formats/shape_readers.h"
#include "lib/formats/trial_reading.h"
#include "lib/formats/vtk_reading.h"

namespace rotorlab {
namespace {

struct ImageArray {
  std::string name;
  vtkDataArray* values = nullptr;
  bool isOnCells = false;
  bool isActive = false;  ///< The file names it as its scalars or its vectors.

  bool isNamedLike(std::initializer_list<const char*> words) const {
    return std::ranges::any_of(
        words, [&](const char* word) { return lowerCase(name).find(word) != std::string::npos; });
  }
};

using ImageArrays = std::vector<ImageArray>;

vtkDataSetAttributes& attributesOf(vtkImageData& image, bool onCells) {
  return onCells ? static_cast<vtkDataSetAttributes&>(*image.GetCellData()) : *image.GetPointData();
}

/// The user's arrays with so many components, those on cells first.
ImageArrays arraysOf(vtkImageData& image, int components) {
  ImageArrays found;
  for (const bool onCells : {true, false}) {
    vtkDataSetAttributes& arrays = attributesOf(image, onCells);
    for (int i = 0; i < arrays.GetNumberOfArrays(); ++i) {
      vtkDataArray* array = arrays.GetArray(i);
      if (array == nullptr || array->GetNumberOfComponents() != components) continue;
      const std::string name = decodeText(array->GetName() == nullptr ? "" : array->GetName());
      if (!isVtkBookkeeping(name))
        found.push_back({name, array, onCells, array == arrays.GetScalars() || array == arrays.GetVectors()});
    }
  }
  return found;
}

std::string namesOf(const ImageArrays& arrays) {
  std::vector<std::string> names(arrays.size());
  std::ranges::transform(arrays, names.begin(), &ImageArray::name);
  return names.empty() ? "none" : join(names, ", ");
}

/// What an array is wanted for.
struct ArrayRole {
  const char* what;
  const char* key;
  std::string wanted;
  std::initializer_list<const char*> words;
  bool anyWillDo = false;  ///< If the file has only one candidate, taking it is no guess.
};

/// The array that the user names; or else one whose name has one of the words, the file's active one, or the
/// first. Its `values` are null if there is none.
ImageArray arrayFor(const ArrayRole& role, const ImageArrays& arrays, const ReadableFile& file,
                    std::vector<std::string>& notices) {
  if (role.wanted != "auto") {
    const auto named = std::ranges::find(arrays, role.wanted, &ImageArray::name);
    if (named != arrays.end()) return *named;
    file.refuse(fmt::format("{} names the array '{}', but those that could be {} are: {}.", role.key,
                            role.wanted, role.what, namesOf(arrays)));
  }
  if (arrays.empty()) return {};
  const auto fits = [&](const ImageArray& array) { return array.isNamedLike(role.words); };
  const ImageArray& best = *std::ranges::max_element(arrays, {}, [&](const ImageArray& array) {
    return fits(array) ? 2 : static_cast<int>(array.isActive);
  });
  const bool isTheOnlyOne = role.anyWillDo && arrays.size() == 1;
  if (std::ranges::count_if(arrays, fits) != 1 && !isTheOnlyOne) {
    notices.push_back(fmt::format("The image's array '{}' is taken for its {}. {} chooses among: {}{}.",
                                  best.name, role.what, role.key, namesOf(arrays),
                                  role.anyWillDo ? "" : ", none"));
  }
  return best;
}

std::vector<float> valuesOf(vtkDataArray& array) {
  std::vector<float> values(static_cast<std::size_t>(array.GetNumberOfTuples()));
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = static_cast<float>(array.GetComponent(static_cast<vtkIdType>(i), 0));
  return values;
}

/// Resampling marks the samples that fell outside the mesh. Empty if the file has no such marks.
std::vector<bool> hiddenSamples(vtkImageData& data, bool onCells, vtkIdType count) {
  const auto marks = [&](const char* name) {
    vtkDataArray* array = attributesOf(data, onCells).GetArray(name);
    return array != nullptr && array->GetNumberOfTuples() == count ? array : nullptr;
  };
  vtkDataArray* valid = marks("vtkValidPointMask");
  vtkDataArray* ghosts = marks("vtkGhostType");
  const int hiddenBit =
      onCells ? int{vtkDataSetAttributes::HIDDENCELL} : int{vtkDataSetAttributes::HIDDENPOINT};
  std::vector<bool> hidden(valid != nullptr || ghosts != nullptr ? static_cast<std::size_t>(count) : 0);
  for (vtkIdType i = 0; i < std::ssize(hidden); ++i) {
    hidden[static_cast<std::size_t>(i)] =
        (valid != nullptr && valid->GetComponent(i, 0) == 0) ||
        (ghosts != nullptr && (std::lround(ghosts->GetComponent(i, 0)) & hiddenBit) != 0);
  }
  return hidden;
}

LabelImage emptyImageLike(vtkImageData& data, bool onCells, const ReadableFile& file) {
  const auto along = [&](int axis) { return std::max(1, data.GetDimensions()[axis] - (onCells ? 1 : 0)); };
  const auto step = [&](int axis) { return std::abs(data.GetSpacing()[axis]); };
  const double back = onCells ? 0 : -0.5;
  return {.size = {along(0), along(1), along(2)},
          .spacing = {step(0), step(1), step(2)},
          .placement = placementOf(data, file)
                           .startingAt({back * step(0), back * step(1), along(2) == 1 ? 0 : back * step(2)})};
}

/// A file's vectors are given along its x, y and z, however the image is turned.
std::vector<Direction> fibresOf(vtkDataArray& array, const Placement& placement) {
  std::vector<Direction> fibres(static_cast<std::size_t>(array.GetNumberOfTuples()));
  for (vtkIdType i = 0; i < std::ssize(fibres); ++i) {
    Point own{array.GetComponent(i, 0), array.GetComponent(i, 1), array.GetComponent(i, 2)};
    if (placement.isTurned()) own = placement.alongAxes(own);
    fibres[static_cast<std::size_t>(i)] = {static_cast<float>(own.x), static_cast<float>(own.y),
                                           static_cast<float>(own.z)};
  }
  return fibres;
}

ImageArray fibreArrayOf(vtkImageData& data, const std::string& wanted, bool onCells, const ReadableFile& file,
                        std::vector<std::string>& notices) {
  if (wanted == "none") return {};
  ImageArrays vectors = arraysOf(data, 3);
  std::ranges::stable_partition(vectors, [&](const ImageArray& array) { return array.isOnCells == onCells; });
  ImageArray fibres = arrayFor({"fibres", "tissue.fibre_array", wanted, {"fib"}}, vectors, file, notices);
  if (fibres.values != nullptr && fibres.isOnCells != onCells) {
    file.refuse(
        fmt::format("Its labels and its fibres must both be on points or both on cells. If '{}' is not "
                    "the fibres, set tissue.fibre_array.",
                    fibres.name));
  }
  return fibres;
}

LabelImage labelsOf(vtkImageData& data, const ArrayNames& names, const ReadableFile& file) {
  const ImageArrays scalars = arraysOf(data, 1);
  std::vector<std::string> notices;
  ImageArray labels;
  if (names.labels != "vtkValidPointMask")
    labels = arrayFor({"labels",
                       "tissue.label_array",
                       names.labels,
                       {"label", "region", "tissue", "mask", "material"},
                       true},
                      scalars, file, notices);
  // A resampled mesh with no labels of its own is the points that fell inside it.
  if (labels.values == nullptr) labels.values = data.GetPointData()->GetArray("vtkValidPointMask");
  if (labels.values == nullptr)
    file.refuse("It has no array of labels, with one number for each point or cell.");
  const ImageArray fibres = fibreArrayOf(data, names.fibres, labels.isOnCells, file, notices);
  LabelImage image = emptyImageLike(data, labels.isOnCells, file);
  const vtkIdType count = vtkIdType{image.size.x} * image.size.y * image.size.z;
  for (vtkDataArray* array : {labels.values, fibres.values}) {
    if (array != nullptr && array->GetNumberOfTuples() != count)
      file.refuse("An array is shorter than the image.");
  }
  image.labels = valuesOf(*labels.values);
  if (fibres.values != nullptr) image.fibres = fibresOf(*fibres.values, image.placement);
  image.isHidden = hiddenSamples(data, labels.isOnCells, count);
  for (std::size_t i = 0; i < image.isHidden.size(); ++i) {
    if (image.isHidden[i]) image.labels[i] = label::outside;
  }
  for (const ImageArray& array : scalars) {
    if (array.isOnCells == labels.isOnCells && array.values->GetNumberOfTuples() == count)
      image.arrays[array.name] = valuesOf(*array.values);
  }
  image.notices = std::move(notices);
  return image;
}

bool isNifti(const std::filesystem::path& file) {
  return contentExtensionOf(file) == ".nii";
}

ReadableFile readableImage(const std::filesystem::path& file) {
  return {file, isNifti(file) ? "a NIfTI image" : "VTK image data"};
}

LabelImage labelsIn(const ReadableFile& file, const ArrayNames& names) {
  LabelImage image;
  if (isNifti(file.name())) {
    const NiftiImage nifti = readNifti(file);
    image = labelsOf(*nifti.data, names, file);
    image.unit = nifti.unit;
    image.notices.insert(image.notices.end(), nifti.notices.begin(), nifti.notices.end());
  } else {
    visitImageData(file,
                   [&](vtkImageData& data, const ReadableFile&) { image = labelsOf(data, names, file); });
  }
  return image;
}

}  // namespace

LabelImage readLabelImage(const std::filesystem::path& file, const ArrayNames& names) {
  const ReadableFile readable = readableImage(file);
  requireSoundFile(readable, TrialReader::LabelImage);
  return labelsIn(readable, names);
}

LabelImage readLabelImageWithoutTrial(const std::filesystem::path& file, const ArrayNames& names) {
  return labelsIn(readableImage(file), names);
}

}  // namespace rotorlab
