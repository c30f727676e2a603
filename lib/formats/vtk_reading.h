#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "core/geometry/placement.h"
#include "core/support/files.h"

class vtkImageData;

namespace rotorlab {

/// A file in the form that readers need. One that is gzipped, or has a byte-order mark or line ends that VTK
/// would stumble over, is read from a temporary copy: unpacked, and in plain UTF-8.
class ReadableFile {
 public:
  /// `kind` names the format in messages, as in "an STL file". Throws InputError if the file is missing or
  /// empty.
  ReadableFile(const std::filesystem::path& file, std::string kind);
  ReadableFile(const ReadableFile&) = delete;
  ReadableFile& operator=(const ReadableFile&) = delete;
  ~ReadableFile() = default;

  /// The file as the user knows it.
  const std::string& name() const { return name_; }
  const char* path() const { return path_.c_str(); }
  std::uintmax_t size() const;

  /// The content, or its start. Unlike readFile(), this is limited only by the memory.
  std::string bytes(std::uintmax_t most = UINTMAX_MAX) const;

  /// What VTK would log as an error during `reading` is thrown as InputError.
  void attempt(const std::function<void()>& reading) const;

  [[noreturn]] void refuse(const std::string& cause) const;

 private:
  std::string pathOfCopy();

  std::string name_;
  std::string kind_;
  std::string path_;
  std::optional<ScratchFolder> folder_;
};

/// The word after DATASET in a legacy .vtk file, in lower case. Empty if there is none. Throws InputError.
std::string legacyDatasetOf(const ReadableFile& file);

/// Reads a .vti or a legacy .vtk file. Throws InputError.
void visitImageData(const std::filesystem::path& file,
                    const std::function<void(vtkImageData&, const ReadableFile&)>& visit);
void visitImageData(const ReadableFile& readable,
                    const std::function<void(vtkImageData&, const ReadableFile&)>& visit);

/// Where the image's first point lies, and its axes. A negative spacing turns its axis round. Throws
/// InputError if the axes are not at right angles.
Placement placementOf(vtkImageData& image, const ReadableFile& file);

/// Whether an array is one that VTK's filters add for their own use, such as vtkGhostType.
bool isVtkBookkeeping(const std::string& name);

}  // namespace rotorlab
