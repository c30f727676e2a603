#include "gpu/cell/cell_source.h"

#include <fmt/core.h>

#include "core/support/errors.h"
#include "core/support/resources.h"

namespace rotorlab {

void requirePrecision(const DeviceInfo& device, bool doublePrecision) {
  if (doublePrecision && !device.hasDouble) {
    throw InputError(device.name + " has no double precision. Use single precision, or another device.");
  }
}

// Gates decay into subnormal numbers, which are very slow on a CPU.
std::string arithmeticOptions(bool doublePrecision, KernelShape shape) {
  return fmt::format("-w -cl-denorms-are-zero -DDOUBLE_PRECISION={:d} -DLANES={} -DBLOCK={}", doublePrecision,
                     shape == KernelShape::Gpu ? 1 : 8, blockOf(shape));
}

std::string kernelFiles(std::initializer_list<const char*> names) {
  std::string text;
  for (const char* name : names) text += resource(fmt::format("gpu/{}.cl", name));
  return text;
}

// A GPU's single-precision exponential is quicker than rows scattered over a table.
CellSource::CellSource(const CellProgram& program, bool doublePrecision, KernelShape shape)
    : shape_(shape),
      doublePrecision_(doublePrecision),
      stateCount_(program.next.size()),
      cell_(program, shape == KernelShape::Cpu || doublePrecision) {}

std::string CellSource::source() const {
  return kernelFiles({"cell/arithmetic", "cell/table", "cell/states"}) + cell_.source();
}

std::string CellSource::options() const {
  return fmt::format("{} -DSTATE_COUNT={} -DROW_LENGTH={} -DROW_COUNT={}",
                     arithmeticOptions(doublePrecision_, shape_), stateCount_, cell_.rowLength(),
                     TableRange::rows);
}

std::string CellSource::method() const {
  return fmt::format("{} precision, {} kernel{}", doublePrecision_ ? "double" : "single",
                     shape_ == KernelShape::Gpu ? "GPU" : "CPU",
                     cell_.columnCount() > 0 ? " with tables" : "");
}

}  // namespace rotorlab
