#pragma once

#include "core/cardiac/cell/compiler/cell_program.h"

#include <string>
#include <vector>

namespace rotorlab {

/// One step of a cell in GLSL ES 3.00, for shaders/page/step.frag. As in a CellKernel, the terms that are the
/// same in every cell are left to the host, so that a slider needs no compiler.
struct GlslCell {
  /// Defines `void NAME(inout vec4 y[LAYERS], float open)`, which steps the states in place. They lie four to
  /// a vector, as do the uniforms. It holds no text from the model's file.
  std::string source;
  Graph graph;
  std::vector<Expr> uniforms;  ///< The host computes these, and stores them from `firstUniform` on.
};

GlslCell writeGlsl(const CellProgram& program, const std::string& name, std::size_t firstUniform);

}  // namespace rotorlab
