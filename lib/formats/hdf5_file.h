#pragma once

#include <hdf5.h>
#include <mutex>
#include <string>
#include <vector>

namespace rotorlab {

/// Owns an HDF5 identifier of any kind, and releases it.
class Handle {
 public:
  explicit Handle(hid_t id) : id_(id) {}
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() {
    if (id_ >= 0) H5Idec_ref(id_);
  }

  hid_t operator*() const { return id_; }

 private:
  hid_t id_;
};

/// Hold this lock during any use of HDF5.
std::unique_lock<std::mutex> takeHdf5();

/// The paths of all groups and datasets. Links to other files are not followed.
std::vector<std::string> pathsIn(hid_t file);

/// The texts in an attribute that Hdf5Image::addAttribute wrote. Empty if there is no such attribute.
std::vector<std::string> textAttribute(hid_t owner, const char* name);

/// An HDF5 file that is built in memory. Writing its bytes is then the only step that can meet a full disk.
/// Its calls throw RunError.
class Hdf5Image {
 public:
  Hdf5Image();

  void add(const std::string& path, const std::vector<hsize_t>& size, hid_t storedType, hid_t type,
           const void* values);
  void addText(const std::string& path, const std::string& text);
  /// Attaches one text, or a list of texts, to a dataset.
  void addAttribute(const std::string& path, const char* name, const std::string& text);
  void addAttribute(const std::string& path, const char* name, const std::vector<std::string>& texts);
  /// The file, after `userBlock` zero bytes for the caller to fill. HDF5 allows 0, 512, 1024, 2048 and so on.
  std::string bytes(std::size_t userBlock = 0);

 private:
  std::unique_lock<std::mutex> lock_ = takeHdf5();
  Handle access_;
  Handle file_;
};

}  // namespace rotorlab
