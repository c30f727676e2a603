#include "core/support/resources.h"

#include <algorithm>
#include <stdexcept>

namespace rotorlab {

std::optional<std::string> findResource(std::string_view path) {
  for (const Resource& entry : allResources()) {
    if (entry.path == path) return std::string(entry.content);
  }
  return std::nullopt;
}

std::string resource(std::string_view path) {
  if (auto content = findResource(path)) return *content;
  throw std::logic_error("no built-in file " + std::string(path));
}

std::vector<std::string> resourceNames(std::string_view folder) {
  std::vector<std::string> names;
  for (const Resource& entry : allResources()) {
    if (!entry.path.starts_with(folder)) continue;
    const std::string_view file = entry.path.substr(folder.size());
    names.emplace_back(file.substr(0, file.rfind('.')));
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace rotorlab
