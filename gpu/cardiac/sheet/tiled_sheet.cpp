#include "gpu/cardiac/sheet/tiled_sheet.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "gpu/cardiac/cell/cell_constants.h"
#include "gpu/cardiac/common/node_lists.h"
#include "gpu/cardiac/common/tallies.h"
#include "gpu/cardiac/sheet/tiling.h"
#include "gpu/runtime/device_array.h"
#include "gpu/runtime/device_field.h"

namespace rotorlab {

namespace {

constexpr std::size_t slotCount = TissueSolver::mostPendingObservations;
constexpr std::size_t sampleCount = 1 + Sample::probeCount;

std::size_t count(int number) {
  return static_cast<std::size_t>(number);
}

int roundedUp(int number, int multiple) {
  return (number + multiple - 1) / multiple * multiple;
}

cl::Program compile(Device& device, const CellSource& cell, const Tiling& tiling) {
  const char* shape =
      cell.shape() == KernelShape::Gpu ? "cardiac/sheet/sheet_gpu" : "cardiac/sheet/sheet_cpu";
  return device.program(
      cell.source() + kernelFiles({"cardiac/measure/winding", "cardiac/common/tallies",
                                   "cardiac/sheet/sheet_layout", "cardiac/sheet/sheet_step",
                                   "cardiac/sheet/sheet_observe", shape, "cardiac/sheet/sheet_access"}),
      fmt::format("{} -DSAMPLE_COUNT={} -DSLOT_COUNT={} -DTALLY_COUNT={} -DTILE_WIDTH={} -DTILE_HEIGHT={} "
                  "-DGROUP_HEIGHT={}",
                  cell.options(), sampleCount, slotCount, Tallies::count, tiling.width, tiling.height,
                  tiling.groupHeight));
}

/// The links of sheet_layout.cl.
std::vector<cl_uchar> linksOf(const RegionMap& regions) {
  const auto row = count(regions.domain().grid.nx);
  std::vector<cl_uchar> links(regions.codes().size());
  for (std::size_t node = 0; node < links.size(); ++node) {
    // No square begins in the last column, so the first column needs no test of its own.
    const auto bitIfConducts = [&](std::size_t back, int bit) {
      return node >= back && regions.elementConducts(node - back) ? bit : 0;
    };
    links[node] = static_cast<cl_uchar>(bitIfConducts(0, 1) | bitIfConducts(1, 2) |
                                        bitIfConducts(row + 1, 4) | bitIfConducts(row, 8) |
                                        ((regions.codes()[node] & node_code::blocked) != 0 ? 16 : 0));
  }
  return links;
}

/// The layout of its buffers is described in sheet_layout.cl.
template <typename Scalar>
class TiledSheet final : public TissueSolver {
 public:
  TiledSheet(std::shared_ptr<const TissueSetup> setup, std::shared_ptr<Device> device, KernelShape shape)
      : setup_(std::move(setup)),
        grid_(setup_->domain->grid),
        stateCount_(setup_->regions.at(label::tissue).program.next.size()),
        program_(setup_->regions.at(label::tissue).program, setup_->doublePrecision, shape),
        device_(std::move(device)),
        tiling_(shape == KernelShape::Gpu ? tilingFor(*setup_, device_->info()) : Tiling()),
        compiled_(compile(*device_, program_, tiling_)) {}
  TiledSheet(const TiledSheet&) = delete;
  TiledSheet& operator=(const TiledSheet&) = delete;
  ~TiledSheet() override { queue_.finish(); }

  void configure(const TissueSettings& settings) override {
    cells_.update(queue_, program_, settings.constants.at(label::tissue), settings.step);
    if (settings.needsActivations != settings_.needsActivations)
      activation_ = Buffer<float>(queue_, settings.needsActivations ? grid_.nodeCount() : 0);
    settings_ = settings;
  }

  Fit fitFor(const Coupling& coupling) const override {
    return isPlainSheet(*setup_, coupling) ? Fit::KeepsArrays : Fit::NeedsAnotherSolver;
  }

  void couple(const Coupling& coupling) override {
    const Point fibre = coupling.uniformConduction().value_or(Conduction()).fibre;
    const double across = 1 / coupling.rules().anisotropy;
    tensor_ = {across + (1 - across) * fibre.x * fibre.x, across + (1 - across) * fibre.y * fibre.y,
               (1 - across) * fibre.x * fibre.y};
    if (regions_ == coupling.regions()) return;
    regions_ = coupling.regions();
    links_.write(queue_, padded<cl_uchar, cl_uchar>(linksOf(*regions_), false));
  }

  void setSampledNodes(const std::vector<std::int32_t>& nodes) override {
    std::array<cl_int, sampleCount> numbers{};
    for (std::size_t i = 0; i < sampleCount; ++i) numbers[i] = ownNumberOf(nodes.at(i));
    sampledNodes_.write(queue_, numbers);
  }

