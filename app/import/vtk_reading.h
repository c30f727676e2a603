#pragma once

#include <filesystem>
#include <string>

class vtkAlgorithm;

namespace rotorlab {

/// A file as VTK's readers want it: with a plain name, and if it is text, in UTF-8 with no byte order mark.
class ReadableFile {
 public:
  /// `kind` is such as "an STL file". Throws InputError if the file is missing or empty.
  ReadableFile(const std::filesystem::path& file, std::string kind);
  ReadableFile(const ReadableFile&) = delete;
  ReadableFile& operator=(const ReadableFile&) = delete;
  ~ReadableFile();

  const char* path() const { return path_.c_str(); }

  /// Runs a reader of this file. What VTK would log as an error is thrown as InputError.
  void readWith(vtkAlgorithm& reader) const;

  [[noreturn]] void refuse(const std::string& cause) const;

 private:
  std::string name_;
  std::string kind_;
  std::string path_;
};

}  // namespace rotorlab
