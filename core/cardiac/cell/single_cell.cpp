#include "core/cardiac/cell/single_cell.h"

#include <fmt/core.h>

#include <cmath>

#include "core/support/errors.h"
#include "core/support/platform.h"

namespace rotorlab {

namespace {

bool firesByItself(SingleCell cell, double step) {
  constexpr double patience = 1200;
  for (long i = 0; static_cast<double>(i) * step < patience && cell.millivolts() < -20; ++i) cell.advance();
  return !(cell.millivolts() < -20);
}

}  // namespace

SingleCell::SingleCell(const CellProgram& program, std::span<const double> constants,
                       std::vector<double> state, double step)
    : evaluator_(program.graph, program.next), potential_(program.potential), state_(std::move(state)) {
  evaluator_.setUniforms(constants, step);
}

void SingleCell::advance(double time, double pace) {
  evaluator_.input(Op::Time)[0] = time;
  evaluator_.input(Op::Pace)[0] = pace;
  for (std::size_t i = 0; i < state_.size(); ++i) evaluator_.input(Op::State, i)[0] = state_[i];
  if (isSingle_) {
    evaluator_.runInSingle();
  } else {
    evaluator_.run();
  }
  for (std::size_t i = 0; i < state_.size(); ++i) state_[i] = evaluator_.output(i)[0];
}

Series paceCell(const CellModel& model, std::span<const double> constants, Scheme scheme, double until,
                double longestStep, std::vector<std::string>* notices) {
  const auto stepsPerRow = std::llround(std::ceil(1 / (traceRowsPerMillisecond * longestStep) - 1e-9));
  const double step = 1 / static_cast<double>(traceRowsPerMillisecond * stepsPerRow);
  const CellProgram program = compileCell(model, scheme, Surroundings::Alone);
  SingleCell cell(program, constants, model.initialState(), step);
  const bool needsPacing = model.protocol.empty() && !program.uses(Op::Time) && !firesByItself(cell, step);
  if (needsPacing && notices != nullptr) notices->emplace_back(noticeOfAddedPacing);
  Series trace(2);
  for (long long row = 0;; ++row) {
    const double time = static_cast<double>(row) / traceRowsPerMillisecond;
    if (!(std::abs(cell.millivolts()) < 1000)) {
      throw RunError(fmt::format("{}: the cell blew up at {} ms. Try a shorter solver.dt than {:.3g} ms.",
                                 model.origin, time, step));
    }
    if (interrupted()) throw RunError("Interrupted.");
    trace.addRow({time, cell.millivolts()});
    if (time >= until) return trace;
    for (long long i = 0; i < stepsPerRow; ++i) {
      // Asking in the middle of the step keeps rounding from lengthening a stimulus.
      const double middle = time + (static_cast<double>(i) + 0.5) * step;
      cell.advance(middle, model.paceAt(middle));
      if (needsPacing && std::fmod(middle + 990, 1000) < stimulusLength)
        cell.setMillivolts(stimulated(cell.millivolts(), step));
    }
  }
}

}  // namespace rotorlab
