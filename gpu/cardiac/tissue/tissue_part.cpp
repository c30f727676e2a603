#include "gpu/cardiac/tissue/tissue_part.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/cardiac/measure/mesh_rotors.h"
#include "core/cardiac/measure/rotors.h"
#include "gpu/cardiac/common/tallies.h"

namespace rotorlab {
namespace {

/// With fewer, reading the states is too small a part of a step for a second kernel to pay.
constexpr std::size_t fewestStatesToPair = 8;

std::size_t paddedToAlignment(std::size_t count) {
  constexpr auto multiple = static_cast<std::size_t>(TissuePart::alignment);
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
      pairsSteps_(shape == KernelShape::Gpu && setup_->mostStates() >= fewestStatesToPair),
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
}

TissuePart::~TissuePart() {
  queue_.finish();
}

void TissuePart::launch(Kernel& kernel, std::size_t items, const auto&... arguments) {
  const std::size_t group =
      shape_ == KernelShape::Gpu ? std::min<std::size_t>(128, kernel.largestGroup(device_->handle())) : 1;
  const std::size_t groups = (items + nodesAWorkItem() * group - 1) / (nodesAWorkItem() * group);
  if (groups > 0) kernel.launch(queue_, cl::NDRange(groups * group), cl::NDRange(group), arguments...);
}

void TissuePart::configure(const TissueSettings& settings) {
  settings_ = settings;
  settingsBuffer_ =
      reals(std::array{settings.step, settings.diffusion, settings.activationLevel, settings.frontLevel,
                       settings.lagWeight, TissueSolver::blowUpMillivolts});
  for (auto& [region, population] : populations_) fillTables(region, population);
}

void TissuePart::fillTables(Label region, Population& population) {
  population.constants.update(queue_, population.source, settings_.constants.at(region), settings_.step);
}

void TissuePart::couple(const Coupling& coupling, const std::optional<StencilTable>& stencil,
                        const std::optional<Coupling>& before) {
  finish();
  const bool wasSparse = std::exchange(isSparse_, !stencil);
  if (wasSparse != isSparse_) {
    for (auto& entry : populations_) entry.second.kernels = kernelsOf(entry.second.source);
  }
  // The old buffers go first, so that the device never holds two states.
  if (!before) {
    v_ = nextV_ = reactions_ = lag_ = {};
    for (auto& entry : populations_) {
      entry.second.others = {};
      entry.second.blockNumbers.clear();
    }
  }
  if (before && wasSparse && isSparse_ && before->rules() == coupling.rules() &&
      before->neighbours() == coupling.neighbours()) {
    updateMatrix(coupling, *before);
  } else {
    weights_ = {};
    columns_ = {};
    loadLinks(coupling, stencil);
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
                                     "cardiac/tissue/tissue_diffusion", "cardiac/tissue/tissue_cells"}),
      fmt::format("{} -DRUN={} -DTALLY_COUNT={} -DSPARSE={:d} -DMESH={:d} -DDIMENSIONS={}{}",
                  source.options(), nodesAWorkItem(), Tallies::count, isSparse_,
                  setup_->domain->mesh != nullptr, setup_->domain->dimensions(),
                  registerLimit(*setup_, device_->info(), shape_)));
  return {.step = {program, "stepCells"},
          .finish = pairsSteps_ ? std::optional<Kernel>({program, "finishStep"}) : std::nullopt,
          .show = {program, "showState"},
          .exchange = {program, "exchangeState"}};
}

void TissuePart::loadLinks(const Coupling& coupling, const std::optional<StencilTable>& stencil) {
  const Grid& grid = coupling.domain().grid;
  std::vector<cl_int> offsets;
  for (const NodeIndex step : coupling.neighbours())
    offsets.push_back((step.z * grid.ny + step.y) * grid.nx + step.x);
  width_ = static_cast<int>(offsets.size());
  offsets_ = Buffer<cl_int>::of(queue_, offsets);
  // A box keeps room for the widest stencil, so that a slider that slants the fibres does not move the
  // arrays.
  int reach = tipReach_;
  if (coupling.domain().isBox())
    reach = std::max(reach, static_cast<int>(grid.nodeAt(1, grid.isCable() ? 0 : 1, grid.isSolid() ? 1 : 0)));
  if (stencil) {
    stencilRows_ = Buffer<cl_ushort>::of(queue_, excerpt<cl_ushort>(stencil->rowOfNode, buffered(0)));
    weights_ = reals(stencil->weights);
  } else {
    const EllMatrix matrix = coupling.matrix(static_cast<std::size_t>(own_.begin), padded_,
                                             static_cast<std::size_t>(blockOf(shape_)));
    const auto [lowest, highest] = std::ranges::minmax(matrix.columns);
    reach = std::max({reach, -lowest, highest + 1 - static_cast<int>(padded_)});
    columns_ = Buffer<cl_int>::of(queue_, matrix.columns);
    blockStarts_ = matrix.starts;
    weights_ = reals(matrix.weights);
  }
  starts_ = Buffer<cl_int>::of(queue_, blockStarts_);
  halo_ = static_cast<int>(paddedToAlignment(static_cast<std::size_t>(reach)));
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
    fillTables(region, populations_.at(region));
  }
  populations_.at(region).ownCells = ownCells;
  makeRoomFor(blocks, populations_.at(region));
}

