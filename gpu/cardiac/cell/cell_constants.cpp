#include "gpu/cardiac/cell/cell_constants.h"

namespace rotorlab {

void CellConstants::update(const cl::CommandQueue& queue, const CellSource& source,
                           const std::vector<double>& constants, double step) {
  if (step == step_ && constants == constants_) return;
  const std::vector<double> uniforms = source.cell().uniforms(constants, step);
  table_ = RealBuffer::of(queue, source.isDouble(), source.cell().table(constants, step));
  if (source.takesUniformsByValue()) {
    argument_ = Reals(source.isDouble(), uniforms);
  } else {
    uniforms_ = RealBuffer::of(queue, source.isDouble(), uniforms);
    argument_ = uniforms_.memory();
  }
  constants_ = constants;
  step_ = step;
}

}  // namespace rotorlab
