#include "gpu/cardiac/sheet_program.h"

#include <fmt/core.h>

#include "core/support/resources.h"

namespace rotorlab {

// A GPU's single-precision exponential is quicker than rows scattered over a table.
SheetProgram::SheetProgram(const SheetSetup& setup, KernelShape shape)
    : shape_(shape),
      doublePrecision_(setup.doublePrecision),
      stateCount_(setup.stateCount()),
      cell_(setup.cell, shape == KernelShape::Cpu || setup.doublePrecision) {}

std::string SheetProgram::source() const {
  const auto file = [](const char* name) { return resource(fmt::format("gpu/cardiac/{}.cl", name)); };
  return file("arithmetic") + file("table") + cell_.source() + file("sheet_layout") + file("sheet_step") +
         file("sheet_observe") + file(shape_ == KernelShape::Gpu ? "sheet_gpu" : "sheet_cpu") +
         file("sheet_access");
}

// Gates decay into subnormal numbers, which are very slow on a CPU.
std::string SheetProgram::options() const {
  return fmt::format(
      "-w -cl-denorms-are-zero -DDOUBLE_PRECISION={:d} -DLANES={} -DBLOCK={} -DSTATE_COUNT={} "
      "-DROW_LENGTH={} "
      "-DROW_COUNT={} -DSAMPLE_COUNT={} -DSLOT_COUNT={}",
      doublePrecision_, shape_ == KernelShape::Gpu ? 1 : 8, block(), stateCount_, cell_.rowLength(),
      TableRange::rows, SheetSolver::sampleCount, SheetSolver::mostPendingObservations);
}

std::string SheetProgram::method() const {
  return fmt::format("{} precision, {} kernel{}", doublePrecision_ ? "double" : "single",
                     shape_ == KernelShape::Gpu ? "GPU" : "CPU",
                     cell_.columnCount() > 0 ? " with tables" : "");
}

}  // namespace rotorlab
