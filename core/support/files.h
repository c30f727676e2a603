#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace rotorlab {

/// UTF-8 with "\n" line ends, from UTF-8, UTF-16 or Latin-1. wxWidgets' converter tells them apart. The
/// result is empty if the bytes are not in the encoding that their byte-order mark announces.
std::string decodeText(std::string_view bytes);

inline constexpr std::size_t largestFile = std::size_t{64} << 20;

/// Throws InputError if the file cannot be read or is over `largestFile`.
std::string readFile(const std::filesystem::path& path);

/// The decoded text of a file. Throws InputError.
std::string readTextFile(const std::filesystem::path& path);

/// A checksum of a file's bytes, of any number. Empty if it is not a plain file that can be read.
std::string checksumOfFile(const std::filesystem::path& path);
/// The checksum that a file with these bytes has.
std::string checksumOfContent(std::string_view bytes);

/// False if either does not exist. Links are followed.
bool isSameFile(const std::filesystem::path& first, const std::filesystem::path& second);

/// The extension in lower case, with its dot.
std::string extensionOf(const std::filesystem::path& path);

/// The same, but for a gzipped file that of its content: ".elem" for atria.elem.gz.
std::string contentExtensionOf(const std::filesystem::path& path);

/// The first of PATH.bak, PATH.bak2 and so on that does not exist.
std::filesystem::path unusedBackupOf(const std::filesystem::path& path);

/// Throws InputError if the folder cannot be made.
void makeFolder(const std::filesystem::path& folder);

/// A file written beside its destination and renamed by commit(), so that a failure never
/// leaves half a file in place of a good one. The constructor checks that writing is possible.
class PendingFile {
 public:
  explicit PendingFile(std::filesystem::path destination);
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile();

  const std::filesystem::path& temporaryPath() const { return temporary_; }
  void commit();
  void commit(std::string_view content);

 private:
  std::filesystem::path destination_;
  std::filesystem::path temporary_;
};

/// A private temporary folder. The destructor removes it with its contents. Throws RunError.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

inline void writeFile(const std::filesystem::path& path, std::string_view content) {
  PendingFile(path).commit(content);
}

}  // namespace rotorlab
