#include "gpu/calcium/device_calcium_solver.h"

#include <fmt/core.h>

#include <numeric>

#include "core/calcium/calcium_problem.h"
#include "gpu/runtime/device_field.h"
#include "gpu/runtime/real_buffer.h"

namespace rotorlab {
namespace {

constexpr std::size_t heldCount = amount::count - mobileCount;
constexpr std::size_t sitesAnItemOnCpu = 256;

/// In the order of the kernels' struct.
std::vector<double> packed(const Chemistry& chemistry) {
  std::vector<double> values;
  for (const auto& part : {chemistry.diffusion, chemistry.total, chemistry.on, chemistry.off})
    values.insert(values.end(), part.begin(), part.end());
  for (const double rest : chemistry.atRest()) values.push_back(rest);
  values.insert(values.end(), {chemistry.uptakeRate, chemistry.uptakeAffinity * chemistry.uptakeAffinity,
                               chemistry.saturation(chemistry.rest), chemistry.pumpAffinity, leastCalcium});
  return values;
}

class DeviceCalciumSolver final : public CalciumSolver {
 public:
  DeviceCalciumSolver(std::shared_ptr<const Discretisation> nodes, const Chemistry& chemistry,
                      bool doublePrecision, std::shared_ptr<Device> device, KernelShape shape)
      : nodes_(std::move(nodes)),
        device_(std::move(device)),
        queue_(device_->makeQueue()),
        isDouble_(doublePrecision),
        isGpu_(shape == KernelShape::Gpu),
        sites_(nodes_->volumes.size()),
        stride_(roundedUp(sites_, sitesAnItemOnCpu)),
        halo_(roundedUp(nodes_->grid.nodeAt(0, 0, 1), 32)),
        program_(device_->program(
            kernelFiles({"runtime/arithmetic", "calcium/calcium_step", "calcium/calcium_observe"}),
            fmt::format("{} -DWIDTH={} -DRUN={}", arithmeticOptions(isDouble_, shape),
                        isLattice() ? 0 : nodes_->width, isGpu_ ? 1 : sitesAnItemOnCpu / 8))),
        step_(program_, "stepCalcium"),
        sum_(program_, "sumCalcium"),
        sample_(program_, "sampleCalcium"),
        show_(program_, "showCalcium"),
        group_(isGpu_ ? std::bit_floor(std::min<std::size_t>(128, step_.largestGroup(device_->handle())))
                      : 1),
        partialSums_(isGpu_ ? std::min<std::size_t>(2048, stride_) : 8),
        chemistry_(reals(packed(chemistry))),
        standIns_(Buffer<cl_int>::of(queue_, nodes_->standIns)),
        release_(queue_, isDouble_, stride_),
        carries_(queue_, isDouble_, isDouble_ ? 1 : amount::count * stride_) {
    sendGeometry();
    sendLinks(static_cast<std::size_t>(blockOf(shape)));
    std::vector<double> rest;
    for (const double value : chemistry.atRest()) rest.insert(rest.end(), stride_, value);
    for (RealBuffer& buffer : mobile_) {
      buffer = RealBuffer(queue_, isDouble_, mobileCount * stride_ + 2 * halo_);
      buffer.write(queue_, std::span(rest).first(mobileCount * stride_), halo_);
    }
    held_ = reals(std::span(rest).subspan(mobileCount * stride_));
    setSampledNodes({});
  }

  void configure(const Chemistry& chemistry) override {
    takesUp_ = chemistry.uptakeRate > 0;
    chemistry_.write(queue_, packed(chemistry));
  }

  void setRelease(const std::vector<double>& rates) override {
    releases_ = !rates.empty();
    release_.write(queue_, releases_ ? rates : std::vector<double>(sites_));
  }

  void setSampledNodes(const std::vector<std::int32_t>& nodes) override {
    sampleCount_ = nodes.size();
    sampled_ = Buffer<cl_int>::of(queue_, nodes);
    results_ = RealBuffer(queue_, isDouble_, amount::count * partialSums_ + 2 * sampleCount_);
  }

