#include "core/calcium/calcium_actions.h"

#include "core/simulation/place_arguments.h"

namespace rotorlab {

std::vector<ActionSpec> calciumActions(const Grid& grid) {
  using namespace calcium_action;
  std::vector<ParameterSpec> spark = placeArguments(grid);
  spark.push_back(
      withSlider({"current", "Current", "pA", 2.0, 0, 100, "The calcium current of the release."}, 0.1, 5));
  spark.push_back(
      withSlider({"duration", "Duration", "ms", 10.0, 0.001, 10'000, "How long the release lasts."}, 1, 30));
  return {
      {"spark", "Releases calcium at a point.", spark,
       [](const Parameters& given) -> Any {
         return Spark{placeIn(given), given.number("current"), given.number("duration")};
       }},
      {"probe", "Records free calcium at a point.", placeArguments(grid),
       [](const Parameters& given) -> Any { return Probe{placeIn(given)}; }},
      {"scan", "Moves the line scan, and starts it afresh.", strokeArguments(grid),
       [](const Parameters& given) -> Any { return Scan{placeIn(given), placeIn(given, "2")}; }},
      {"clear-probes", "Removes every probe.", {}, [](const Parameters&) -> Any { return ClearProbes(); }},
      {"pulse", "Starts a pulse of the clamp.", {}, [](const Parameters&) -> Any { return Pulse(); }}};
}

}  // namespace rotorlab
