#include "gpu/cardiac/tissue/tissue_part.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/cardiac/measure/mesh_rotors.h"
#include "core/cardiac/measure/rotors.h"
#include "gpu/cardiac/common/tallies.h"
#include "gpu/runtime/device_array.h"

namespace rotorlab {
namespace {

/// With fewer, reading the states is too small a part of a step for a second kernel to pay.
constexpr std::size_t fewestStatesToPair = 8;

std::size_t paddedToAlignment(std::size_t count) {
  constexpr auto multiple = static_cast<std::size_t>(NodeRange::alignment);
  return (count + multiple - 1) / multiple * multiple;
}

/// The values of a range of nodes, with zeros where the tissue has none.
template <typename T>
std::vector<T> excerpt(std::span<const T> values, NodeRange range) {
  std::vector<T> result(range.size());
  const NodeRange present = range.within({0, std::ssize(values)});
  std::copy_n(values.begin() + present.begin, present.size(), result.begin() + (present.begin - range.begin));
  return result;
}

/// Three work-groups fit on one of NVIDIA's multiprocessors only if a work-item has at most 168 registers. A
/// model that needs just a few more in double precision is quicker if it spills those, and says so in its
/// file.
const char* registerLimit(const TissueSetup& setup, const DeviceInfo& device, KernelShape shape) {
  const bool asksForIt =
      setup.doublePrecision && setup.mainCells().model().annotations.text("spill_registers") == "yes";
  return asksForIt && shape == KernelShape::Gpu && device.platform.starts_with("NVIDIA")
             ? " -cl-nv-maxrregcount=168"
             : "";
}

}  // namespace

TissuePart::TissuePart(std::shared_ptr<const TissueSetup> setup, std::shared_ptr<Device> device,
                       KernelShape shape, NodeRange own)
    : setup_(std::move(setup)),
      device_(std::move(device)),
      shape_(shape),
      own_(own),
      padded_(paddedToAlignment(own.size())),
      pairsSteps_(shape == KernelShape::Gpu && !setup_->isAdaptive &&
                  setup_->mostStates() >= fewestStatesToPair),
      queue_(device_->makeQueue()),
      nodeProgram_(device_->program(
          kernelFiles({"runtime/arithmetic", "cardiac/measure/winding", "cardiac/measure/mesh_rotors",
                       "cardiac/common/tallies", "cardiac/tissue/tissue_common",
                       "cardiac/tissue/tissue_nodes"}),
          fmt::format("{} -DRUN={} -DTALLY_COUNT={}", arithmeticOptions(setup_->doublePrecision, shape),
                      nodesAWorkItem(), Tallies::count))),
      tallies_(queue_, Tallies::count),
      tips_(queue_, static_cast<std::size_t>(Tallies::tipRoomFor(setup_->domain->grid))) {
  loadTipSquares();
  if (setup_->isAdaptive) stirred_ = Buffer<cl_uchar>(queue_, padded_);
}

TissuePart::~TissuePart() {
  queue_.finish();
}

void TissuePart::configure(const TissueSettings& settings) {
  settings_ = settings;
  settingsBuffer_ =
      reals(std::array{settings.step, settings.diffusion, settings.activationLevel, settings.frontLevel,
                       settings.lagWeight, TissueSolver::blowUpMillivolts});
}

void TissuePart::couple(const Coupling& coupling, const std::optional<StencilTable>& stencil,
                        const std::optional<Coupling>& before) {
  finish();
  const bool wasSparse = coupling_.isSparse();
  // The old buffers go first, so that the device never holds two states.
  if (!before) {
    v_ = nextV_ = reactions_ = lag_ = {};
    for (auto& entry : populations_) {
      entry.second.others = {};
      entry.second.blockNumbers.clear();
    }
  }
  if (before && wasSparse && !stencil && before->rules() == coupling.rules() &&
      before->neighbours() == coupling.neighbours()) {
    coupling_.update(coupling, *before);
  } else {
    const int reach = coupling_.load(coupling, stencil, static_cast<std::size_t>(own_.begin), padded_);
    halo_ = static_cast<int>(paddedToAlignment(static_cast<std::size_t>(std::max(reach, tipReach_))));
  }
  if (wasSparse != coupling_.isSparse()) {
    for (auto& entry : populations_) entry.second.kernels = kernelsOf(entry.second.source);
  }
  codes_ = Buffer<cl_ushort>::of(queue_, excerpt<NodeCode>(coupling.regions()->codes(), buffered(halo_)));
  if (!before || !before->regions()->hasSameCells(*coupling.regions())) {
    for (const auto& entry : setup_->regions) loadPopulation(entry.first, *coupling.regions());
  }
  if (before) return;

  for (RealBuffer* buffer : {&v_, &nextV_, &lag_})
    *buffer = RealBuffer(queue_, setup_->doublePrecision, buffered(halo_).size());
  reactions_ = RealBuffer(queue_, setup_->doublePrecision, pairsSteps_ ? padded_ : 0);
  activation_ = Buffer<float>(queue_, padded_);
}

void TissuePart::loadTipSquares() {
  std::vector<cl_int4> squares;
  std::vector<cl_short2> places;
  const auto add = [&](std::span<const std::int32_t> nodes) -> cl_int4& {
    cl_int4& square = squares.emplace_back();
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      square.s[i] = static_cast<cl_int>(nodes[i] - own_.begin);
      tipReach_ = std::max({tipReach_, -square.s[i], square.s[i] + 1 - static_cast<int>(padded_)});
    }
    return square;
  };
  const Domain& domain = *setup_->domain;
  forEachTipSquare(domain, [&](NodeIndex corner, const std::array<std::int32_t, 4>& nodes) {
    if (!own_.contains(nodes[0])) return;
    add(nodes);
    places.push_back({{static_cast<cl_short>(corner.x), static_cast<cl_short>(corner.y)}});
  });
  for (std::size_t index = 0; domain.mesh && hasTips(domain) && index < domain.mesh->elements.size();
       ++index) {
    const Element& element = domain.mesh->elements[index];
    if (element.size() == 3 && own_.contains(element.nodes[0]))
      add(element.corners()).s[3] = static_cast<cl_int>(index);
  }
  if (domain.mesh) tipOwners_ = Buffer<cl_int>(queue_, tips_.size());
  tipSquareCount_ = squares.size();
  tipSquares_ = Buffer<cl_int4>::of(queue_, squares);
  tipPlaces_ = Buffer<cl_short2>::of(queue_, places);
}

