#include "gpu/cardiac/cell/cell_source.h"

#include <fmt/core.h>

#include <cmath>

namespace rotorlab {

namespace {

/// A GPU's single-precision exponential is quicker than rows scattered over a table. Others are quicker only
/// if few are needed. Such small models also have thresholds, which a table would blur.
bool wantsTables(const CellProgram& program, bool doublePrecision, KernelShape shape) {
  constexpr std::size_t fewCalls = 4;
  return (doublePrecision || shape != KernelShape::Gpu) && CellKernel::tabulatedCalls(program) > fewCalls;
}

}  // namespace

CellSource::CellSource(const CellProgram& program, bool doublePrecision, KernelShape shape)
    : shape_(shape),
      doublePrecision_(doublePrecision),
      stateCount_(program.next.size()),
      cell_(program, wantsTables(program, doublePrecision, shape), shape == KernelShape::WideCpu ? 16 : 4) {}

bool CellSource::takesUniformsByValue() const {
  constexpr std::size_t mostBytes = 768;  // OpenCL promises 1024 for all arguments together.
  const std::size_t bytes = cell_.uniformCount() * (doublePrecision_ ? sizeof(double) : sizeof(float));
  return shape_ == KernelShape::Gpu && bytes > 0 && bytes <= mostBytes;
}

std::string CellSource::source() const {
  return kernelFiles(
             {"runtime/arithmetic", "cardiac/cell/functions", "cardiac/cell/table", "cardiac/cell/states"}) +
         cell_.source();
}

std::string CellSource::options() const {
  return fmt::format(
      "{} -DSTATE_COUNT={} -DROW_LENGTH={} -DROW_COUNT={} -DROW_AT_ZERO={} -DROWS_PER_MILLIVOLT={} "
      "-DUNIFORMS_BY_VALUE={}",
      arithmeticOptions(doublePrecision_, shape_), stateCount_, cell_.rowLength(), TableRange::rows,
      std::lround(-TableRange::lowest / TableRange::spacing), std::lround(1 / TableRange::spacing),
      takesUniformsByValue() ? cell_.uniformCount() : 0);
}

std::string CellSource::method() const {
  return fmt::format("{} precision, {} kernel{}", doublePrecision_ ? "double" : "single",
                     shape_ == KernelShape::Gpu ? "GPU" : "CPU",
                     cell_.columnCount() > 0 ? " with tables" : "");
}

}  // namespace rotorlab
