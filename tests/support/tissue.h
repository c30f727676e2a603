#pragma once

#include "core/cardiac/tissue/tissue_problem.h"
#include "gpu/runtime/kernel_source.h"
#include "tests/support/fixtures.h"

namespace rotorlab {

const TissueProblem& problemOf(const Experiment& experiment);

/// The operator with which a run of the experiment starts.
Coupling couplingAtStart(const Experiment& experiment);

/// Runs one shape of the kernels, whatever would suit the device.
Run runInShape(const Experiment& experiment, KernelShape shape,
               const std::shared_ptr<Device>& device = testDevice());

/// The values of the field with this key.
std::vector<float> fieldNamed(Run& run, const std::string& key);

/// Of a map, such as "apd_ms".
double medianOf(Run& run, const std::string& key);

}  // namespace rotorlab