  void write(std::size_t array, std::span<const double> values) override {
    if (!holds(array)) return;
    if (array == tissue_array::activation) {
      activation_.write(queue_, std::vector<float>(values.begin(), values.end()));
      return;
    }
    plainArrayFor(array).write(queue_, padded<Scalar>(values, true), margin_);
    exchange(array, true);
  }

  std::vector<double> read(std::size_t array) override {
    std::vector<double> values(grid_.nodeCount(), NAN);
    if (!holds(array)) return values;
    if (array == tissue_array::activation) {
      std::ranges::copy(activation_.read(queue_, values.size()), values.begin());
      return values;
    }
    exchange(array, false);
    const std::vector<Scalar> rows = plainArrayFor(array).read(queue_, paddedCount_, margin_);
    for (int y = 0; y < grid_.ny; ++y)
      std::copy_n(&rows[count(y * pitch_)], grid_.nx, &values[grid_.nodeAt(0, y)]);
    return values;
  }

  std::shared_ptr<const HeldArray> hold(std::size_t array) override {
    if (!holds(array) || array == tissue_array::activation) return nullptr;
    auto held = std::make_shared<DeviceArray>(device_, queue_, setup_->doublePrecision, grid_.nodeCount());
    exchange(array, false);
    copyRows(plainArrayFor(array), *held, false);
    held->noteFilledBy(queue_);
    return held;
  }

  void takeBack(std::size_t array, const HeldArray& held) override {
    const DeviceArray* own = DeviceArray::on(*device_, setup_->doublePrecision, held);
    if (own == nullptr || !holds(array)) {
      write(array, held.values());
      return;
    }
    copyRows(plainArrayFor(array), *own, true);
    exchange(array, true);
  }

  void step(double time, int steps, std::span<const Injection> injections) override {
    if (injections.empty() && !settings_.needsActivations) {
      stepPlainly(steps);
      return;
    }
    for (int step = 0; step < steps; ++step) {
      stepPlainly(1);
      for (const Injection& injection : injections) stimulate(injection);
      if (!settings_.needsActivations) continue;
      launchOnSheet(noteFirings_, activation_.memory(), spare_.memory(), v_.memory(), pitch_, grid_.nx,
                    grid_.ny, static_cast<float>(time + step * settings_.step),
                    static_cast<Scalar>(settings_.step), static_cast<Scalar>(settings_.activationLevel));
    }
  }

  void observe() override {
    launchOnSheet(observe_, v_.memory(), lag_.memory(), spare_.memory(), links_.memory(),
                  sampledNodes_.memory(), samples_.memory(), tallies_.memory(), tips_.memory(),
                  scalars(settings_.frontLevel, settings_.lagWeight, blowUpMillivolts), pitch_, grid_.nx,
                  pending_++, tipRoom_, grid_.ny);
    std::swap(lag_, spare_);
  }

  std::vector<Observation> takeObservations() override {
    std::vector<Observation> result(count(std::exchange(pending_, 0)));
    const std::vector<cl_int> counters = tallies_.read(queue_, result.size() * Tallies::count);
    const auto talliesOf = [&](std::size_t slot) {
      return Tallies{std::span(counters).subspan(slot * Tallies::count, Tallies::count)};
    };
    const std::vector<Scalar> samples = samples_.read(queue_, result.size() * sampleCount);
    int mostTips = 0;
    for (std::size_t slot = 0; slot < result.size(); ++slot)
      mostTips = std::max(mostTips, std::min(talliesOf(slot).tips(), tipRoom_));
    const std::vector<cl_float4> tips = tips_.read(queue_, count(mostTips) * slotCount);
    tallies_.clear(queue_);

    for (std::size_t slot = 0; slot < result.size(); ++slot) {
      const Tallies tallies = talliesOf(slot);
      const auto own = std::span(samples).subspan(slot * sampleCount, sampleCount);
      Observation& seen = result[slot];
      seen = {.potentials = {own.begin(), own.end()},
              .excitedNodes = tallies.excitedNodes(),
              .tooManyTips = tallies.tips() > tipRoom_,
              .blownUp = tallies.blownUp()};
      for (std::size_t rank = 0; rank < count(tallies.tips()) && !seen.tooManyTips; ++rank)
        seen.tips.push_back(Tallies::tipOf(tips[rank * slotCount + slot]));
    }
    return result;
  }

