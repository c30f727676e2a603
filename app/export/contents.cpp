#include "app/export/contents.h"

#include <algorithm>

#include "core/simulation/parameter.h"
#include "core/support/text.h"

namespace rotorlab {

const std::array<Contents::Part, 10>& Contents::parts() {
  static constexpr std::array<Part, 10> all = {{{"colour-bar", "Colour bar", &Contents::colourBar},
                                                {"time", "Time", &Contents::time},
                                                {"scale", "Scale", &Contents::scale},
                                                {"title", "Title", &Contents::title},
                                                {"marks", "Rotors and probes", &Contents::marks},
                                                {"clicks", "Clicks", &Contents::clicks},
                                                {"charts", "Charts", &Contents::charts},
                                                {"copy", "Both sides", &Contents::copy},
                                                {"labels", "Names of parts", &Contents::labels},
                                                {"text", "Lesson's text", &Contents::text}}};
  return all;
}

void Contents::change(const std::string& names, bool isShown, const std::string& origin) {
  ParameterSpec spec{.key = "A part of the picture"};
  for (const Part& part : parts()) spec.choices.emplace_back(part.name);
  for (const std::string& given : split(names, ',')) {
    if (trim(given).empty()) continue;
    const std::string name = toText(checked(spec, {given, origin}));
    for (const Part& part : parts()) {
      if (name == part.name) this->*part.isShown = isShown;
    }
  }
}

std::string Contents::names(bool areShown) const {
  std::vector<std::string> found;
  for (const Part& part : parts()) {
    if (this->*part.isShown == areShown) found.emplace_back(part.name);
  }
  return join(found, ",");
}

double textScaleFor(Size size) {
  return std::min(size.height / 540.0, size.width / 600.0);
}

}  // namespace rotorlab
