#include "core/radiative/caveats.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/radiative/medium/physical_units.h"
#include "core/radiative/medium/spectral_line.h"

namespace rotorlab {
namespace {

double brightestIn(const Medium& medium) {
  double brightest = 0;
  for (const std::vector<double>* light :
       {&medium.thermal, &medium.fromBelow, &medium.fromAbove, &medium.sunlight}) {
    if (!light->empty()) brightest = std::max(brightest, std::ranges::max(*light));
  }
  return brightest;
}

/// Single precision, in which fields and images always are, ends at 1e-38 and 3e38. The iteration needs room
/// on either side of the light, and its test of convergence has a floor of 1e-30.
std::string caveatOnRange(const Parameters& parameters, const Medium& medium) {
  constexpr double faintest = 1e-20;
  constexpr double roof = 1e36;
  const double brightest = brightestIn(medium);
  const bool overflows = brightest > roof;
  if (brightest < faintest && parameters.contains("medium.temperature") &&
      parameters.number("medium.temperature") > 0) {
    const double temperature = parameters.number("medium.temperature");
    const double wavelength = parameters.number("medium.wavelength");
    return fmt::format(
        "At {} K and medium.wavelength = {} nm, B is {:.3g} {}. That is too faint for the solver's range of "
        "numbers, so "
        "the results may be 0. Check that the wavelength is in nm and the temperature in K.",
        temperature, wavelength, planck(temperature, wavelength), intensityUnitOf(parameters));
  }
  if (brightest == 0 || (brightest >= faintest && !overflows)) return {};
  return fmt::format(
      "The brightest source is {:.3g}, too {} for the solver's range of numbers, so the results may be {}. "
      "They "
      "are in proportion to the sources: divide B, the sun and all other light by {:.0e}, and multiply the "
      "results by that.",
      brightest, overflows ? "bright" : "faint", overflows ? "infinite" : "0, or stop short of convergence",
      std::pow(10.0, std::round(std::log10(brightest))));
}

/// Light enters a "diffusion" bottom as if S had reached B there, which in a line takes a great depth.
std::string caveatOnShallowLine(const Parameters& parameters) {
  if (parameters.text("line.profile") == "none" || !parameters.contains("medium.tau_bottom") ||
      parameters.text("light.bottom") != "diffusion")
    return {};
  constexpr double opaque = 5;
  const double depth = parameters.number("medium.tau_bottom");
  const double needed = SpectralLine(parameters).thermalisationDepth(parameters.number("medium.epsilon"));
  if (depth >= needed || depth * parameters.number("line.continuum") >= opaque) return {};
  return fmt::format(
      "The line thermalises only at an optical depth of about {:.0e}, and the slab ends at {:.3g}. So light "
      "from the "
      "bottom makes S higher than in a half-space, and the energy budget may not close. Raise "
      "medium.tau_bottom or medium.epsilon.",
      needed, depth);
}

}  // namespace

std::map<std::string, std::string> caveatsOf(const Parameters& parameters, const Lattice& lattice,
                                             const Medium& medium) {
  const auto number = [&](const char* key) { return parameters.contains(key) ? parameters.number(key) : 0; };
  const double voxel = 1.0 / lattice.grid.nx;  // As a share of the width.
  std::map<std::string, std::string> caveats;
  if (std::string range = caveatOnRange(parameters, medium); !range.empty())
    caveats["range"] = std::move(range);
  if (std::string shallow = caveatOnShallowLine(parameters); !shallow.empty())
    caveats["shallow"] = std::move(shallow);
  if (number("sun.flux") > 0 && number("sun.radius") > 0 && number("sun.radius") < voxel) {
    caveats["beam"] = fmt::format(
        "sun.radius = {} is under one voxel, so the beam is widened to {:.3g}. Use more "
        "voxels along x.",
        number("sun.radius"), voxel);
  }
  if (number("spot.coolness") > 0 && number("spot.radius") < voxel) {
    caveats["spot"] = fmt::format(
        "spot.radius = {} is under one voxel, {:.3g}, so the grid cannot resolve the "
        "spot. Raise grid.nx and grid.ny.",
        number("spot.radius"), voxel);
  }
  const double voxelsInRadius =
      number("medium.radius") * (std::min({lattice.grid.nx, lattice.grid.ny, lattice.grid.nz}) - 1);
  if (number("medium.optical_radius") > voxelsInRadius) {
    caveats["sphere"] = fmt::format(
        "A voxel of the sphere is more than one optical depth thick, so its surface is not resolved. "
        "Raise grid.nx, grid.ny and grid.nz, or keep medium.optical_radius below {:.3g}.",
        voxelsInRadius);
  }
  if (number("light.below") > 0 && parameters.text("light.bottom") == "diffusion")
    caveats["bottom"] =
        "light.below has no effect while light.bottom is diffusion. Set light.bottom = fixed.";
  if (const double below = number("image.zenith") - 90; std::abs(below) < 1 && !lattice.isOpen) {
    caveats["observer"] = fmt::format(
        "A level ray never leaves the medium, so the image is taken at {}°, and "
        "not at image.zenith = {}°.",
        90 + std::copysign(1.0, below), number("image.zenith"));
  }
  return caveats;
}

std::string caveatOf(const Body& body, const Lattice& lattice) {
  const char* kind = body.isLamp() ? "lamp" : "cloud";
  const Grid& grid = lattice.grid;
  if (body.radius < grid.spacing) {
    return fmt::format(
        "The {}'s radius of {:.3g} is under one voxel, {:.3g} {}, so the grid may miss it, and its "
        "optical depth is not the one given. Widen it, or use a finer grid.",
        kind, body.radius, grid.spacing, grid.unit);
  }
  const int plane = std::clamp(static_cast<int>(body.centre.z / grid.spacing), 0, grid.nz - 2);
  const double tallness = (lattice.heightOf(plane + 1) - lattice.heightOf(plane)) / lattice.dx;
  if (std::abs(tallness - 1) < 0.02 && std::abs(lattice.dy / lattice.dx - 1) < 0.02) return {};
  return fmt::format(
      "The voxels are not cubes, so the {} has the given optical depth along x, {:.3g} times it "
      "along y, and about {:.3g} times it along z.",
      kind, lattice.dy / lattice.dx, tallness);
}

std::string caveatOnSlowIteration(double changeBefore, double change) {
  constexpr double tolerableError = 0.01;
  // The changes that are still to come form a geometric series.
  const double remaining = change * change / (changeBefore - change);
  if (!(remaining > tolerableError)) return {};
  return fmt::format(
      "The iteration met its tolerance only because it creeps: at its present rate S would change by {:.2g} "
      "% "
      "more. Lower solver.tolerance, or use the 27-point operator with Anderson's acceleration.",
      100 * remaining);
}

}  // namespace rotorlab
