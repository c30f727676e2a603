#pragma once

#include <map>

#include "core/radiative/medium/medium_builder.h"

// What a run of radiative transfer moves, ignores or cannot resolve, in sentences for the user.
namespace rotorlab {

/// By their subjects, so that a slider that is being dragged does not repeat one.
std::map<std::string, std::string> caveatsOf(const Parameters& parameters, const Lattice& lattice,
                                             const Medium& medium);

/// Empty if the body is placed as it was asked for.
std::string caveatOf(const Body& body, const Lattice& lattice);

/// For a plain iteration that has met its tolerance, with these last two changes. Empty if it is near its
/// limit.
std::string caveatOnSlowIteration(double changeBefore, double change);

}  // namespace rotorlab
