// How a TissuePart follows a brush stroke, at a cost that goes with the stroke and not with the tissue.
#include <algorithm>
#include <functional>
#include <span>

#include "gpu/cardiac/common/stretches.h"
#include "gpu/cardiac/tissue/tissue_part.h"

namespace rotorlab {
namespace {

/// A value on the host, and its place in a buffer.
struct Transfer {
  std::size_t place = 0;
  double* value = nullptr;
};

template <typename AnyBuffer>
void transfer(std::vector<Transfer> transfers, AnyBuffer& buffer, const cl::CommandQueue& queue,
              bool inwards) {
  constexpr std::size_t widestGap = 8192;
  std::ranges::sort(transfers, {}, &Transfer::place);
  forEachStretch(transfers, std::mem_fn(&Transfer::place), widestGap, [&](std::span<const Transfer> stretch) {
    const std::size_t first = stretch.front().place;
    auto values = buffer.read(queue, stretch.back().place + 1 - first, first);
    for (const auto& [place, value] : stretch) {
      if (inwards) values[place - first] = static_cast<decltype(values)::value_type>(*value);
      *value = values[place - first];
    }
    if (inwards) buffer.write(queue, values, first);
  });
}

}  // namespace

void TissuePart::exchangeNodes(const std::vector<std::size_t>& nodes, const RegionMap& regions,
                               TissueSolver::NodeValues& values, bool inwards) {
  const auto ofArray = [&](std::size_t array, int halo) {
    std::vector<Transfer> transfers(nodes.size());
    for (std::size_t index = 0; index < nodes.size(); ++index)
      transfers[index] = {nodes[index] + static_cast<std::size_t>(halo), &values[array][index]};
    return transfers;
  };
  transfer(ofArray(tissue_array::lag, halo_), lag_, queue_, inwards);
  transfer(ofArray(tissue_array::potential, halo_), v_, queue_, inwards);
  if (inwards) transfer(ofArray(tissue_array::potential, halo_), nextV_, queue_, inwards);
  transfer(ofArray(tissue_array::activation, 0), activation_, queue_, inwards);

  // The layout is that of placeOf() in gpu/cardiac/cell/states.cl.
  const auto block = static_cast<std::size_t>(blockOf(shape_));
  for (auto& [region, cells] : populations_) {
    std::vector<Transfer> transfers;
    for (std::size_t index = 0; index < nodes.size(); ++index) {
      if (regions.cellAt(nodes[index]) != region) continue;
      const auto position = static_cast<std::size_t>(
          std::ranges::lower_bound(cells.blockNumbers, static_cast<cl_int>(nodes[index] / block)) -
          cells.blockNumbers.begin());
      for (std::size_t state = 1; state < cells.stateCount; ++state)
        transfers.push_back({(position * (cells.stateCount - 1) + state - 1) * block + nodes[index] % block,
                             &values[tissue_array::ofCellState(state)][index]});
    }
    transfer(std::move(transfers), cells.others, queue_, inwards);
  }
}

void TissuePart::makeRoomFor(const std::vector<cl_int>& blocks, Population& population) {
  // Blocks that have lost their cells stay, since erasing the paint will need them again.
  const std::vector<cl_int>& old = population.blockNumbers;
  if (std::ranges::includes(old, blocks)) return;
  std::vector<cl_int> all;
  std::ranges::set_union(old, blocks, std::back_inserter(all));
  const auto block = static_cast<std::size_t>(blockOf(shape_));
  const std::size_t valuesInABlock = block * (population.stateCount - 1);
  RealBuffer states(queue_, setup_->doublePrecision, all.size() * valuesInABlock);
  const auto bytesOf = [&](std::ptrdiff_t count) {
    return static_cast<std::size_t>(count) * valuesInABlock * states.valueBytes();
  };
  for (auto from = old.begin(); from != old.end() && valuesInABlock > 0;) {
    const auto to = std::ranges::lower_bound(all, *from);
    const auto end = std::mismatch(from, old.end(), to).first;
    check(queue_.enqueueCopyBuffer(population.others.memory(), states.memory(), bytesOf(from - old.begin()),
                                   bytesOf(to - all.begin()), bytesOf(end - from)),
          "Moving a region's cells");
    from = end;
  }
  population.others = std::move(states);
  population.blocks = Buffer<cl_int>::of(queue_, all);
  population.cellCount = static_cast<int>(all.size() * block);
  population.blockNumbers = std::move(all);
  if (setup_->isAdaptive) makeRoomForPaces(population);
}

}  // namespace rotorlab
