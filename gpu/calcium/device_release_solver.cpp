#include "gpu/calcium/device_release_solver.h"

#include <fmt/core.h>

#include <bit>

#include "gpu/runtime/device_field.h"
#include "gpu/runtime/real_buffer.h"

namespace rotorlab {
namespace {

class DeviceReleaseSolver final : public ReleaseSolver {
 public:
  DeviceReleaseSolver(const WholeCellProblem& problem, bool doublePrecision, std::shared_ptr<Device> device,
                      KernelShape shape)
      : lattice_(problem.lattice()),
        seed_(problem.seed()),
        device_(std::move(device)),
        isDouble_(doublePrecision),
        shape_(shape) {
    const Grid& units = lattice_.units;
    std::vector<cl_uchar> faces(stride_);
    for (std::size_t unit = 0; unit < units.nodeCount(); ++unit) {
      const NodeIndex at = units.indexOf(unit);
      const std::array has = {at.x > 0, at.x + 1 < units.nx, at.y > 0, at.y + 1 < units.ny,
                              at.z > 0, at.z + 1 < units.nz};
      for (std::size_t face = 0; face < has.size(); ++face) faces[unit] |= has[face] ? 1U << face : 0U;
    }
    faces_ = Buffer<cl_uchar>::of(queue_, faces);
  }

  void configure(const ReleaseModel& model) override {
    model_.write(queue_, std::bit_cast<std::array<double, modelLength>>(model));
  }

  void load(const std::vector<double>& state) override {
    // The units that fill up an array are stepped too, each on its own, so they start as copies of the last.
    std::vector<double> padded(stride_);
    padded.reserve(bufferLength());
    for (std::size_t array = 0; array < unit_array::count; ++array) {
      const std::span values = std::span(state).subspan(lattice_.placeOf(array, 0), lattice_.unitCount());
      padded.insert(padded.end(), values.begin(), values.end());
      padded.resize((array + 2) * stride_, values.back());
    }
    states_[0].write(queue_, padded);
  }

  std::vector<double> state() override {
    const std::vector<double> padded = states_[0].read(queue_, bufferLength());
    std::vector<double> values;
    values.reserve(padded.size());
    for (std::size_t array = 0; array < unit_array::count; ++array) {
      const std::span own = std::span(padded).subspan((array + 1) * stride_, lattice_.unitCount());
      values.insert(values.end(), own.begin(), own.end());
    }
    return values;
  }

  void step(std::uint64_t first, int count, double duration) override {
    for (std::uint64_t step = first; step < first + static_cast<std::uint64_t>(count); ++step) {
      step_.launch(queue_, stride_ / static_cast<std::size_t>(lanesOf(shape_)),
                   shape_ == KernelShape::Gpu ? group : 1, states_[1].memory(), states_[0].memory(),
                   faces_.memory(), model_.memory(), size(), Reals(isDouble_, {duration}),
                   std::array{lowOf(step), highOf(step)}, std::array{lowOf(seed_), highOf(seed_)});
      std::swap(states_[0], states_[1]);
    }
  }

  std::vector<double> planeSums() override {
    sum_.launch(queue_, {roundedUp(planes(), group), unit_array::count}, {group, 1}, sums_.memory(),
                states_[0].memory(), size());
    return sums_.read(queue_, unit_array::count * planes());
  }

  void setSampledPlaces(const std::vector<std::int32_t>& places) override {
    places_ = Buffer<cl_int>::of(queue_, places);
    samples_ = RealBuffer(queue_, isDouble_, places.size());
  }

  std::vector<double> samples() override {
    sample_.launch(queue_, roundedUp(places_.size(), group), group, samples_.memory(), states_[0].memory(),
                   places_.memory(), static_cast<cl_int>(places_.size()), size());
    return samples_.read(queue_, places_.size());
  }

