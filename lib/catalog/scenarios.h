#pragma once

#include <string>
#include <vector>

#include "core/simulation/scenario.h"

namespace rotorlab {

inline constexpr const char* defaultScenario = "spiral";
/// What the window opens with if it is given nothing.
inline constexpr const char* openingScenario = "human-spiral";

struct GallerySection {
  std::string heading;
  std::vector<Scenario> scenarios;
};

/// The built-in scenarios, in the order of resources/gallery.txt.
const std::vector<GallerySection>& gallery();

/// The lesson that follows a built-in one in the gallery, or null. The course on the heart ends with its last
/// lesson.
const Scenario* lessonAfter(const Scenario& lesson);

/// The names of the built-in lessons on the heart, in their order.
std::vector<std::string> cardiacCourse();

/// A web page stands for all the scenarios that it carries, and any other name for itself. Throws InputError.
std::vector<std::string> scenariosNamedBy(const std::string& nameOrPath);

/// A built-in name, a .toml file, or a file that carries or implies a scenario. PAGE.html#3 is the third of a
/// page. Throws InputError.
Scenario loadScenario(const std::string& nameOrPath);

/// Puts `changes` over the scenario. Keys that begin with "view." go to its view,
/// and those with "events." to an event.
void changeScenario(Scenario& scenario, const Settings& changes);

}  // namespace rotorlab
