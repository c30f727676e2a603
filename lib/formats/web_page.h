#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace rotorlab {

/// A scenario that a web page carries.
struct CarriedScenario {
  std::string title;
  std::string text;  ///< That of its file.
};

/// A script element that holds JSON. No text within it can end the element, or begin another.
std::string jsonElement(const std::string& id, const std::string& json);

/// The element in which a page carries its scenarios.
std::string elementWith(const std::vector<CarriedScenario>& scenarios);

bool isWebPage(const std::filesystem::path& file);

/// There is at least one. Throws InputError.
std::vector<CarriedScenario> scenariosInPage(const std::filesystem::path& file);

}  // namespace rotorlab