  std::shared_ptr<const Field> field(std::size_t array) override {
    if (!holds(array)) return std::make_shared<HostField>(std::vector<float>(grid_.nodeCount(), NAN));
    const auto buffer = fields_.take(queue_, grid_.nodeCount());
    launchOnSheet(writeField_, buffer->memory(), plainArrayFor(array).memory(), others_.memory(),
                  activation_.memory(), links_.memory(), pitch_, grid_.nx, grid_.ny,
                  array == tissue_array::activation ? -1 : stateIn(array));
    return finishField(device_, queue_, buffer, grid_.nodeCount());
  }

  Statistics statistics() const override {
    return {.stateBytes = grid_.nodeCount() * stateCount_ * sizeof(Scalar),
            .solverBytes = v_.bytes() + spare_.bytes() + lag_.bytes() + others_.bytes() +
                           nextOthers_.bytes() + links_.bytes() + activation_.bytes() + cells_.bytes() +
                           sampledNodes_.bytes() + samples_.bytes() + tallies_.bytes() + tips_.bytes(),
            .heldBytes = grid_.nodeCount() * (stateCount_ + 1) * sizeof(Scalar),
            .method = program_.method() +
                      (tiling_.mostSteps > 1 ? fmt::format(", {} steps a launch", tiling_.mostSteps) : "")};
  }

 private:
  static int stateIn(std::size_t array) { return static_cast<int>(tissue_array::cellStateIn(array)); }

  /// The model of a region that is not on the sheet may have more states.
  bool holds(std::size_t array) const {
    return array == tissue_array::activation ? settings_.needsActivations
                                             : count(stateIn(array)) < stateCount_;
  }

  cl_int ownNumberOf(std::int32_t node) const { return node / grid_.nx * pitch_ + node % grid_.nx; }

  void stepPlainly(int steps) {
    const auto constants = scalars(settings_.diffusion * tensor_[0], settings_.diffusion * tensor_[1],
                                   settings_.diffusion * tensor_[2]);
    const bool isGpu = program_.shape() == KernelShape::Gpu;
    while (steps > 0) {
      // The steps are spread evenly over the launches, since a longer launch repeats more work at the rims.
      const int launches = (steps - 1) / (isGpu ? tiling_.mostSteps : banding_.mostSteps) + 1;
      const int now = steps / launches;
      isGpu ? stepTiles(now, constants) : stepBands(now, constants);
      steps -= now;
    }
  }

  void stepBands(int steps, const auto& constants) {
    const bool leavesWedges = steps > 1 && banding_.bands > 1;
    for (int wedges = 0; wedges <= (leavesWedges ? 1 : 0); ++wedges) {
      launch(step_, pitch_, banding_.bands - wedges, v_.memory(), spare_.memory(), others_.memory(),
             links_.memory(), cells_.uniforms(), cells_.table(), constants, pitch_, grid_.ny, steps,
             banding_.bands, wedges);
    }
    if (steps % 2 == 1) std::swap(v_, spare_);
  }

  void stimulate(const Injection& injection) {
    const NodeLists::OnDevice& list =
        stimulusNodes_.of(queue_, injection.nodes, [this](std::int32_t node) { return ownNumberOf(node); });
    if (list.count == 0) return;
    launch(stimulate_, pitch_, (list.count - 1) / pitch_ + 1, v_.memory(), list.nodes.memory(), pitch_,
           list.count, static_cast<Scalar>(injection.amount), static_cast<Scalar>(injection.ceiling));
  }

  void stepTiles(int steps, const auto& constants) {
    const cl::NDRange global(count(tiling_.tilesAcross(grid_.nx, steps) * tiling_.width),
                             count(tiling_.tilesUp(grid_.ny, steps) * tiling_.groupHeight));
    step_.launch(queue_, global, cl::NDRange(count(tiling_.width), count(tiling_.groupHeight)), v_.memory(),
                 spare_.memory(), others_.memory(), (steps > 1 ? nextOthers_ : others_).memory(),
                 links_.memory(), cells_.uniforms(), cells_.table(), constants, pitch_, grid_.nx, grid_.ny,
                 steps, downwards_);
    std::swap(v_, spare_);
    if (steps > 1) std::swap(others_, nextOthers_);
    downwards_ = 1 - downwards_;
  }

  /// Stands for a kernel's struct of scalars.
  static auto scalars(auto... values) { return std::array{static_cast<Scalar>(values)...}; }

  /// The nodes that fill up a row are cells too, so a state gives them a real value.
  template <typename To, typename From>
  std::vector<To> padded(std::span<const From> values, bool repeatLast) const {
    std::vector<To> rows(paddedCount_);
    for (int y = 0; y < grid_.ny; ++y) {
      const auto row = values.subspan(grid_.nodeAt(0, y), count(grid_.nx));
      To* end = std::transform(row.begin(), row.end(), &rows[count(y * pitch_)],
                               [](From value) { return static_cast<To>(value); });
      if (repeatLast) std::fill_n(end, pitch_ - grid_.nx, end[-1]);
    }
    return rows;
  }

