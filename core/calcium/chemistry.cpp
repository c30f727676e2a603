#include "core/calcium/chemistry.h"

#include <fmt/core.h>

namespace rotorlab {
namespace {

ParameterSpec diffusionSpec(const std::string& key, const std::string& label, double initial) {
  return {.key = key + ".diffusion",
          .label = label + " diffusion",
          .unit = "µm²/ms",
          .initial = initial,
          .minimum = 0,
          .maximum = 10,
          .help = "The diffusion coefficient.",
          .live = true,
          .sliderMinimum = 0,
          .sliderMaximum = 0.8};
}

}  // namespace

void declareBuffers(ParameterReader& reader) {
  constexpr std::array totals = {100.0, 260.0, 24.0, 70.0};
  constexpr std::array on = {0.23, 0.225, 0.125, 0.04};
  constexpr std::array off = {0.17, 45.0, 0.2975, 0.04};
  constexpr std::array diffusion = {0.1, 0.168, 0.025};
  reader.beginGroup("Buffers");
  for (std::size_t m = 0; m < bufferCount; ++m) {
    const std::string label = bufferNames[m].label + std::string(1 + m == amount::dye ? " (the dye)" : "");
    reader.declare({std::string(bufferNames[m].key) + ".total", label, "µM", totals[m], 0, 100'000,
                    "The buffer's total concentration. At 0 it is switched off."});
  }
  reader.declare(diffusionSpec("calcium", "Calcium", 0.39));
  for (std::size_t m = 0; m < diffusion.size(); ++m)
    reader.declare(diffusionSpec(bufferNames[m].key, bufferNames[m].label, diffusion[m]));
  reader.declare({"calcium.rest", "Resting calcium", "µM", 0.1, 0.001, 100,
                  "Free calcium at the start. The leaks are set to hold it there."});
  for (std::size_t m = 0; m < bufferCount; ++m) {
    const auto [key, label, bound] = bufferNames[m];
    reader.declare({fmt::format("{}.kon", key), fmt::format("{} on rate", label), "1/µM/ms", on[m], 0, 10,
                    "The rate constant of binding."});
    reader.declare({fmt::format("{}.koff", key), fmt::format("{} off rate", label), "1/ms", off[m], 1e-9,
                    1000, "The rate constant of unbinding."});
  }
}

void declareReticulum(ParameterReader& reader) {
  reader.beginGroup("Sarcoplasmic reticulum");
  reader.declare({.key = "sr.uptake",
                  .label = "Uptake",
                  .initial = "off",
                  .help = "Whether the reticulum takes calcium up. A constant leak cancels that at rest.",
                  .live = true,
                  .choices = {"off", "on"}});
  reader.declare({.key = "sr.rate",
                  .label = "Highest rate",
                  .unit = "µM/ms",
                  .initial = 0.45,
                  .minimum = 0,
                  .maximum = 10,
                  .help = "The uptake at saturation.",
                  .live = true,
                  .sliderMinimum = 0,
                  .sliderMaximum = 1.5});
  reader.declare({.key = "sr.k",
                  .label = "Half saturation",
                  .unit = "µM",
                  .initial = 0.5,
                  .minimum = 0.01,
                  .maximum = 100,
                  .help = "The free calcium at which uptake is half its highest.",
                  .live = true,
                  .sliderMinimum = 0.1,
                  .sliderMaximum = 2});
}

Chemistry Chemistry::of(const Parameters& parameters) {
  Chemistry chemistry{.rest = parameters.number("calcium.rest"),
                      .diffusion = {parameters.number("calcium.diffusion")},
                      .uptakeRate = parameters.text("sr.uptake") == "on" ? parameters.number("sr.rate") : 0,
                      .uptakeAffinity = parameters.number("sr.k"),
                      .pumpAffinity = parameters.number("pump.k")};
  for (std::size_t m = 0; m < bufferCount; ++m) {
    const std::string key = bufferNames[m].key;
    chemistry.total[m] = parameters.number(key + ".total");
    chemistry.on[m] = parameters.number(key + ".kon");
    chemistry.off[m] = parameters.number(key + ".koff");
    if (1 + m < mobileCount) chemistry.diffusion[1 + m] = parameters.number(key + ".diffusion");
  }
  return chemistry;
}

Amounts Chemistry::equilibriumAt(double calcium) const {
  Amounts amounts{calcium};
  for (std::size_t m = 0; m < bufferCount; ++m)
    amounts[1 + m] = total[m] * on[m] * calcium / (on[m] * calcium + off[m]);
  return amounts;
}

}  // namespace rotorlab
