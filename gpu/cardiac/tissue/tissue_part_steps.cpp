// How a TissuePart steps its cells.
#include <algorithm>

#include "gpu/cardiac/tissue/tissue_part.h"

namespace rotorlab {

const CellConstants& TissuePart::constantsFor(Label region, Population& cells, int length) {
  CellConstants& constants = cells.constants[length];
  constants.update(queue_, cells.source, settings_.constants.at(region), settings_.step * length);
  return constants;
}

void TissuePart::stepFixed(int step, float time, bool looksAhead) {
  for (auto& entry : populations_) {
    Population& cells = entry.second;
    const CellConstants& constants = constantsFor(entry.first, cells, 1);
    coupling_.passTo([&](const auto&... coupling) {
      launch(cells.kernels.step, static_cast<std::size_t>(cells.cellCount), potentialsAt(step).memory(),
             potentialsAt(step + 1).memory(), cells.others.memory(), activation_.memory(), codes_.memory(),
             cells.blocks.memory(), coupling..., constants.table(), constants.uniforms(),
             settingsBuffer_.memory(), halo_, cells.cellCount, static_cast<int>(entry.first), time,
             reactions_.memory(), looksAhead ? 1 : 0);
    });
  }
}

void TissuePart::stepTwice(double time, double nextTime) {
  stepFixed(0, static_cast<float>(time), true);
  for (auto& entry : populations_) {
    Population& cells = entry.second;
    coupling_.passTo([&](const auto&... coupling) {
      if (!cells.kernels.finish) return;
      launch(*cells.kernels.finish, static_cast<std::size_t>(cells.cellCount), nextV_.memory(), v_.memory(),
             reactions_.memory(), activation_.memory(), codes_.memory(), cells.blocks.memory(), coupling...,
             settingsBuffer_.memory(), halo_, cells.cellCount, static_cast<int>(entry.first),
             static_cast<float>(nextTime));
    });
  }
}

const NodeLists::OnDevice& TissuePart::listOf(const NodeList& nodes) {
  return stimulusNodes_.of(queue_, nodes, [this](std::int32_t node) {
    return own_.contains(node) ? static_cast<cl_int>(node - own_.begin) : -1;
  });
}

void TissuePart::beginSteps(const Stretch& stretch) {
  stretch_ = stretch;
  if (setup_->isAdaptive) beginAdaptive();
}

void TissuePart::takeStep(int step) {
  setup_->isAdaptive ? stepAdaptive(step) : stepFixed(step, timeAt(step), false);
  for (const Injection& injection : stretch_.injections) {
    const NodeLists::OnDevice& list = listOf(injection.nodes);
    launch(stimulate_, static_cast<std::size_t>(list.count), potentialsAt(step).memory(),
           potentialsAt(step + 1).memory(), activation_.memory(), list.nodes.memory(),
           settingsBuffer_.memory(), Reals(setup_->doublePrecision, {injection.amount}),
           Reals(setup_->doublePrecision, {injection.ceiling}), halo_, list.count, timeAt(step));
  }
}

void TissuePart::endSteps() {
  if (setup_->isAdaptive) endAdaptive();
  if (stretch_.steps % 2 == 1) std::swap(v_, nextV_);
  stretch_ = {};
}

void TissuePart::readPotentials(int step, NodeRange range, std::vector<std::byte>& bytes) {
  bytes.resize(range.size() * valueBytes());
  const auto first = static_cast<std::size_t>(range.begin - held().begin);
  check(queue_.enqueueReadBuffer(potentialsAt(step + 1).memory(), CL_FALSE, first * valueBytes(),
                                 bytes.size(), bytes.data()),
        "Reading a boundary");
}

void TissuePart::writePotentials(int step, NodeRange range, const std::vector<std::byte>& bytes) {
  const auto first = static_cast<std::size_t>(range.begin - held().begin);
  check(queue_.enqueueWriteBuffer(potentialsAt(step + 1).memory(), CL_FALSE, first * valueBytes(),
                                  bytes.size(), bytes.data()),
        "Writing a boundary");
}

}  // namespace rotorlab