  /// The other states pass through spare_ on their way in or out.
  Buffer<Scalar>& plainArrayFor(std::size_t array) {
    if (array == tissue_array::potential) return v_;
    return array == tissue_array::lag ? lag_ : spare_;
  }

  void copyRows(const Buffer<Scalar>& plain, const DeviceArray& held, bool inwards) {
    launchOnSheet(copyRows_, plain.memory(), held.memory(), pitch_, grid_.nx, grid_.ny, inwards ? 1 : 0);
  }

  void exchange(std::size_t array, bool inwards) {
    if (stateIn(array) > 0)
      launchOnSheet(exchange_, spare_.memory(), others_.memory(), pitch_, grid_.ny, stateIn(array),
                    inwards ? 1 : 0);
  }

  void launchOnSheet(Kernel& kernel, const auto&... arguments) {
    launch(kernel, pitch_, grid_.ny, arguments...);
  }

  void launch(Kernel& kernel, int width, int height, const auto&... arguments) {
    if (program_.shape() != KernelShape::Gpu) {
      kernel.launch(queue_, cl::NDRange(1, count(height)), cl::NDRange(1, 1), arguments...);
      return;
    }
    const cl::NDRange global(count(roundedUp(width, program_.block())),
                             count(roundedUp(height, groupHeight_)));
    kernel.launch(queue_, global, cl::NDRange(count(program_.block()), count(groupHeight_)), arguments...);
  }

  std::shared_ptr<const TissueSetup> setup_;
  Grid grid_;
  std::size_t stateCount_;
  CellSource program_;
  std::shared_ptr<Device> device_;
  Tiling tiling_;
  Banding banding_ = bandingFor(grid_, device_->info());
  cl::Program compiled_;
  cl::CommandQueue queue_ = device_->makeQueue();

  Kernel step_{compiled_, "stepSheet"};
  Kernel observe_{compiled_, "observeSheet"};
  Kernel stimulate_{compiled_, "stimulate"};
  Kernel noteFirings_{compiled_, "noteFirings"};
  Kernel exchange_{compiled_, "exchangeState"};
  Kernel copyRows_{compiled_, "copyRows"};
  Kernel writeField_{compiled_, "writeField"};
  int groupHeight_ =
      std::clamp(static_cast<int>(observe_.largestGroup(device_->handle())) / program_.block(), 1, 4);

  int pitch_ = roundedUp(grid_.nx, program_.block());
  std::size_t margin_ = count(pitch_ + program_.block());
  std::size_t paddedCount_ = count(pitch_) * count(grid_.ny);
  int tipRoom_ = Tallies::tipRoomFor(grid_);

  Buffer<Scalar> v_{queue_, paddedCount_ + 2 * margin_};
  Buffer<Scalar> lag_{queue_, v_.size()};
  Buffer<Scalar> spare_{queue_, v_.size()};  ///< Receives the next v_ or lag_, and is then swapped with it.
  Buffer<Scalar> others_{queue_, (stateCount_ - 1) * paddedCount_};
  Buffer<Scalar> nextOthers_{queue_, tiling_.mostSteps > 1 ? others_.size() : 0};
  Buffer<cl_uchar> links_{queue_, paddedCount_};
  Buffer<float> activation_{queue_, 0};
  CellConstants cells_;
  NodeLists stimulusNodes_;
  Buffer<cl_int> sampledNodes_{queue_, sampleCount};
  Buffer<Scalar> samples_{queue_, slotCount* sampleCount};
  Buffer<cl_int> tallies_{queue_, slotCount* Tallies::count};
  Buffer<cl_float4> tips_{queue_, count(tipRoom_) * slotCount};
  FieldPool fields_;

  TissueSettings settings_;
  std::shared_ptr<const RegionMap> regions_;
  std::array<double, 3> tensor_{};  ///< xx, yy and xy, as shares of tissue.diffusion.
  int pending_ = 0;
  int downwards_ = 0;
};

}  // namespace

bool isPlainSheet(const TissueSetup& setup, const Coupling& coupling) {
  return setup.domain->dimensions() == 2 && !setup.domain->isPeriodic() && !setup.alwaysSparse &&
         !setup.isAdaptive && coupling.uniformConduction();
}

std::unique_ptr<TissueSolver> makeTiledSheet(std::shared_ptr<const TissueSetup> setup,
                                             std::shared_ptr<Device> device, KernelShape shape) {
  requirePrecision(device->info(), setup->doublePrecision);
  requireRoomForSheet(*setup, device->info());
  if (setup->doublePrecision)
    return std::make_unique<TiledSheet<double>>(std::move(setup), std::move(device), shape);
  return std::make_unique<TiledSheet<float>>(std::move(setup), std::move(device), shape);
}

}  // namespace rotorlab
