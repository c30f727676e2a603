#include "core/support/files.h"

#include <fmt/core.h>
#include <wx/convauto.h>
#include <wx/string.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <random>
#include <sstream>

#include "core/support/errors.h"
#include "core/support/text.h"

namespace rotorlab {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t checksumPieceBytes = 1 << 20;

std::string lastSystemError() {
  return std::generic_category().message(errno);
}

/// Also drops byte-order marks at the start, and NUL characters that stand alone. UTF-16 without a mark has
/// such a NUL beside each letter. A run of NULs is damage, which stays for the reader to refuse.
std::string withPlainLineEnds(std::string_view raw) {
  while (raw.starts_with("\xEF\xBB\xBF")) raw.remove_prefix(3);
  std::string text;
  char previous = ' ';
  bool followsNul = false;
  for (const char letter : raw) {
    const bool isLoneNul = letter == '\0' && !followsNul;
    followsNul = letter == '\0';
    if (isLoneNul) continue;
    if (letter != '\n' || previous != '\r') text += letter == '\r' ? '\n' : letter;
    previous = letter;
  }
  return text;
}

}  // namespace

std::string decodeText(std::string_view bytes) {
  [[maybe_unused]] static const auto silenced = wxSetAssertHandler(nullptr);  // It would print on bad text.
  const wxString text(bytes.data(), wxConvAuto(), bytes.size());
  const wxScopedCharBuffer utf8 = text.utf8_str();
  return withPlainLineEnds({utf8.data(), utf8.length()});
}

std::string readTextFile(const fs::path& path) {
  constexpr std::size_t longestMark = 3;
  const std::string bytes = readFile(path);
  std::string text = decodeText(bytes);
  if (text.empty() && bytes.size() > longestMark) {
    throw InputError(path.string(),
                     "the text is damaged: it is not in the encoding that its byte-order mark announces. "
                     "Save it again as UTF-8.");
  }
  return text;
}

std::string readFile(const fs::path& path) {
  std::error_code error;
  if (fs::is_directory(path, error)) throw InputError(path.string(), "this is a folder, not a file.");
  const std::uintmax_t size = fs::file_size(path, error);
  if (error) throw InputError(path.string(), fmt::format("cannot be read: {}.", error.message()));
  if (size > largestFile) throw InputError(path.string(), "the file is larger than the limit of 64 MiB.");
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw InputError(path.string(), fmt::format("cannot be read: {}.", lastSystemError()));
  std::ostringstream content;
  content << file.rdbuf();
  return content.str();
}

std::string checksumOfFile(const fs::path& path) {
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored)) return {};
  std::ifstream file(path, std::ios::binary);
  Checksum checksum;
  std::string piece(checksumPieceBytes, '\0');
  while (file.read(piece.data(), std::ssize(piece)).gcount() > 0)
    checksum.add(std::string_view(piece.data(), static_cast<std::size_t>(file.gcount())));
  return file.eof() ? checksum.hex() : "";
}

std::string checksumOfContent(std::string_view bytes) {
  Checksum checksum;
  for (std::size_t at = 0; at < bytes.size(); at += checksumPieceBytes)
    checksum.add(bytes.substr(at, checksumPieceBytes));
  return checksum.hex();
}

bool isSameFile(const fs::path& first, const fs::path& second) {
  std::error_code ignored;
  return fs::equivalent(first, second, ignored);
}

std::string extensionOf(const fs::path& path) {
  return lowerCase(path.extension().string());
}

std::string contentExtensionOf(const fs::path& path) {
  return extensionOf(extensionOf(path) == ".gz" ? path.stem() : path);
}

fs::path unusedBackupOf(const fs::path& path) {
  std::error_code ignored;
  fs::path backup = path.string() + ".bak";
  for (int number = 2; fs::exists(fs::symlink_status(backup, ignored)); ++number)
    backup = fmt::format("{}.bak{}", path.string(), number);
  return backup;
}

void makeFolder(const fs::path& folder) {
  std::error_code error;
  if (!folder.empty()) fs::create_directories(folder, error);
  if (error) throw InputError(folder.string(), fmt::format("cannot make this folder: {}.", error.message()));
}

PendingFile::PendingFile(fs::path destination) : destination_(std::move(destination)) {
  std::error_code error;
  if (fs::exists(destination_, error)) {
    if (!fs::is_regular_file(destination_, error)) {
      throw InputError(destination_.string(), "cannot be written: it exists and is not a plain file.");
    }
    // Renaming over a symbolic link would replace the link and not the file.
    destination_ = fs::canonical(destination_);
  }
  makeFolder(destination_.parent_path());
  temporary_ =
      fs::absolute(destination_).parent_path() / fmt::format(".rotorlab-{:08x}.part", std::random_device()());
  if (!std::ofstream(temporary_)) {
    throw InputError(destination_.string(), fmt::format("cannot be written: {}.", lastSystemError()));
  }
}

PendingFile::~PendingFile() {
  std::error_code ignored;
  fs::remove(temporary_, ignored);
}

void PendingFile::commit() {
  std::error_code error;
  fs::rename(temporary_, destination_, error);
  if (error)
    throw RunError(fmt::format("{}: cannot be written: {}.", destination_.string(), error.message()));
}

void PendingFile::commit(std::string_view content) {
  std::ofstream file(temporary_, std::ios::binary);
  file << content;
  file.close();
  if (!file)
    throw RunError(fmt::format("{}: cannot be written: {}.", destination_.string(), lastSystemError()));
  commit();
}

ScratchFolder::ScratchFolder() {
  std::error_code error;
  std::string name = fs::temp_directory_path(error) / "rotorlab-XXXXXX";
  if (mkdtemp(name.data()) == nullptr)
    throw RunError(fmt::format("{}: a temporary folder cannot be made: {}.", name, lastSystemError()));
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace rotorlab