  std::shared_ptr<const Field> field(const ShownArray& shown) override {
    const Grid grid = lattice_.shownGrid();
    const auto width = static_cast<std::size_t>(grid.nx);
    const auto buffer = fields_.take(queue_, grid.nodeCount());
    show_.launch(queue_, {roundedUp(width, group), grid.nodeCount() / width}, {group, 1}, buffer->memory(),
                 states_[0].memory(), static_cast<cl_int>(shown.first), shown.isOfVoxels ? 1 : 0,
                 static_cast<float>(shown.factor), grid.nx,
                 static_cast<float>(grid.spacing / UnitLattice::voxelSize.x), size());
    return finishField(device_, queue_, buffer, grid.nodeCount());
  }

  Statistics statistics() const override {
    return {.stateBytes = unit_array::count * lattice_.unitCount() * model_.valueBytes(),
            .solverBytes = 2 * states_[0].bytes() + faces_.bytes() + sums_.bytes(),
            .method = fmt::format("{} precision, {} kernel", isDouble_ ? "double" : "single",
                                  shape_ == KernelShape::Gpu ? "GPU" : "CPU")};
  }

 private:
  /// A whole cell has only 16,000 units, so small groups spread them over all of a GPU.
  static constexpr std::size_t group = 32;
  static constexpr std::size_t modelLength = sizeof(ReleaseModel) / sizeof(double);

  std::size_t planes() const { return static_cast<std::size_t>(lattice_.units.nx); }
  std::size_t bufferLength() const { return (unit_array::count + 1) * stride_; }
  std::array<cl_int, 4> size() const {
    return {lattice_.units.nx, lattice_.units.ny, lattice_.units.nz, static_cast<cl_int>(stride_)};
  }

  UnitLattice lattice_;
  std::uint64_t seed_;
  std::shared_ptr<Device> device_;
  bool isDouble_;
  KernelShape shape_;
  /// An odd number of groups keeps the arrays from competing for the same lines of a processor's cache.
  std::size_t stride_ = (roundedUp(lattice_.unitCount(), group) / group | 1U) * group;
  cl::CommandQueue queue_ = device_->makeQueue();
  cl::Program program_ = device_->program(kernelFiles({"runtime/arithmetic", "runtime/philox",
                                                       "calcium/release_units", "calcium/release_observe"}),
                                          arithmeticOptions(isDouble_, shape_));
  Kernel step_{program_, "stepUnits"};
  Kernel sum_{program_, "sumPlanes"};
  Kernel sample_{program_, "sampleUnits"};
  Kernel show_{program_, "showUnits"};
  /// The first holds the present state.
  std::array<RealBuffer, 2> states_ = {RealBuffer(queue_, isDouble_, bufferLength()),
                                       RealBuffer(queue_, isDouble_, bufferLength())};
  RealBuffer model_{queue_, isDouble_, modelLength};
  RealBuffer sums_ = RealBuffer(queue_, isDouble_, planes() * unit_array::count);
  RealBuffer samples_;
  Buffer<cl_uchar> faces_;
  Buffer<cl_int> places_;
  FieldPool fields_;
};

}  // namespace

std::unique_ptr<ReleaseSolver> makeDeviceReleaseSolver(const WholeCellProblem& problem, bool doublePrecision,
                                                       std::shared_ptr<Device> device, KernelShape shape) {
  requireOneDevice(*device, "Calcium");
  requirePrecision(device->info(), doublePrecision);
  const double bytes = static_cast<double>(problem.lattice().unitCount() * (unit_array::count + 1)) *
                       (doublePrecision ? 8 : 4);
  requireDeviceMemory(device->info(), 2.5 * bytes, bytes, "Use a smaller cell.");
  return std::make_unique<DeviceReleaseSolver>(problem, doublePrecision, std::move(device), shape);
}

std::unique_ptr<Simulation> startWholeCellOnDevice(const WholeCellProblem& problem,
                                                   const Parameters& parameters,
                                                   const std::shared_ptr<Device>& device) {
  return problem.start(
      parameters, makeDeviceReleaseSolver(problem, parameters.text("solver.precision") == "double", device,
                                          shapeFor(device->info())));
}

}  // namespace rotorlab
