#include "gpu/cardiac/tissue/device_tissue_solver.h"

#include <fmt/core.h>

#include <cmath>
#include <deque>
#include <numeric>
#include <utility>

#include "core/cardiac/tissue/tissue_problem.h"
#include "gpu/cardiac/measure/device_recorder.h"
#include "gpu/cardiac/measure/wave_front.h"
#include "gpu/cardiac/sheet/tiled_sheet.h"
#include "gpu/cardiac/tissue/borders.h"
#include "gpu/cardiac/tissue/team_solver.h"

namespace rotorlab {
namespace {

/// A guess from what the driver reports, and not a timing, so that a replay splits in the same way.
std::vector<double> sharesOf(const std::vector<DeviceInfo>& devices, double firstShare) {
  std::vector<double> shares;
  for (const DeviceInfo& device : devices) {
    const double cardUnit = device.hasOwnMemory ? 8 : 0.25;
    shares.push_back(device.computeUnits * (device.isGpu ? cardUnit : 1));
  }
  const std::ptrdiff_t given = firstShare > 0 && devices.size() > 1 ? 1 : 0;
  const double scale =
      (1 - static_cast<double>(given) * firstShare) / std::reduce(shares.begin() + given, shares.end());
  for (double& share : shares) share *= scale;
  if (given == 1) shares[0] = firstShare;
  return shares;
}

/// The nodes of the device and of each of its partners.
std::vector<NodeRange> rangesFor(const TissueSetup& setup, const std::shared_ptr<Device>& device) {
  if (const auto& team = device->team()) return {nodesOfRank(*setup.domain, team->own(), team->count())};
  const std::vector<double> shares = sharesOf(membersOf(device), setup.firstDeviceShare);
  const auto nodes = static_cast<std::int64_t>(setup.domain->nodeCount());
  std::vector<NodeRange> ranges;
  for (std::size_t i = 0; i < shares.size(); ++i) {
    const std::int64_t begin = i == 0 ? 0 : ranges.back().end;
    const std::int64_t size =
        std::llround(shares[i] * static_cast<double>(nodes) / NodeRange::alignment) * NodeRange::alignment;
    ranges.push_back({begin, i + 1 == shares.size() ? nodes : std::min(nodes, begin + size)});
  }
  return ranges;
}

void requireMemory(const TissueSetup& setup, const DeviceInfo& device, std::size_t nodes) {
  constexpr double gibibyte = 1 << 30;
  constexpr std::size_t forDisplay = 24;
  const std::size_t value = setup.doublePrecision ? sizeof(double) : sizeof(float);
  const std::size_t forPaces = setup.isAdaptive ? value + sizeof(cl_int) + 1 : 0;
  const std::size_t dimensions = setup.domain->dimensions();
  const std::size_t rowLength = setup.sparseRowLength();
  const auto total =
      static_cast<double>(nodes * ((setup.mostStates() + 2) * value + rowLength * (value + sizeof(cl_int)) +
                                   8 + forPaces + forDisplay));
  const auto largest = static_cast<double>(nodes * std::max(setup.mostStates() - 1, rowLength) * value);
  const double excess = std::max(total / static_cast<double>(device.memoryBytes),
                                 largest / static_cast<double>(device.largestBufferBytes));
  if (excess <= 1) return;
  throw InputError(
      fmt::format("{} nodes need {:.2f} GiB, {:.2f} of it in one buffer, and {} has {:.2f} GiB, at most "
                  "{:.2f} in one buffer. "
                  "Raise tissue.dx to {:.3g} mm{}, or split the run over more devices.",
                  nodes, total / gibibyte, largest / gibibyte, device.name,
                  static_cast<double>(device.memoryBytes) / gibibyte,
                  static_cast<double>(device.largestBufferBytes) / gibibyte,
                  setup.domain->grid.spacing * std::pow(excess, 1.0 / static_cast<double>(dimensions)) * 1.05,
                  setup.doublePrecision ? ", use single precision" : ""));
}

bool suitsTiles(const TissueSetup& setup, const Device& device, const Coupling& coupling) {
  return device.isAlone() && isPlainSheet(setup, coupling);
}

/// Steps any tissue, with a stencil or a sparse matrix. Each device has one part of the nodes.
class GeneralTissueSolver final : public TissueSolver {
 public:
  GeneralTissueSolver(std::shared_ptr<const TissueSetup> setup, std::shared_ptr<Device> device,
                      std::optional<KernelShape> shape)
      : setup_(std::move(setup)), device_(std::move(device)) {
    const std::vector<DeviceInfo> members = membersOf(device_);
    const std::vector<NodeRange> ranges = rangesFor(*setup_, device_);
    for (std::size_t i = 0; i < members.size(); ++i) {
      requirePrecision(members[i], setup_->doublePrecision);
      requireMemory(*setup_, members[i], ranges[i].size());
    }
    for (std::size_t i = 0; i < members.size(); ++i) {
      if (ranges[i].size() > 0)
        parts_.emplace_back(setup_, i == 0 ? device_ : device_->partners()[i - 1],
                            shape.value_or(widestShapeFor(members[i], setup_->doublePrecision)), ranges[i]);
    }
  }

