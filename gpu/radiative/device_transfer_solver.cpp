#include "gpu/radiative/device_transfer_solver.h"

#include <fmt/core.h>

#include <numeric>

#include "core/radiative/radiative_problem.h"
#include "gpu/radiative/ray_bundle.h"
#include "gpu/runtime/device_field.h"

namespace rotorlab {
namespace {

// The arrays of the buffer of sweeps, as in voxels.cl.
constexpr std::size_t residualArray = 0;
constexpr std::size_t downwardArray = 1;
constexpr std::size_t sunlightArray = 2;

class DeviceTransferSolver final : public TransferSolver {
 public:
  DeviceTransferSolver(VoxelSpace space, std::vector<Ray> rays)
      : space_(std::move(space)), rays_(std::move(rays)) {
    std::vector<double> heights = space_.lattice().heights;
    for (double& height : heights) height -= space_.lattice().heights.front();
    heights_.write(queue(), heights);
  }

  void setMedium(std::shared_ptr<const Medium> medium, Tracing tracing) override {
    if (!bundle_ || bundle_->tracing() != tracing) {
      bundle_.reset();
      bundle_ = std::make_unique<RayBundle>(space_, rays_, tracing);
      hasOperator_ = false;
    }
    const std::array cubes = {&Medium::extinction, &Medium::epsilon, &Medium::thermal};
    for (std::size_t i = 0; i < cubes.size(); ++i) {
      if (known_ && (*known_).*cubes[i] == (*medium).*cubes[i]) continue;
      space_.write(medium_, i, (*medium).*cubes[i]);
      hasOperator_ = hasOperator_ && i != 0;
    }
    hasOperator_ = hasOperator_ && known_->bands == medium->bands;
    known_ = std::move(medium);
    shineSun(tracing);
    std::size_t first = 0;
    for (const std::vector<double>* plane : {&known_->fromBelow, &known_->slopeBelow, &known_->fromAbove})
      incoming_.write(queue(), space_.withRims(*plane), first++ * space_.planeLength());
  }

  void write(std::size_t array, const std::vector<double>& values) override {
    space_.write(arrays_, array, values);
  }
  std::vector<double> read(std::size_t array) override { return space_.read(arrays_, array); }

  Tally solveFormally() override {
    constexpr std::size_t perLine = 8;
    Tally tally{std::vector<PlaneTally>(space_.planes())};
    for (const Band& band : known_->bands) {
      bundle_->sweep(inputsOf(band), sums_);
      const std::array<double, 2> fluxes = bundle_->fluxes();
      for (std::size_t end = 0; end < 2; ++end) tally.diffuseFlux[end] += band.fluxWeight() * fluxes[end];
    }
    const Reals continuum = space_.argument({known_->continuumShare()});
    space_.overPlanes(findResidual_, space_.planes(), sums_.memory(), arrays_.memory(), medium_.memory(),
                      continuum);
    space_.overItems(tally_, space_.linesAPlane(), space_.planes(), lineTallies_.memory(), arrays_.memory(),
                     sums_.memory(), medium_.memory(), heights_.memory(), space_.argument({thickCell}),
                     continuum);
    const std::vector<double> lines = lineTallies_.read(queue(), perLine * lineCount());
    const double share = 1 / static_cast<double>(space_.lattice().planeSize());
    for (std::size_t line = 0; line < lineCount(); ++line) {
      const double* own = &lines[perLine * line];
      PlaneTally& plane = tally.planes[line / space_.linesAPlane()];
      plane = {plane.meanIntensity + share * own[0],     plane.source + share * own[1],
               plane.sunlight + share * own[2],          plane.absorbed + share * own[3],
               plane.exchanged + share * own[4],         std::min(plane.lowestIntensity, own[5]),
               std::max(plane.highestIntensity, own[6]), std::max(plane.largestSource, own[7])};
    }
    return tally;
  }

  void correct(Splitting splitting, std::size_t slot) override {
    const int sweeps = splitting == Splitting::Neighbours ? jacobiSweeps : 1;
    if (splitting == Splitting::Nothing)
      space_.copy(sums_, residualArray, arrays_, stored::correctionIn(slot));
    // The sweeps alternate between the slot's two arrays, so that the last one writes its correction.
    cl_int guess = -1;
    for (int left = sweeps; splitting != Splitting::Nothing && left-- > 0;) {
      const auto result =
          static_cast<cl_int>(left % 2 == 0 ? stored::correctionIn(slot) : stored::sourceIn(slot));
      space_.overPlanes(jacobi_, space_.planes(), arrays_.memory(), result, guess, couplings().memory(),
                        sums_.memory(), medium_.memory());
      if (left > 0) wrap(result);
      guess = result;
    }
    space_.overPlanes(applyCorrection_, space_.planes(), arrays_.memory(), static_cast<cl_int>(slot));
    wrap(stored::source);
  }

