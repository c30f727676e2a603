#include "gpu/runtime/pocl_cache.h"

#include <elf.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <mutex>

#include "core/support/errors.h"
#include "core/support/files.h"
#include "core/support/platform.h"

namespace rotorlab {
namespace {

namespace fs = std::filesystem;

/// Where PoCL looks, in its order. Empty if the user has no home folder.
fs::path poclCacheFolder() {
  if (const auto own = environmentVariable("POCL_CACHE_DIR")) return *own;
  return cacheFolder().empty() ? fs::path() : cacheFolder().parent_path() / "pocl/kcache";
}

/// A library ends with its table of sections, whose last entries are never blank.
bool isWholeLibrary(const std::string& bytes) {
  Elf64_Ehdr header{};
  if (bytes.size() < sizeof(header) || !bytes.starts_with(ELFMAG)) return false;
  std::memcpy(&header, bytes.data(), sizeof(header));
  if (header.e_ident[EI_CLASS] != ELFCLASS64) return true;
  return header.e_shoff + std::size_t{header.e_shnum} * header.e_shentsize <= bytes.size() &&
         bytes.find_first_not_of('\0', header.e_shoff) != std::string::npos;
}

/// After its magic number, LLVM's bitcode is a row of blocks, each of which states its length in words.
bool isWholeBitcode(const std::string& bytes) {
  constexpr std::size_t word = 4;
  std::size_t end = word;
  for (std::uint32_t words = 1; words > 0 && end + 2 * word <= bytes.size(); end += (2 + words) * word)
    std::memcpy(&words, &bytes[end + word], word);
  return bytes.starts_with("BC\xC0\xDE") && end > word && end == bytes.size();
}

/// PoCL renames a file into place once it is whole, so one that is being written has another name.
bool isDamaged(const fs::path& file) {
  try {
    if (file.filename() == "program.bc") return !isWholeBitcode(readFile(file));
    return file.stem() == file.parent_path().parent_path().filename() && file.extension() == ".so" &&
           !isWholeLibrary(readFile(file));
  } catch (const InputError&) {
    return false;
  }
}

/// PoCL names the two upper levels of its folders by a hash, in the letters A to P. Nothing else is entered.
bool isPoclFolder(const fs::path& folder, int depth) {
  const std::string name = folder.filename().string();
  return depth > 1 ||
         (std::ranges::all_of(name, [](char letter) { return letter >= 'A' && letter <= 'P'; }) &&
          (depth == 0 ? name.size() == 2 : name.size() > 30));
}

/// Looks into the files that have changed since `since`. False if PoCL could not use the folder.
bool mendCache(const fs::path& folder, fs::file_time_type since) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error || access(folder.c_str(), W_OK) != 0) return false;
  // Another process may be removing its temporary files, so an error only ends the walk.
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    std::error_code gone;
    if (!entry->is_directory(gone)) {
      const bool mayHaveChanged = entry.depth() > 1 && entry->last_write_time(gone) >= since;
      if (mayHaveChanged && isDamaged(entry->path())) fs::remove(entry->path(), gone);
    } else if (!isPoclFolder(entry->path(), entry.depth())) {
      entry.disable_recursion_pending();
    } else if (access(entry->path().c_str(), R_OK | W_OK) != 0 && errno != ENOENT) {
      return false;
    }
  }
  return true;
}

void lendScratchFolder() {
  try {
    static const ScratchFolder scratch;
    // NOLINTNEXTLINE(concurrency-mt-unsafe): devices are listed before any other thread starts.
    setenv("POCL_CACHE_DIR", scratch.path().c_str(), 1);
  } catch (const RunError&) {
    return;  // PoCL then has no device, and the advice for that names its cache.
  }
}

void checkPoclCache() {
  const fs::path folder = poclCacheFolder();
  // The time of the last check keeps start-up quick, however large the cache grows.
  const fs::path stamp = folder / "checked-by-rotorlab";
  const fs::file_time_type start = fs::file_time_type::clock::now() - std::chrono::seconds(2);
  std::error_code none;
  if (!mendCache(folder, fs::last_write_time(stamp, none))) {
    lendScratchFolder();
    return;
  }
  std::ofstream(stamp).close();
  fs::last_write_time(stamp, start, none);
}

}  // namespace

void preparePoclCache() {
  static std::once_flag once;
  std::call_once(once, checkPoclCache);
}

}  // namespace rotorlab