  void configure(const TissueSettings& settings) override {
    settings_ = settings;
    for (TissuePart& part : parts_) part.configure(settings);
  }

  Fit fitFor(const Coupling& coupling) const override {
    if (suitsTiles(*setup_, *device_, coupling)) return Fit::NeedsAnotherSolver;
    // With several parts, the halos may change.
    if (!isWhole() || !coupling_) return Fit::LosesArrays;
    // A region that grows holds its states twice for a moment.
    const Statistics sizes = statistics();
    const bool keeps = sizes.solverBytes + sizes.stateBytes < device_->info().memoryBytes / 4 * 3 ||
                       coupling.regions()->hasSameCells(*coupling_->regions());
    return keeps ? Fit::KeepsArrays : Fit::LosesArrays;
  }

  void couple(const Coupling& coupling) override {
    const bool keepsArrays = fitFor(coupling) == Fit::KeepsArrays;
    if (stencil_ && coupling_) {
      stencil_ = coupling.stencilAfter(*coupling_, std::move(*stencil_));
    } else if (!setup_->alwaysSparse) {
      stencil_ = coupling.stencil();
    }
    for (TissuePart& part : parts_) part.couple(coupling, stencil_, keepsArrays ? coupling_ : std::nullopt);
    coupling_ = coupling;
    borders_ = Borders(parts_, device_->team().get());
  }

  void write(std::size_t array, std::span<const double> values) override {
    for (TissuePart& part : parts_) part.write(array, values);
  }

  std::vector<double> read(std::size_t array) override {
    std::vector<double> values(setup_->domain->nodeCount());
    for (TissuePart& part : parts_) part.read(array, values);
    return values;
  }

  NodeValues readNodes(const std::vector<std::size_t>& nodes, std::size_t arrayCount) override {
    NodeValues values(arrayCount, std::vector<double>(nodes.size()));
    exchangeNodes(nodes, values, false);
    return values;
  }

  void writeNodes(const std::vector<std::size_t>& nodes, const NodeValues& values) override {
    NodeValues copy = values;
    exchangeNodes(nodes, copy, true);
  }

  void setSampledNodes(const std::vector<std::int32_t>& nodes) override {
    sampleCount_ = nodes.size();
    for (TissuePart& part : parts_) part.setSampledNodes(nodes);
  }

  std::shared_ptr<const HeldArray> hold(std::size_t array) override {
    return isWhole() ? parts_[0].hold(array) : nullptr;
  }

  void takeBack(std::size_t array, const HeldArray& held) override {
    if (!isWhole() || !parts_[0].takeBack(array, held)) write(array, held.values());
  }