TissuePart::CellKernels TissuePart::kernelsOf(const CellSource& source) const {
  const cl::Program program = device_->program(
      source.source() + kernelFiles({"cardiac/common/tallies", "cardiac/tissue/tissue_common",
                                     "cardiac/tissue/tissue_diffusion", "cardiac/tissue/tissue_cells",
                                     setup_->isAdaptive ? "cardiac/tissue/tissue_adaptive"
                                                        : "cardiac/tissue/tissue_fixed"}),
      fmt::format(
          "{} -DRUN={} -DTALLY_COUNT={} -DUPDATE_COUNTERS={} -DSPARSE={:d} -DMESH={:d} -DDIMENSIONS={}{}",
          source.options(), nodesAWorkItem(), Tallies::count, updateCounters, coupling_.isSparse(),
          setup_->domain->mesh != nullptr, setup_->domain->dimensions(),
          registerLimit(*setup_, device_->info(), shape_)));
  const char* step = setup_->isAdaptive ? "stepPass" : "stepCells";
  return {.step = {program, step},
          .finish = pairsSteps_ ? std::optional<Kernel>({program, "finishStep"}) : std::nullopt,
          .diffuseSlow = setup_->isAdaptive ? std::optional<Kernel>({program, "diffuseSlow"}) : std::nullopt,
          .show = {program, "showState"},
          .exchange = {program, "exchangeState"}};
}

void TissuePart::loadPopulation(Label region, const RegionMap& regions) {
  const auto block = static_cast<std::size_t>(blockOf(shape_));
  std::vector<cl_int> blocks;
  std::size_t ownCells = 0;
  const std::size_t searched = regions.cellCounts().contains(region) ? own_.size() : 0;
  for (std::size_t local = 0; local < searched; ++local) {
    if (regions.cellAt(static_cast<std::size_t>(own_.begin) + local) != region) continue;
    ++ownCells;
    if (const auto number = static_cast<cl_int>(local / block); blocks.empty() || blocks.back() != number)
      blocks.push_back(number);
  }
  if (blocks.empty()) {
    populations_.erase(region);
    return;
  }
  if (!populations_.contains(region)) {
    const CellProgram& cells = setup_->regions.at(region).program;
    const CellSource source(cells, setup_->doublePrecision, shape_);
    populations_.emplace(
        region, Population{.source = source, .kernels = kernelsOf(source), .stateCount = cells.next.size()});
  }
  populations_.at(region).ownCells = ownCells;
  makeRoomFor(blocks, populations_.at(region));
}