  CorrectionFit compare(std::size_t slot, const std::vector<std::size_t>& earlier,
                        double leastScale) override {
    const std::size_t planes = space_.planes();
    space_.overPlanes(findScales_, planes, sums_.memory(), arrays_.memory(), space_.argument({leastScale}));
    space_.overItems(compare_, space_.linesAPlane(), planes, lineSums_.memory(), arrays_.memory(),
                     sums_.memory(), static_cast<cl_int>(slot), slotsOf(earlier, slot));
    space_.overItems(join_, VoxelSpace::comparisonLength * planes, 1, planeSums_.memory(),
                     lineSums_.memory());
    const std::vector<double> sums = planeSums_.read(queue(), VoxelSpace::comparisonLength * planes);
    const auto total = [&](std::size_t entry) {
      const std::span part = std::span(sums).subspan(entry * planes, planes);
      return std::accumulate(part.begin(), part.end(), 0.0);
    };
    CorrectionFit result{std::isnan(total(0)) ? HUGE_VAL : std::ranges::max(std::span(sums).first(planes)),
                         LinearSystem(earlier.size())};
    for (std::size_t i = 0; i < earlier.size(); ++i) {
      result.system.right[i] = total(1 + i);
      for (std::size_t j = 0; j <= i; ++j)
        result.system.at(i, j) = result.system.at(j, i) = total(1 + longestHistory + i * (i + 1) / 2 + j);
      if (!hasWideSums_) result.system.at(i, i) *= 1 + 1e-6;
    }
    return result;
  }

  void mix(const std::vector<std::size_t>& earlier, const std::vector<double>& shares) override {
    shares_.write(queue(), shares);
    space_.overPlanes(mix_, space_.planes(), arrays_.memory(), shares_.memory(),
                      static_cast<cl_int>(earlier.size()), slotsOf(earlier, 0));
    wrap(stored::source);
  }

  std::vector<double> moment(int axis) override {
    if (axis == 3) return space_.read(sums_, sunlightArray);
    for (const Band& band : known_->bands) bundle_->sweep(inputsOf(band), sums_, axis);
    std::vector<double> sum = space_.read(sums_, 0);
    std::ranges::transform(sum, space_.read(sums_, downwardArray), sum.begin(), std::plus());
    return sum;
  }

  std::vector<double> approximateOperator() override {
    std::vector<double> all;
    for (std::size_t i = 0; i < 27; ++i)
      std::ranges::copy(space_.read(couplings(), i), std::back_inserter(all));
    return all;
  }

  std::vector<float> emergentImage(Point direction, const Band& band) override {
    const RayBundle::Inputs inputs = inputsOf(band);
    const Lattice& lattice = space_.lattice();
    space_.overItems(traceImage_, lattice.planeSize(), 1, image_.memory(), inputs.arrays->memory(),
                     static_cast<cl_int>(inputs.source), space_.argument({band.opacity}), medium_.memory(),
                     incoming_.memory(), heights_.memory(),
                     space_.argument({direction.x / lattice.dx, direction.y / lattice.dy, direction.z, 0}),
                     imageStepsFor(lattice, direction));
    return image_.read(queue(), lattice.planeSize());
  }

  std::shared_ptr<const Field> field(Shown shown) override {
    const std::size_t voxels = space_.lattice().grid.nodeCount();
    const auto buffer = fields_.take(queue(), voxels);
    space_.overItems(show_, space_.linesAPlane(), space_.planes(), buffer->memory(), arrays_.memory(),
                     medium_.memory(), static_cast<cl_int>(shown));
    return finishField(space_.device(), queue(), buffer, voxels);
  }

  Statistics statistics() const override {
    std::size_t bytes = bundle_->bytes() + image_.bytes();
    for (const RealBuffer* buffer :
         {&medium_, &arrays_, &sums_, &couplings_, &incoming_, &lineTallies_, &lineSums_, &planeSums_})
      bytes += buffer->bytes();
    return {.stateBytes = space_.lattice().grid.nodeCount() * arrays_.valueBytes(),
            .solverBytes = bytes,
            .method = fmt::format("{} precision, {} kernel", space_.isDouble() ? "double" : "single",
                                  space_.isGpu() ? "GPU" : "CPU")};
  }

 private:
  const cl::CommandQueue& queue() const { return space_.queue(); }
  std::size_t lineCount() const { return space_.linesAPlane() * space_.planes(); }

  /// They hold until the next call.
  RayBundle::Inputs inputsOf(const Band& band) {
    const bool isFirst = &band == known_->bands.data();
    if (band.lineShare == 1) return {&arrays_, stored::source, &medium_, &incoming_, band, isFirst};
    if (blended_.bytes() == 0) blended_ = space_.reals(space_.arrayLength());
    space_.overItems(blend_, space_.arrayLength(), 1, blended_.memory(), arrays_.memory(), medium_.memory(),
                     space_.argumentOf(band, isFirst));
    return {&blended_, 0, &medium_, &incoming_, band, isFirst};
  }