  void step(double time, int steps, std::span<const Injection> injections) override {
    const auto timeAt = [&](int step) { return time + step * settings_.step; };
    const int paired = isWhole() && parts_[0].canPairSteps() && injections.empty() ? steps / 2 * 2 : 0;
    for (int step = 0; step < paired; step += 2) parts_[0].stepTwice(timeAt(step), timeAt(step + 1));

    const TissuePart::Stretch stretch{timeAt(paired), steps - paired, injections,
                                      setup_->isAdaptive ? stirredNodes_.of(injections) : std::nullopt};
    for (TissuePart& part : parts_) part.beginSteps(stretch);
    for (int step = 0; step < stretch.steps; ++step) {
      for (TissuePart& part : parts_) part.takeStep(step);
      borders_.exchange(step);
    }
    for (TissuePart& part : parts_) part.endSteps();
  }

  void observe() override {
    observations_.push_back({std::vector<double>(sampleCount_), std::vector<double>(sampleCount_)});
    for (TissuePart& part : parts_) part.observe(observations_.back());
  }

  std::vector<Observation> takeObservations() override { return std::exchange(observations_, {}); }

  std::shared_ptr<const Field> field(std::size_t array) override {
    if (parts_.size() == 1) return parts_[0].field(array);
    std::vector<float> values;
    for (TissuePart& part : parts_) {
      const std::shared_ptr<const Field> own = part.field(array);
      values.insert(values.end(), own->values().begin(), own->values().end());
    }
    return std::make_shared<HostField>(std::move(values));
  }

  Interior interior() override {
    if (!front_) front_ = std::make_unique<WaveFront>(setup_->domain, device_);
    return front_->find(*field(tissue_array::potential), *field(tissue_array::lag), settings_.frontLevel);
  }

  Statistics statistics() const override {
    Statistics result;
    for (const TissuePart& part : parts_) part.addTo(result);
    if (parts_.size() > 1) result.method += fmt::format(", on {} devices", parts_.size());
    if (isWhole())
      result.heldBytes = setup_->domain->nodeCount() * (setup_->mostStates() + 2) * parts_[0].valueBytes();
    if (device_->team()) {
      result.results = {{"border_bytes", static_cast<double>(borders_.bytesSent())},
                        {"exchange_s", borders_.secondsOnRanks()}};
    }
    return result;
  }

 private:
  bool isWhole() const { return parts_.size() == 1 && !device_->team(); }

  /// Only a single part keeps its arrays, and so only that is asked for single nodes.
  void exchangeNodes(const std::vector<std::size_t>& nodes, NodeValues& values, bool inwards) {
    if (coupling_) parts_.at(0).exchangeNodes(nodes, *coupling_->regions(), values, inwards);
  }

  std::shared_ptr<const TissueSetup> setup_;
  std::shared_ptr<Device> device_;
  TissueSettings settings_;
  std::optional<Coupling> coupling_;
  std::optional<StencilTable> stencil_;
  std::size_t sampleCount_ = 0;
  std::vector<Observation> observations_;
  StirredNodes stirredNodes_{setup_};
  Borders borders_;  ///< Before the parts, which finish their transfers as they go.
  std::deque<TissuePart> parts_;
  std::unique_ptr<WaveFront> front_;
};

}  // namespace

SolverFactory deviceTissueSolver(std::shared_ptr<const TissueSetup> setup, std::shared_ptr<Device> device,
                                 std::optional<KernelShape> shape) {
  return [setup = std::move(setup), device = std::move(device),
          shape](const Coupling& coupling) -> std::unique_ptr<TissueSolver> {
    if (suitsTiles(*setup, *device, coupling))
      return makeTiledSheet(setup, device,
                            shape.value_or(widestShapeFor(device->info(), setup->doublePrecision)));
    return std::make_unique<GeneralTissueSolver>(setup, device, shape);
  };
}

std::unique_ptr<Simulation> startTissueOnDevice(const TissueProblem& problem, const Parameters& parameters,
                                                const std::shared_ptr<Device>& device) {
  SolverFactory makeSolver = deviceTissueSolver(problem.setup(), device);
  if (device->team()) makeSolver = leadingTheTeam(problem.setup(), device, std::move(makeSolver));
  return problem.start(parameters, std::move(makeSolver), recorderFor(device));
}

}  // namespace rotorlab
