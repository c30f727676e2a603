#pragma once

#include <string>

#include "gpu/runtime/opencl.h"

namespace rotorlab {

/// Loads the binary stored under `key`, or else compiles the source and stores that. A cache that
/// is missing, damaged or read-only costs time and nothing else.
cl::Program loadOrBuildProgram(const cl::Context& context, const cl::Device& device, const std::string& key,
                               const std::string& source, const std::string& options);

}  // namespace rotorlab