void TissuePart::exchangeState(const RealBuffer& plain, std::size_t array, bool inwards) {
  const std::size_t state = tissue_array::cellStateIn(array);
  for (auto& [region, cells] : populations_) {
    if (state >= cells.stateCount) continue;
    launch(cells.kernels.exchange, static_cast<std::size_t>(cells.cellCount), plain.memory(),
           cells.others.memory(), codes_.memory(), cells.blocks.memory(), halo_, cells.cellCount,
           static_cast<int>(region), static_cast<int>(state), inwards ? 1 : 0);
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
    exchangeState(reals(own), array, true);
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
    exchangeState(plain, array, false);
    std::ranges::copy(plain.read(queue_, own_.size()), own);
  }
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

void TissuePart::stepCells(double time, bool looksAhead) {
  for (auto& [region, cells] : populations_) {
    launch(cells.kernels.step, static_cast<std::size_t>(cells.cellCount), v_.memory(), nextV_.memory(),
           cells.others.memory(), activation_.memory(), codes_.memory(), cells.blocks.memory(), links(),
           weights_.memory(), cells.constants.table(), cells.constants.uniforms(), settingsBuffer_.memory(),
           starts_.memory(), offsets_.memory(), width_, halo_, cells.cellCount, static_cast<int>(region),
           static_cast<float>(time), reactions_.memory(), looksAhead ? 1 : 0);
  }
}

void TissuePart::stepTwice(double time, double nextTime) {
  stepCells(time, true);
  for (auto& [region, cells] : populations_) {
    if (!cells.kernels.finish) continue;
    launch(*cells.kernels.finish, static_cast<std::size_t>(cells.cellCount), nextV_.memory(), v_.memory(),
           reactions_.memory(), activation_.memory(), codes_.memory(), cells.blocks.memory(), links(),
           weights_.memory(), settingsBuffer_.memory(), starts_.memory(), offsets_.memory(), width_, halo_,
           cells.cellCount, static_cast<int>(region), static_cast<float>(nextTime));
  }
}

void TissuePart::step(double time, std::span<const Injection> injections) {
  stepCells(time, false);
  for (const Injection& injection : injections) {
    const NodeLists::OnDevice& list = stimulusNodes_.of(queue_, injection.nodes, [this](std::int32_t node) {
      return own_.contains(node) ? static_cast<cl_int>(node - own_.begin) : -1;
    });
    launch(stimulate_, static_cast<std::size_t>(list.count), v_.memory(), nextV_.memory(),
           activation_.memory(), list.nodes.memory(), settingsBuffer_.memory(),
           Reals(setup_->doublePrecision, {injection.amount}),
           Reals(setup_->doublePrecision, {injection.ceiling}), halo_, list.count, static_cast<float>(time));
  }
  std::swap(v_, nextV_);
}

void TissuePart::readPotentials(NodeRange range, std::vector<std::byte>& bytes) {
  bytes.resize(range.size() * v_.valueBytes());
  const auto first = static_cast<std::size_t>(range.begin - held().begin);
  check(queue_.enqueueReadBuffer(v_.memory(), CL_FALSE, first * v_.valueBytes(), bytes.size(), bytes.data()),
        "Reading a boundary");
}

void TissuePart::writePotentials(NodeRange range, const std::vector<std::byte>& bytes) {
  const auto first = static_cast<std::size_t>(range.begin - held().begin);
  check(queue_.enqueueWriteBuffer(v_.memory(), CL_FALSE, first * v_.valueBytes(), bytes.size(), bytes.data()),
        "Writing a boundary");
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
  launch(observe_, held().size(), v_.memory(), lag_.memory(), codes_.memory(), tallies_.memory(),
         settingsBuffer_.memory(), halo_, static_cast<int>(own_.size()));
  launch(sample_, sampleSlots_.size(), samples_.memory(), v_.memory(), activation_.memory(),
         sampledNodes_.memory(), halo_, static_cast<int>(sampleSlots_.size()));

  const std::vector<cl_int> counters = tallies_.read(queue_, Tallies::count);
  const Tallies tallies{counters};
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
  const std::vector<double> samples = samples_.read(queue_, 2 * sampleSlots_.size());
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
                            tipPlaces_.bytes() + columns_.bytes() + stencilRows_.bytes() + weights_.bytes() +
                            tallies_.bytes() + samples_.bytes();
  for (const auto& [region, cells] : populations_) {
    statistics.stateBytes += cells.ownCells * cells.stateCount * v_.valueBytes();
    statistics.solverBytes += cells.others.bytes() + cells.blocks.bytes() + cells.constants.bytes();
  }
  if (statistics.method.empty() && !populations_.empty()) {
    statistics.method = fmt::format("{}, {} of {}", populations_.begin()->second.source.method(),
                                    isSparse_ ? "ELL matrix" : "stencil", width_ + 1);
    if (setup_->domain->mesh)
      statistics.method =
          populations_.begin()->second.source.method() + ", finite elements in a sliced ELL matrix";
  }
}

}  // namespace rotorlab
