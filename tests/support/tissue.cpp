#include "tests/support/tissue.h"

#include <algorithm>

#include "gpu/cardiac/tissue/device_tissue_solver.h"

namespace rotorlab {

const TissueProblem& problemOf(const Experiment& experiment) {
  return dynamic_cast<const TissueProblem&>(*experiment.problem);
}

Coupling couplingAtStart(const Experiment& experiment) {
  const TissueProblem& problem = problemOf(experiment);
  return {problem.regionsAtStart(experiment.parameters), problem.rulesOf(experiment.parameters)};
}

Run runInShape(const Experiment& experiment, KernelShape shape, const std::shared_ptr<Device>& device) {
  const TissueProblem& problem = problemOf(experiment);
  return {experiment,
          problem.start(experiment.parameters, deviceTissueSolver(problem.setup(), device, shape))};
}

std::vector<float> fieldNamed(Run& run, const std::string& key) {
  const std::vector<FieldInfo>& fields = run.experiment().description().fields();
  const auto index =
      static_cast<std::size_t>(std::ranges::find(fields, key, &FieldInfo::key) - fields.begin());
  const std::shared_ptr<const Field> field = fieldOf(run, index).values;
  return {field->values().begin(), field->values().end()};
}

double medianOf(Run& run, const std::string& key) {
  const Results results = summaryOf(run).results;
  return std::get<double>(std::map(results.begin(), results.end()).at("median/" + key));
}

}  // namespace rotorlab