void TissuePart::exchangeState(const cl::Buffer& plain, std::size_t array, bool inwards) {
  const std::size_t state = tissue_array::cellStateIn(array);
  for (auto& [region, cells] : populations_) {
    if (state >= cells.stateCount) continue;
    launch(cells.kernels.exchange, static_cast<std::size_t>(cells.cellCount), plain, cells.others.memory(),
           codes_.memory(), cells.blocks.memory(), halo_, cells.cellCount, static_cast<int>(region),
           static_cast<int>(state), inwards ? 1 : 0);
  }
}

void TissuePart::write(std::size_t array, std::span<const double> values) {
  const std::vector<double> own = excerpt(values, buffered(array < tissue_array::activation ? halo_ : 0));
  if (array == tissue_array::lag) {
    lag_.write(queue_, own);
  } else if (array == tissue_array::potential) {
    v_.write(queue_, own);
    nextV_.write(queue_, own);
  } else if (array == tissue_array::activation) {
    activation_.write(queue_, std::vector<float>(own.begin(), own.end()));
  } else {
    exchangeState(reals(own).memory(), array, true);
  }
}

void TissuePart::read(std::size_t array, std::span<double> values) {
  const auto own = values.begin() + own_.begin;
  if (array < tissue_array::activation) {
    std::ranges::copy(
        (array == tissue_array::lag ? lag_ : v_).read(queue_, own_.size(), static_cast<std::size_t>(halo_)),
        own);
  } else if (array == tissue_array::activation) {
    std::ranges::copy(activation_.read(queue_, own_.size()), own);
  } else {
    const RealBuffer plain(queue_, setup_->doublePrecision, padded_);
    exchangeState(plain.memory(), array, false);
    std::ranges::copy(plain.read(queue_, own_.size()), own);
  }
}

void TissuePart::copyPotentials(const RealBuffer& plain, const cl::Buffer& held, bool inwards) {
  const std::size_t margin = static_cast<std::size_t>(halo_) * plain.valueBytes();
  const std::size_t bytes = own_.size() * plain.valueBytes();
  check(inwards ? queue_.enqueueCopyBuffer(held, plain.memory(), 0, margin, bytes)
                : queue_.enqueueCopyBuffer(plain.memory(), held, margin, 0, bytes),
        "Copying a state");
}

std::shared_ptr<const HeldArray> TissuePart::hold(std::size_t array) {
  auto held = std::make_shared<DeviceArray>(
      device_, queue_, setup_->doublePrecision && array != tissue_array::activation, own_.size());
  if (array == tissue_array::activation) {
    check(queue_.enqueueCopyBuffer(activation_.memory(), held->memory(), 0, 0, held->bytes()),
          "Copying a state");
  } else if (array < tissue_array::activation) {
    copyPotentials(array == tissue_array::lag ? lag_ : v_, held->memory(), false);
  } else {
    exchangeState(held->memory(), array, false);
  }
  held->noteFilledBy(queue_);
  return held;
}

bool TissuePart::takeBack(std::size_t array, const HeldArray& held) {
  const DeviceArray* own =
      DeviceArray::on(*device_, setup_->doublePrecision && array != tissue_array::activation, held);
  if (own == nullptr) return false;
  if (array == tissue_array::activation) {
    check(queue_.enqueueCopyBuffer(own->memory(), activation_.memory(), 0, 0, own->bytes()),
          "Copying a state");
  } else if (array == tissue_array::lag) {
    copyPotentials(lag_, own->memory(), true);
  } else if (array == tissue_array::potential) {
    for (const RealBuffer* plain : {&v_, &nextV_}) copyPotentials(*plain, own->memory(), true);
  } else {
    exchangeState(own->memory(), array, true);
  }
  return true;
}

void TissuePart::setSampledNodes(const std::vector<std::int32_t>& nodes) {
  std::vector<cl_int> local;
  sampleSlots_.clear();
  for (std::size_t slot = 0; slot < nodes.size(); ++slot) {
    if (!own_.contains(nodes[slot])) continue;
    sampleSlots_.push_back(slot);
    local.push_back(static_cast<cl_int>(nodes[slot] - own_.begin));
  }
  sampledNodes_ = Buffer<cl_int>::of(queue_, local);
  samples_ = RealBuffer(queue_, setup_->doublePrecision, 2 * local.size());
}

