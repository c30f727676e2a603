#include "lib/formats/vtk_reading.h"

#include <fmt/core.h>
#include <vtkLogger.h>

#include <fstream>
#include <mutex>
#include <sstream>

#include "core/support/errors.h"
#include "core/support/files.h"
#include "core/support/platform.h"
#include "core/support/text.h"
#include "lib/formats/gzip.h"

namespace rotorlab {
namespace {

/// The keyword DATASET comes within the first few lines of a legacy file.
constexpr std::size_t legacyHeaderBytes = 2000;

bool startsWithByteOrderMark(std::string_view start) {
  return start.starts_with("\xEF\xBB\xBF") || start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF");
}

/// While this object lives, VTK's messages stay off the terminal, and the first error is remembered.
class Complaints {
 public:
  Complaints() : lock_(turn()) {
    vtkLogger::SetStderrVerbosity(vtkLogger::VERBOSITY_OFF);
    vtkLogger::AddCallback("rotorlab", note, &first_, vtkLogger::VERBOSITY_WARNING);
  }
  Complaints(const Complaints&) = delete;
  Complaints& operator=(const Complaints&) = delete;
  ~Complaints() {
    vtkLogger::RemoveCallback("rotorlab");
    vtkLogger::SetStderrVerbosity(vtkLogger::VERBOSITY_WARNING);
  }

  const std::string& first() const { return first_; }

 private:
  static std::mutex& turn() {
    static std::mutex mutex;
    return mutex;
  }

  static void note(void* first, const vtkLogger::Message& message) {
    const std::string_view text = message.message;
    // The legacy readers only warn when numbers are missing, and go on with an array that is not filled.
    const std::size_t unread = text.find("Error reading");
    const bool isWarning = message.verbosity > vtkLogger::VERBOSITY_ERROR;
    if (isWarning && unread == std::string_view::npos) return;
    const std::size_t afterClass = text.find("): ");
    const std::size_t start = afterClass == std::string_view::npos ? 0 : afterClass + 3;
    std::string& kept = *static_cast<std::string*>(first);
    if (kept.empty()) kept = split(text.substr(isWarning ? unread : start), '\n')[0];
  }

  std::scoped_lock<std::mutex> lock_;
  std::string first_;
};

}  // namespace

ReadableFile::ReadableFile(const std::filesystem::path& file, std::string kind)
    : name_(file.string()), kind_(std::move(kind)), path_(name_) {
  std::error_code error;
  if (std::filesystem::file_size(file, error) == 0) refuse("It is empty.");
  if (error) throw InputError(name_, fmt::format("cannot be read: {}.", error.message()));
  if (bytes(3) == "\x1F\x8B\x08") {
    path_ = pathOfCopy();
    const std::uintmax_t room =
        std::filesystem::space(std::filesystem::path(path_).parent_path(), error).available;
    unpackGzip(file, path_, std::min<std::uintmax_t>(room, physicalMemoryBytes()));
    if (size() == 0) refuse("It is empty.");
  }
  const std::string start = bytes(legacyHeaderBytes);
  const bool hasLoneReturns = contentExtensionOf(file) == ".vtk" && start.find('\r') != std::string::npos &&
                              start.find('\n') == std::string::npos;
  if (!startsWithByteOrderMark(start) && !hasLoneReturns) return;
  const std::string text = decodeText(bytes());
  if (text.empty())
    refuse("It is empty, or not in the encoding that its byte-order mark announces. Save it again as UTF-8.");
  path_ = pathOfCopy();
  writeFile(path_, text);
}

std::string ReadableFile::pathOfCopy() {
  if (!folder_) folder_.emplace();
  return folder_->path() / ("copy" + contentExtensionOf(name_));
}

std::uintmax_t ReadableFile::size() const {
  std::error_code error;
  const std::uintmax_t count = std::filesystem::file_size(path_, error);
  return error ? 0 : count;
}

std::string ReadableFile::bytes(std::uintmax_t most) const {
  const std::uintmax_t count = std::min(most, size());
  // What is made of the bytes needs room beside them.
  if (count > physicalMemoryBytes() / 2)
    refuse(fmt::format("Its {:.1f} GB are more than the memory can hold.", static_cast<double>(count) / 1e9));
  std::string content(count, '\0');
  if (!std::ifstream(path_, std::ios::binary).read(content.data(), std::ssize(content)))
    refuse("It cannot be opened.");
  return content;
}

void ReadableFile::attempt(const std::function<void()>& reading) const {
  const Complaints complaints;
  try {
    reading();
  } catch (const std::bad_alloc&) {
    refuse("It claims more data than the memory can hold.");
  } catch (const std::length_error&) {
    refuse("A size in it is damaged. Copy or export it again.");
  }
  if (complaints.first().starts_with("Error reading extent"))
    refuse("An array is too short, or holds something other than numbers with decimal points.");
  if (complaints.first().starts_with("Error reading ascii") ||
      complaints.first().starts_with("Error reading binary")) {
    refuse(
        "It is cut short, or an array is too short or holds something other than numbers with decimal "
        "points. Copy or export it again.");
  }
  if (complaints.first().starts_with("Unrecognized file type"))
    refuse("Its first line must start with '# vtk DataFile Version', with plain spaces. Export it again.");
  if (complaints.first().starts_with("Error parsing XML")) {
    refuse(fmt::format(
        "It is not XML, or is cut short or damaged{}. Copy or export it again.",
        complaints.first().substr(std::min(complaints.first().find(" at line"), complaints.first().size()))));
  }
  if (!complaints.first().empty())
    refuse("The reader said: " + decodeText(complaints.first()).substr(0, 300));
}

void ReadableFile::refuse(const std::string& cause) const {
  throw InputError(name_, fmt::format("cannot be read as {}. {}", kind_, cause));
}

std::string legacyDatasetOf(const ReadableFile& file) {
  const std::string start = lowerCase(file.bytes(legacyHeaderBytes));

  // The second line is a title, which may have any words.
  std::istringstream words(start);
  std::string word;
  std::getline(std::getline(words, word), word);
  while (words >> word) {
    if (word == "dataset" && words >> word) return word;
  }
  return {};
}

}  // namespace rotorlab