  void wrap(cl_int array) {
    space_.overItems(wrapEdges_, static_cast<std::size_t>(space_.layout().ny) + 2, space_.planes(),
                     arrays_.memory(), array);
  }

  static std::array<cl_int, longestHistory> slotsOf(const std::vector<std::size_t>& earlier,
                                                    std::size_t filler) {
    std::array<cl_int, longestHistory> slots{};
    for (std::size_t i = 0; i < slots.size(); ++i)
      slots[i] = static_cast<cl_int>(i < earlier.size() ? earlier[i] : filler);
    return slots;
  }

  const RealBuffer& couplings() {
    if (!std::exchange(hasOperator_, true)) bundle_->buildOperator(medium_, known_->bands, couplings_);
    return couplings_;
  }

  /// One ray through a medium whose source function is zero, as the array of sunlight is at first.
  void shineSun(Tracing tracing) {
    const std::size_t bytes = space_.arrayLength() * sums_.valueBytes();
    check(queue().enqueueFillBuffer(sums_.memory(), cl_int{0}, sunlightArray * bytes, bytes),
          "Clearing device memory");
    if (known_->sunlight.empty()) return;
    incoming_.write(queue(), space_.withRims(known_->sunlight), 2 * space_.planeLength());
    RayBundle(space_, {sunRay(*known_)}, tracing).sweep({&sums_, sunlightArray, &medium_, &incoming_}, sums_);
    space_.copy(sums_, downwardArray, sums_, sunlightArray);
  }

  VoxelSpace space_;
  std::vector<Ray> rays_;
  bool hasWideSums_ = space_.device()->info().hasDouble;
  Kernel wrapEdges_ = space_.kernel("wrapEdges");
  Kernel findResidual_ = space_.kernel("findResidual");
  Kernel jacobi_ = space_.kernel("jacobiSweep");
  Kernel applyCorrection_ = space_.kernel("applyCorrection");
  Kernel findScales_ = space_.kernel("findScales");
  Kernel compare_ = space_.kernel("compareCorrections");
  Kernel join_ = space_.kernel("joinComparisons");
  Kernel mix_ = space_.kernel("mixSources");
  Kernel tally_ = space_.kernel("tallyLines");
  Kernel show_ = space_.kernel("showTransfer");
  Kernel traceImage_ = space_.kernel("traceImage");
  Kernel blend_ = space_.kernel("blendSources");
  RealBuffer blended_;  ///< Only a line with a continuum needs it.
  RealBuffer medium_ = space_.reals(3 * space_.arrayLength());
  RealBuffer arrays_ = space_.reals(stored::count * space_.arrayLength());
  RealBuffer sums_ = space_.reals(3 * space_.arrayLength());
  RealBuffer couplings_ = space_.reals(27 * space_.arrayLength());
  RealBuffer incoming_ = space_.reals(3 * space_.planeLength());
  RealBuffer heights_ = space_.reals(space_.planes());
  RealBuffer shares_ = space_.reals(longestHistory);
  RealBuffer lineTallies_ = space_.reals(8 * lineCount());
  RealBuffer lineSums_{queue(), hasWideSums_, VoxelSpace::comparisonLength* lineCount()};
  RealBuffer planeSums_{queue(), hasWideSums_, VoxelSpace::comparisonLength* space_.planes()};
  Buffer<float> image_{queue(), space_.lattice().planeSize()};
  FieldPool fields_;
  std::unique_ptr<RayBundle> bundle_;
  std::shared_ptr<const Medium> known_;
  bool hasOperator_ = false;
};

}  // namespace

std::unique_ptr<TransferSolver> makeDeviceTransferSolver(Lattice lattice, std::vector<Ray> rays,
                                                         bool doublePrecision, std::shared_ptr<Device> device,
                                                         KernelShape shape) {
  return std::make_unique<DeviceTransferSolver>(
      VoxelSpace(std::move(lattice), doublePrecision, std::move(device), shape), std::move(rays));
}

std::unique_ptr<Simulation> startRadiativeOnDevice(const RadiativeProblem& problem,
                                                   const Parameters& parameters,
                                                   const std::shared_ptr<Device>& device) {
  // On rusticl 22.3 the processor's shape of these kernels gives wrong numbers, and the other shape right
  // ones.
  const KernelShape shape =
      device->info().platform == "rusticl" ? KernelShape::Gpu : shapeFor(device->info());
  return problem.start(
      parameters, makeDeviceTransferSolver(problem.mediumBuilder().lattice(), problem.rays(),
                                           parameters.text("solver.precision") == "double", device, shape));
}

}  // namespace rotorlab