void TissuePart::readTips(std::size_t count, std::vector<Tip>& tips) {
  const std::vector<cl_float4> found = tips_.read(queue_, count);
  if (!setup_->domain->mesh) {
    std::ranges::transform(found, std::back_inserter(tips), Tallies::tipOf);
    return;
  }
  const std::vector<cl_int> owners = tipOwners_.read(queue_, count);
  for (std::size_t i = 0; i < count; ++i) {
    tips.push_back(
        tipOnMesh(*setup_->domain->mesh, static_cast<std::size_t>(std::abs(owners[i]) - 1),
                  {owners[i] > 0 ? 1 : -1, {found[i].s[0], found[i].s[1]}, {found[i].s[2], found[i].s[3]}}));
  }
}

void TissuePart::observe(Observation& seen) {
  tallies_.clear(queue_);
  launch(findTips_, tipSquareCount_, v_.memory(), lag_.memory(), codes_.memory(), tipSquares_.memory(),
         setup_->domain->mesh ? tipOwners_.memory() : tipPlaces_.memory(), tallies_.memory(), tips_.memory(),
         settingsBuffer_.memory(), halo_, static_cast<int>(tipSquareCount_), static_cast<int>(tips_.size()));
  launch(observe_, buffered(halo_).size(), v_.memory(), lag_.memory(), codes_.memory(), tallies_.memory(),
         settingsBuffer_.memory(), halo_, static_cast<int>(padded_));
  launch(sample_, sampleSlots_.size(), samples_.memory(), v_.memory(), activation_.memory(),
         sampledNodes_.memory(), halo_, static_cast<int>(sampleSlots_.size()));

  const std::vector<cl_int> counters = tallies_.read(queue_, Tallies::count);
  const std::vector<double> samples = samples_.read(queue_, 2 * sampleSlots_.size());
  const Tallies tallies{counters};
  seen.updates += std::exchange(updates_, 0);
  if (const std::optional<int> node = tallies.blownUp(); node && !seen.blownUp)
    seen.blownUp = own_.begin + *node;
  seen.excitedNodes += tallies.excitedNodes();
  const auto tipCount = static_cast<std::size_t>(tallies.tips());
  seen.tooManyTips = seen.tooManyTips || seen.tips.size() + tipCount > tips_.size();
  if (seen.tooManyTips) {
    seen.tips.clear();
  } else {
    readTips(tipCount, seen.tips);
  }
  for (std::size_t i = 0; i < sampleSlots_.size(); ++i) {
    seen.potentials[sampleSlots_[i]] = samples[2 * i];
    seen.activations[sampleSlots_[i]] = samples[2 * i + 1];
  }
}

std::shared_ptr<const Field> TissuePart::field(std::size_t array) {
  const auto buffer = fields_.take(queue_, padded_);
  if (array <= tissue_array::activation) {
    const bool isLag = array == tissue_array::lag;
    launch(showNodes_, own_.size(), buffer->memory(), (isLag ? lag_ : v_).memory(), activation_.memory(),
           codes_.memory(), halo_, static_cast<int>(own_.size()), array == tissue_array::activation ? 1 : 0);
  } else {
    buffer->clear(queue_, NAN);
    for (auto& [region, cells] : populations_) {
      if (!setup_->haveSameModel(region, label::tissue)) continue;
      launch(cells.kernels.show, static_cast<std::size_t>(cells.cellCount), buffer->memory(),
             cells.others.memory(), codes_.memory(), cells.blocks.memory(), halo_, cells.cellCount,
             static_cast<int>(region), static_cast<int>(tissue_array::cellStateIn(array)));
    }
  }
  return finishField(device_, queue_, buffer, own_.size());
}

void TissuePart::addTo(Statistics& statistics) const {
  statistics.solverBytes += v_.bytes() + nextV_.bytes() + reactions_.bytes() + lag_.bytes() +
                            activation_.bytes() + codes_.bytes() + tips_.bytes() + tipSquares_.bytes() +
                            tipPlaces_.bytes() + coupling_.bytes() + stirred_.bytes() + tallies_.bytes() +
                            samples_.bytes();
  for (const auto& [region, cells] : populations_) {
    statistics.stateBytes += cells.ownCells * cells.stateCount * v_.valueBytes();
    statistics.solverBytes +=
        cells.others.bytes() + cells.blocks.bytes() + cells.slowRates.bytes() + cells.left.bytes();
    for (const auto& entry : cells.constants) statistics.solverBytes += entry.second.bytes();
  }
  if (statistics.method.empty() && !populations_.empty()) {
    statistics.method = fmt::format("{}, {} of {}", populations_.begin()->second.source.method(),
                                    coupling_.isSparse() ? "ELL matrix" : "stencil", coupling_.width() + 1);
    if (setup_->domain->mesh)
      statistics.method =
          populations_.begin()->second.source.method() + ", finite elements in a sliced ELL matrix";
  }
}

}  // namespace rotorlab