  void step(double duration, const Drive& drive) override {
    const auto lawOf = [&](const FluxLaw& law) {
      return Reals(isDouble_, {law.inflow, law.loss, law.pump, law.leak});
    };
    const Grid& grid = nodes_->grid;
    step_.launch(queue_, isGpu_ ? stride_ : stride_ / sitesAnItemOnCpu, group_, mobile_[1].memory(),
                 mobile_[0].memory(), held_.memory(), carries_.memory(), fractions_.memory(),
                 neighbours_.memory(), weights_.memory(), areas_.memory(), release_.memory(),
                 chemistry_.memory(), whole(stride_), whole(halo_), std::array{grid.nx, grid.nx * grid.ny},
                 takesUp_ || releases_ ? 1 : 0, lawOf(drive.tubule), lawOf(drive.outer),
                 Reals(isDouble_, {duration}), Reals(isDouble_, {2 / (grid.spacing * grid.spacing)}));
    std::swap(mobile_[0], mobile_[1]);
    // A fine grid takes many thousand steps a tick, which must not pile up in the driver.
    if (++stepsQueued_ % 2048 == 0) check(queue_.finish(), "Stepping calcium");
  }

  CalciumObservation observe() override {
    const std::size_t sums = amount::count * partialSums_;
    sum_.launch(queue_, {isGpu_ ? partialSums_ : 1, amount::count}, {group_, 1}, results_.memory(),
                mobile_[0].memory(), held_.memory(), carries_.memory(), volumes_.memory(),
                chemistry_.memory(), whole(stride_), whole(halo_));
    sample_.launch(queue_, roundedUp(sampleCount_ + 1, 32), 32, results_.memory(), mobile_[0].memory(),
                   sampled_.memory(), whole(sampleCount_), whole(sums), whole(stride_), whole(halo_));
    const std::vector<double> results = results_.read(queue_, sums + 2 * sampleCount_);
    stepsQueued_ = 0;
    CalciumObservation seen;
    for (std::size_t i = 0; i < sums; ++i) seen.rise[i / partialSums_] += results[i] / volume_;
    seen.isValid = std::isfinite(std::reduce(seen.rise.begin(), seen.rise.end()));
    seen.calcium.assign(results.begin() + whole(sums), results.end() - whole(sampleCount_));
    seen.dye.assign(results.end() - whole(sampleCount_), results.end());
    return seen;
  }

  std::shared_ptr<const Field> field(std::size_t index) override {
    const auto buffer = fields_.take(queue_, sites_);
    show_.launch(queue_, stride_, 64, buffer->memory(), mobile_[0].memory(), held_.memory(),
                 standIns_.memory(), whole(index), whole(sites_), whole(stride_), whole(halo_));
    return finishField(device_, queue_, buffer, sites_);
  }

  std::vector<double> state() override {
    std::vector<double> values = mobile_[0].read(queue_, mobileCount * stride_, halo_);
    for (const auto& part : {held_.read(queue_, heldCount * stride_),
                             carries_.read(queue_, isDouble_ ? 0 : amount::count * stride_)})
      values.insert(values.end(), part.begin(), part.end());
    return values;
  }

  /// In single precision, the amounts are followed by the rounding errors that are carried to the next step.
  std::vector<std::size_t> stateShape() const override {
    return {(isDouble_ ? 1 : 2) * amount::count, stride_};
  }

  std::size_t placeInState(std::size_t index, std::size_t node) const override {
    return index * stride_ + node;
  }

  void load(const std::vector<double>& state) override {
    const std::span values(state);
    mobile_[0].write(queue_, values.first(mobileCount * stride_), halo_);
    held_.write(queue_, values.subspan(mobileCount * stride_, heldCount * stride_));
    carries_.write(queue_, values.subspan(amount::count * stride_));
  }

  Statistics statistics() const override {
    std::size_t bytes = fractions_.bytes() + neighbours_.bytes() + standIns_.bytes() + sampled_.bytes();
    for (const RealBuffer* buffer : {&mobile_.front(), &mobile_.back(), &held_, &carries_, &weights_, &areas_,
                                     &volumes_, &release_, &results_})
      bytes += buffer->bytes();
    return {.stateBytes = nodes_->nodeCount() * (1 + bufferCount) * held_.valueBytes(),
            .solverBytes = bytes,
            .method = fmt::format("{} precision, {} kernel", isDouble_ ? "double" : "compensated single",
                                  isGpu_ ? "GPU" : "CPU")};
  }

 private:
  static cl_int whole(std::size_t count) { return static_cast<cl_int>(count); }
  bool isLattice() const { return !nodes_->fractions.empty(); }
  RealBuffer reals(std::span<const double> values) const { return RealBuffer::of(queue_, isDouble_, values); }

