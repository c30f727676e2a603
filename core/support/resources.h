#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace rotorlab {

/// A file built into the program, named by its path in the source tree.
struct Resource {
  std::string_view path;
  std::string_view content;
};

std::span<const Resource> allResources();

std::optional<std::string> findResource(std::string_view path);

/// For files that the code itself names; a missing one is a programming error.
std::string resource(std::string_view path);

/// The names, without extension, of the files in a folder such as "resources/cells/".
std::vector<std::string> resourceNames(std::string_view folder);

}  // namespace rotorlab
