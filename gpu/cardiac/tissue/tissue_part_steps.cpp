// How a TissuePart steps its cells.
#include <algorithm>

#include "gpu/cardiac/tissue/tissue_part.h"

namespace rotorlab {
static std::size_t tunedItems(const char* n, std::size_t u) {
  return std::getenv(n) ? std::atoi(std::getenv(n)) : u;
}

const CellConstants& TissuePart::constantsFor(Label region, Population& cells, int length) {
  CellConstants& constants = cells.constants[length];
  constants.update(queue_, cells.source, settings_.constants.at(region), settings_.step * length);
  return constants;
}

void TissuePart::stepFixed(const StepPass& pass, double time, bool looksAhead) {
  for (auto& entry : populations_) {
    Population& cells = entry.second;
    const CellConstants& constants = constantsFor(entry.first, cells, 1);
    coupling_.passTo([&](const auto&... coupling) {
      launch(cells.kernels.step, static_cast<std::size_t>(cells.cellCount), readBy(pass).memory(),
             writtenBy(pass).memory(), cells.others.memory(), activation_.memory(), codes_.memory(),
             cells.blocks.memory(), coupling..., constants.table(), constants.uniforms(),
             settingsBuffer_.memory(), halo_, cells.cellCount, static_cast<int>(entry.first),
             static_cast<float>(time), reactions_.memory(), looksAhead ? 1 : 0);
    });
  }
}

void TissuePart::stepTwice(double time, double nextTime) {
  stepFixed({}, time, true);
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

void TissuePart::makeRoomForPaces(Population& population) {
  const auto cells = static_cast<std::size_t>(population.cellCount);
  population.slowRates = RealBuffer(queue_, setup_->doublePrecision, cells);
  population.left = Buffer<cl_uchar>(queue_, cells * (shape_ == KernelShape::Gpu ? sizeof(cl_int) : 1));
  population.leftCounts = Buffer<cl_int>(queue_, 2);
}

void TissuePart::stepAdaptive(const StepPass& pass, double time) {
  const PassRule rule = ruleOf(pass, settings_);
  const Reals ruleArgument(
      setup_->doublePrecision,
      {rule.step, rule.cellStep, rule.diffusion, rule.mostByCurrents, rule.mostByDiffusion, rule.wakesFrom,
       rule.mostShare, PassRule::negligibleChange, settings_.activationLevel});
  if (pass.pace == Pace::Long) countInUse_ = 1 - countInUse_;
  for (auto& entry : populations_) {
    Population& cells = entry.second;
    // The length of a GPU's list is not known here, so enough work-items to fill the device share it out.
    auto items = static_cast<std::size_t>(cells.cellCount);
    if (shape_ == KernelShape::Gpu && pass.pace == Pace::Short && pass.follows)
      items = std::min<std::size_t>(items, device_->info().multiprocessors() * tunedItems("SI", 512));
    const CellConstants& constants = constantsFor(entry.first, cells, pass.cellLength);
    const std::array passArgument{static_cast<int>(pass.pace),
                                  pass.follows ? 1 : 0,
                                  pass.first == 0 ? 1 : 0,
                                  countInUse_,
                                  static_cast<int>(entry.first),
                                  halo_,
                                  cells.cellCount};
    coupling_.passTo([&](const auto&... coupling) {
      launch(cells.kernels.step, items, readBy(pass).memory(), writtenBy(pass).memory(),
             cells.others.memory(), activation_.memory(), codes_.memory(), cells.blocks.memory(), coupling...,
             constants.table(), constants.uniforms(), stirred_.memory(), cells.slowRates.memory(),
             cells.left.memory(), cells.leftCounts.memory(), updates_.memory(), ruleArgument, passArgument,
             static_cast<float>(time));
    });
  }
}

const NodeLists::OnDevice& TissuePart::listOf(const NodeList& nodes) {
  return stimulusNodes_.of(queue_, nodes, [this](std::int32_t node) {
    return own_.contains(node) ? static_cast<cl_int>(node - own_.begin) : -1;
  });
}

void TissuePart::stir(std::span<const NodeList> lists, bool stirs) {
  for (const NodeList& nodes : lists) {
    const NodeLists::OnDevice& list = listOf(nodes);
    launch(markStirred_, static_cast<std::size_t>(list.count), stirred_.memory(), list.nodes.memory(),
           list.count, stirs ? 1 : 0);
  }
}

void TissuePart::takePass(const StepPass& pass, double time, std::span<const Injection> injections) {
  setup_->isAdaptive ? stepAdaptive(pass, time) : stepFixed(pass, time, false);
  if (pass.pace != Pace::Short) return;
  for (const Injection& injection : injections) {
    const NodeLists::OnDevice& list = listOf(injection.nodes);
    launch(stimulate_, static_cast<std::size_t>(list.count), readBy(pass).memory(), writtenBy(pass).memory(),
           activation_.memory(), list.nodes.memory(), settingsBuffer_.memory(),
           Reals(setup_->doublePrecision, {injection.amount}),
           Reals(setup_->doublePrecision, {injection.ceiling}), halo_, list.count, static_cast<float>(time));
  }
}

void TissuePart::readPotentials(const StepPass& pass, NodeRange range, std::vector<std::byte>& bytes) {
  bytes.resize(range.size() * valueBytes());
  const auto first = static_cast<std::size_t>(range.begin - held().begin);
  check(queue_.enqueueReadBuffer(writtenBy(pass).memory(), CL_FALSE, first * valueBytes(), bytes.size(),
                                 bytes.data()),
        "Reading a boundary");
}

void TissuePart::writePotentials(const StepPass& pass, NodeRange range, const std::vector<std::byte>& bytes) {
  const auto first = static_cast<std::size_t>(range.begin - held().begin);
  check(queue_.enqueueWriteBuffer(writtenBy(pass).memory(), CL_FALSE, first * valueBytes(), bytes.size(),
                                  bytes.data()),
        "Writing a boundary");
}

}  // namespace rotorlab