  /// Volumes are in cubes of the lattice, which single precision holds exactly.
  void sendGeometry() {
    constexpr int hasMembrane = 16;
    const double cube = std::pow(nodes_->grid.spacing, 3);
    const std::size_t apart = stride_ + nodes_->grid.nodeAt(0, 0, 1);
    std::vector<double> volumes(stride_);
    std::vector<double> areas(2 * stride_);
    std::vector<cl_uchar> fractions((isLattice() ? 4 : 1) * apart);
    for (std::size_t site = 0; site < sites_; ++site) {
      const double volume = nodes_->volumes[site];
      if (volume == 0) continue;
      volumes[site] = volume / cube;
      areas[site] = nodes_->tubuleAreas[site] / volume;
      areas[stride_ + site] = nodes_->outerAreas[site] / volume;
      fractions[site] = static_cast<cl_uchar>((isLattice() ? nodes_->fractions[site] : 8) +
                                              (nodes_->hasMembrane(site) ? hasMembrane : 0));
      for (std::size_t axis = 1; isLattice() && axis <= 3; ++axis)
        fractions[axis * apart + site] = nodes_->fractions[axis * sites_ + site];
    }
    volume_ = std::reduce(volumes.begin(), volumes.end());
    volumes_ = reals(volumes);
    areas_ = reals(areas);
    fractions_ = Buffer<cl_uchar>::of(queue_, fractions);
  }

  void sendLinks(std::size_t block) {
    const std::size_t width = isLattice() ? 0 : nodes_->width;
    std::vector<cl_int> neighbours(width * stride_);
    std::vector<double> weights(neighbours.size());
    for (std::size_t link = 0; link < width * sites_; ++link) {
      const std::size_t site = link / width;
      const std::size_t slot = (site / block * width + link % width) * block + site % block;
      neighbours[slot] = nodes_->neighbours[link];
      weights[slot] = nodes_->weights[link];
    }
    neighbours_ = Buffer<cl_int>::of(queue_, neighbours);
    weights_ = reals(weights);
  }

  std::shared_ptr<const Discretisation> nodes_;
  std::shared_ptr<Device> device_;
  cl::CommandQueue queue_;
  bool isDouble_;
  bool isGpu_;
  std::size_t sites_;
  std::size_t stride_;
  std::size_t halo_;
  cl::Program program_;
  Kernel step_;
  Kernel sum_;
  Kernel sample_;
  Kernel show_;
  std::size_t group_;
  std::size_t partialSums_;
  RealBuffer chemistry_;
  Buffer<cl_int> standIns_;
  RealBuffer release_;
  RealBuffer carries_;
  std::array<RealBuffer, 2> mobile_;  ///< The first holds the present state.
  RealBuffer held_;
  RealBuffer weights_;
  RealBuffer areas_;
  RealBuffer volumes_;
  RealBuffer results_;
  Buffer<cl_uchar> fractions_;
  Buffer<cl_int> neighbours_;
  Buffer<cl_int> sampled_;
  FieldPool fields_;
  double volume_ = 0;
  std::size_t sampleCount_ = 0;
  std::size_t stepsQueued_ = 0;
  bool takesUp_ = false;
  bool releases_ = false;
};

}  // namespace

std::unique_ptr<CalciumSolver> makeDeviceCalciumSolver(std::shared_ptr<const Discretisation> nodes,
                                                       const Chemistry& chemistry, bool doublePrecision,
                                                       std::shared_ptr<Device> device, KernelShape shape) {
  requireOneDevice(*device, "Calcium");
  requirePrecision(device->info(), doublePrecision);
  const double array = static_cast<double>(nodes->volumes.size()) * (doublePrecision ? 8 : 4);
  const auto links = static_cast<double>(nodes->fractions.empty() ? nodes->width : 0);
  requireDeviceMemory(device->info(), array * (26 + 2 * links), array * std::max(7.0, links),
                      "Raise grid.h.");
  return std::make_unique<DeviceCalciumSolver>(std::move(nodes), chemistry, doublePrecision,
                                               std::move(device), shape);
}

std::unique_ptr<Simulation> startCalciumOnDevice(const CalciumProblem& problem, const Parameters& parameters,
                                                 const std::shared_ptr<Device>& device) {
  return problem.start(parameters, makeDeviceCalciumSolver(problem.nodes(), Chemistry::of(parameters),
                                                           parameters.text("solver.precision") == "double",
                                                           device, shapeFor(device->info())));
}

}  // namespace rotorlab
