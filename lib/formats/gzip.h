#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace rotorlab {

/// Unpacks a gzipped file. Throws InputError, naming `packed`, if it is damaged or cut short, or if it holds
/// more than `mostBytes`.
void unpackGzip(const std::filesystem::path& packed, const std::filesystem::path& unpacked,
                std::uintmax_t mostBytes);

/// The bytes in the zlib format.
std::string deflated(std::string_view bytes);

}  // namespace rotorlab
