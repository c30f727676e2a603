#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "lib/formats/picture.h"

namespace rotorlab {

/// The content of a PNG file of any kind. Values are as stored, with no gamma correction.
struct PngImage {
  Size size;
  /// Red, green, blue and alpha of each pixel, from 0 to 65535, row by row from the bottom.
  std::vector<std::uint16_t> samples;
  std::optional<std::string> scenario;  ///< The text of the scenario that the file carries.
};

/// Throws InputError, naming the file.
PngImage readPng(const std::filesystem::path& file);

/// The bytes of a PNG file without transparency, which carries the text of a scenario if it is given one.
/// Throws RunError.
std::string encodePng(const Picture& picture, const std::string& scenario = {});

}  // namespace rotorlab
