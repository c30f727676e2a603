#include "lib/formats/hdf5_file.h"

#include <algorithm>

#include "core/support/errors.h"

namespace rotorlab {
namespace {

void requireHdf5(bool succeeded) {
  if (!succeeded) throw RunError("The HDF5 file could not be made.");
}

hid_t fileInMemory(hid_t access) {
  H5Pset_fapl_core(access, std::size_t{1} << 22, false);
  return H5Fcreate("in memory", H5F_ACC_TRUNC, H5P_DEFAULT, access);
}

/// UTF-8 of any length, which h5py reads as a str.
hid_t anyTextType() {
  const hid_t type = H5Tcopy(H5T_C_S1);
  H5Tset_size(type, H5T_VARIABLE);
  H5Tset_cset(type, H5T_CSET_UTF8);
  return type;
}

void writeTextAttribute(hid_t file, const std::string& path, const char* name, hid_t space,
                        const char* const* texts) {
  const Handle type(anyTextType());
  const Handle attribute(
      H5Acreate_by_name(file, path.c_str(), name, *type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
  requireHdf5(*attribute >= 0 && H5Awrite(*attribute, *type, static_cast<const void*>(texts)) >= 0);
}

}  // namespace

/// The library may not be built for threads, and would print its own account of each failure.
std::unique_lock<std::mutex> takeHdf5() {
  static std::mutex mutex;
  std::unique_lock lock(mutex);
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  return lock;
}

std::vector<std::string> pathsIn(hid_t file) {
  std::vector<std::string> paths;
  const auto note = [](hid_t /*group*/, const char* path, const H5L_info_t* link, void* list) -> herr_t {
    if (link->type == H5L_TYPE_HARD) static_cast<std::vector<std::string>*>(list)->emplace_back(path);
    return 0;
  };
  H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, note, &paths);
  return paths;
}

std::vector<std::string> textAttribute(hid_t owner, const char* name) {
  constexpr hssize_t mostTexts = 100'000;
  const Handle attribute(H5Aopen(owner, name, H5P_DEFAULT));
  const hssize_t count = *attribute < 0 ? 0 : H5Sget_simple_extent_npoints(*Handle(H5Aget_space(*attribute)));
  if (count <= 0 || count > mostTexts) return {};
  std::vector<char*> pointers(static_cast<std::size_t>(count));
  if (H5Aread(*attribute, *Handle(anyTextType()), static_cast<void*>(pointers.data())) < 0) return {};
  std::vector<std::string> texts;
  for (char* pointer : pointers) {
    texts.emplace_back(pointer == nullptr ? "" : pointer);
    H5free_memory(pointer);
  }
  return texts;
}

Hdf5Image::Hdf5Image() : access_(H5Pcreate(H5P_FILE_ACCESS)), file_(fileInMemory(*access_)) {}

void Hdf5Image::add(const std::string& path, const std::vector<hsize_t>& size, hid_t storedType, hid_t type,
                    const void* values) {
  const Handle links(H5Pcreate(H5P_LINK_CREATE));
  H5Pset_create_intermediate_group(*links, 1);
  const Handle space(size.empty() ? H5Screate(H5S_SCALAR)
                                  : H5Screate_simple(static_cast<int>(size.size()), size.data(), nullptr));
  const Handle data(H5Dcreate2(*file_, path.c_str(), storedType, *space, *links, H5P_DEFAULT, H5P_DEFAULT));
  requireHdf5(*data >= 0 && (H5Sget_simple_extent_npoints(*space) == 0 ||
                             H5Dwrite(*data, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0));
}

void Hdf5Image::addText(const std::string& path, const std::string& text) {
  const Handle type(H5Tcopy(H5T_C_S1));
  H5Tset_size(*type, text.size() + 1);
  H5Tset_cset(*type, H5T_CSET_UTF8);
  add(path, {}, *type, *type, text.c_str());
}

void Hdf5Image::addAttribute(const std::string& path, const char* name, const std::string& text) {
  const char* pointer = text.c_str();
  writeTextAttribute(*file_, path, name, *Handle(H5Screate(H5S_SCALAR)), &pointer);
}

void Hdf5Image::addAttribute(const std::string& path, const char* name,
                             const std::vector<std::string>& texts) {
  std::vector<const char*> pointers(texts.size());
  std::ranges::transform(texts, pointers.begin(), [](const std::string& text) { return text.c_str(); });
  const hsize_t count = texts.size();
  writeTextAttribute(*file_, path, name, *Handle(H5Screate_simple(1, &count, nullptr)), pointers.data());
}

std::string Hdf5Image::bytes(std::size_t userBlock) {
  requireHdf5(H5Fflush(*file_, H5F_SCOPE_LOCAL) >= 0);
  const ssize_t length = H5Fget_file_image(*file_, nullptr, 0);
  requireHdf5(length > 0);
  std::string image(userBlock + static_cast<std::size_t>(length), '\0');
  requireHdf5(H5Fget_file_image(*file_, &image[userBlock], image.size() - userBlock) == length);
  return image;
}

}  // namespace rotorlab
