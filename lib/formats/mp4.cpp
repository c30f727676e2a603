#include "lib/formats/mp4.h"

#include <endian.h>

#include <cstring>
#include <fstream>

#include "core/support/errors.h"

namespace rotorlab {
namespace {

/// The box's type, and the sixteen bytes that make it ours. The box's length comes before them.
constexpr std::string_view boxSignature = "uuidRotorlabScenario";
constexpr std::size_t boxHeaderBytes = sizeof(std::uint32_t) + boxSignature.size();

std::uint64_t lengthOfBox(const std::string& header) {
  std::uint32_t length = 0;
  std::uint64_t longLength = 0;
  std::memcpy(&length, header.data(), sizeof(length));
  std::memcpy(&longLength, &header[8], sizeof(longLength));
  return be32toh(length) == 1 ? be64toh(longLength) : be32toh(length);
}

}  // namespace

std::string mp4BoxWith(const std::string& scenario) {
  const std::uint32_t length = htobe32(static_cast<std::uint32_t>(boxHeaderBytes + scenario.size()));
  return std::string(reinterpret_cast<const char*>(&length), sizeof(length))
      .append(boxSignature)
      .append(scenario);
}

std::string scenarioInMp4(const std::filesystem::path& file) {
  constexpr std::uint64_t longestScenario = 64 << 20;
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(file, error);
  std::ifstream movie(file, std::ios::binary);
  if (!error && !movie) error.assign(errno, std::generic_category());
  if (error) throw InputError(file.string(), "cannot be read: " + error.message() + ".");
  std::string header(boxHeaderBytes, '\0');
  std::uint64_t at = 0;
  while (movie.seekg(static_cast<std::streamoff>(at)).read(header.data(), std::ssize(header))) {
    const std::uint64_t length = lengthOfBox(header);
    if (length < 8 || length > size - at) break;
    if (header.ends_with(boxSignature) && length >= boxHeaderBytes && length < longestScenario) {
      std::string scenario(length - boxHeaderBytes, '\0');
      if (movie.read(scenario.data(), std::ssize(scenario))) return scenario;
    }
    at += length;
  }
  throw InputError(file.string(),
                   "this movie carries no scenario. Only those that Rotorlab saved do, and only until "
                   "another program converts or cuts them.");
}

}  // namespace rotorlab
