#include "core/calcium/whole_cell/whole_cell.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "core/geometry/trilinear.h"
#include "core/simulation/solver_parameters.h"

namespace rotorlab {
namespace {

/// The first blends of the sampler.
enum ProbeBlend : std::uint8_t { HomeBlend, JunctionBlend, CleftBlend, OpenBlend, ProbeBlendCount };

/// Trilinear, between the voxels' centres.
Blend interpolationIn(const UnitLattice& lattice, std::size_t quantity, Point place) {
  const glm::ivec3 last = vectorOf(lattice.voxels()) - 1;
  const glm::dvec3 at = glm::min(vectorOf(place) / vectorOf(UnitLattice::voxelSize), glm::dvec3(last));
  Blend blend;
  forEachCornerRound(at, last, [&](NodeIndex voxel, double share) {
    blend.push_back({static_cast<std::int32_t>(lattice.placeOfVoxel(quantity, voxel)), share});
  });
  return blend;
}

constexpr double scanSpacing = UnitLattice::voxelSize.x / 2;

}  // namespace

WholeCell::WholeCell(std::shared_ptr<const WholeCellProblem> problem, Parameters parameters,
                     std::unique_ptr<ReleaseSolver> solver)
    : problem_(std::move(problem)),
      parameters_(std::move(parameters)),
      model_(ReleaseModel::of(parameters_)),
      solver_(std::move(solver)) {
  stepsPerTick_ = stepsPerTick(clock(), parameters_.number("solver.dt"), HUGE_VAL, 0, notices_);
  solver_->configure(model_);
  std::vector<double> state;
  for (const double value : restingUnit()) state.insert(state.end(), lattice().unitCount(), value);
  for (std::size_t unit = 0; unit < lattice().unitCount(); ++unit)
    state[lattice().placeOf(unit_array::clock, unit)] = TransitionDraw(problem_->seed(), unit, 0, 0).clock;
  solver_->load(state);

  const Grid& units = lattice().units;
  progress_.probe = units.nodeAt(units.nx / 2, units.ny / 2, units.nz / 2);
  const Point middle = lattice().cleftOf(progress_.probe);
  scan_.place({0, middle.y, middle.z},
              {(lattice().voxels().x - 1) * UnitLattice::voxelSize.x, middle.y, middle.z}, scanSpacing);
  sendSampledPlaces();
}

void WholeCell::update(const Parameters& parameters) {
  const double factor = parameters.number("sr.load") / parameters_.number("sr.load");
  parameters_ = parameters;
  model_ = ReleaseModel::of(parameters);
  solver_->configure(model_);
  if (factor != 1) scaleLoad(factor);
}

void WholeCell::scaleLoad(double factor) {
  using namespace unit_array;
  std::vector<double> state = solver_->state();
  for (std::size_t unit = 0; unit < lattice().unitCount(); ++unit) {
    for (std::size_t corner = 0; corner < corners; ++corner)
      state[lattice().placeOf(ofVoxel(network, corner), unit)] *= factor;
    double& total = state[lattice().placeOf(junctionalTotal, unit)];
    total = model_.totalInJunction(factor * model_.freeInJunction(total));
  }
  solver_->load(state);
}

void WholeCell::apply(const Event& event) {
  std::visit([this](const auto& action) { perform(action); }, event.as<whole_cell_action::Any>());
}

std::size_t WholeCell::unitNearest(Point place) const {
  const glm::dvec3 at =
      (vectorOf(place) - vectorOf(lattice().cleftOf(0))) / (2.0 * vectorOf(UnitLattice::voxelSize));
  return lattice().units.nodeAt(
      nodeOf(glm::clamp(glm::ivec3(glm::round(at)), glm::ivec3(0), lastNodeOf(lattice().units))));
}

void WholeCell::openReceptors(const std::vector<std::size_t>& units, double count) {
  std::vector<double> state = solver_->state();
  double opened = 0;
  for (const std::size_t unit : units) {
    double& closed = state[lattice().placeOf(unit_array::closedFree, unit)];
    const double moved = std::min(count, closed);
    closed -= moved;
    state[lattice().placeOf(unit_array::openFree, unit)] += moved;
    opened += moved;
  }
  solver_->load(state);
  if (const double wanted = count * static_cast<double>(units.size()); opened < 0.9 * wanted) {
    notices_.push_back(fmt::format(
        "At {:g} ms only {} of {} receptors could be opened. The others are open already, or bound to "
        "calsequestrin, as they are after a wave or at a low load.",
        now(), opened, wanted));
  }
}

void WholeCell::startWaveIn(const std::vector<std::size_t>& units, double receptors) {
  openReceptors(units, receptors);
  const auto planeOf = [&](std::size_t unit) { return lattice().units.indexOf(unit).x; };
  const auto [first, last] = std::ranges::minmax(units, {}, planeOf);
  waveTimer_.start(planeOf(first), planeOf(last), lattice().units.nx);
}

void WholeCell::perform(const whole_cell_action::Spark& spark) {
  perform(whole_cell_action::Probe{spark.place});
  openReceptors({progress_.probe}, spark.receptors);
}

void WholeCell::perform(const whole_cell_action::Wave& wave) {
  const std::size_t nearest = unitNearest(wave.place);
  std::vector<std::size_t> units;
  for (std::size_t unit = 0; unit < lattice().unitCount(); ++unit) {
    if (unit == nearest ||
        glm::distance(vectorOf(lattice().cleftOf(unit)), vectorOf(wave.place)) <= wave.radius)
      units.push_back(unit);
  }
  startWaveIn(units, wave.receptors);
}

void WholeCell::perform(const whole_cell_action::WaveFromEnd& wave) {
  std::vector<std::size_t> units;
  for (std::size_t unit = 0; unit < lattice().unitCount(); ++unit) {
    if (lattice().units.indexOf(unit).x < wave.planes) units.push_back(unit);
  }
  startWaveIn(units, wave.receptors);
}

void WholeCell::perform(const whole_cell_action::Cut& cut) {
  std::vector<double> state = solver_->state();
  waveTimer_.stop();
  const auto rest = restingUnit();
  for (std::size_t unit = 0; unit < lattice().unitCount(); ++unit) {
    if (lattice().cleftOf(unit).y < cut.y) continue;
    for (std::size_t array = 0; array < unit_array::clock; ++array)
      state[lattice().placeOf(array, unit)] = rest[array];
  }
  solver_->load(state);
}

void WholeCell::perform(const whole_cell_action::Probe& probe) {
  progress_.probe = unitNearest(probe.place);
  sendSampledPlaces();
}

void WholeCell::perform(const whole_cell_action::Scan& scan) {
  if (vectorOf(scan.from) == vectorOf(scan.to)) {
    notices_.emplace_back("A line scan needs two ends. Drag from one to the other.");
    return;
  }
  scan_.place(scan.from, scan.to, scanSpacing);
  sendSampledPlaces();
}

void WholeCell::sendSampledPlaces() {
  using namespace unit_array;
  const auto atProbe = [&](std::size_t array, double share) {
    return NodeShare{static_cast<std::int32_t>(lattice().placeOf(array, progress_.probe)), share};
  };
  const auto dyeAt = [&](NodeIndex voxel) {
    return NodeShare{static_cast<std::int32_t>(lattice().placeOfVoxel(Dye, voxel)), 1};
  };
  sampler_ = {};
  sampler_.add({atProbe(ofVoxel(Free, homes[0]), 0.5), atProbe(ofVoxel(Free, homes[1]), 0.5)});
  sampler_.add({atProbe(junctionalTotal, 1)});
  sampler_.add({atProbe(cleft, 1)});
  sampler_.add({atProbe(openFree, 1), atProbe(openBound, 1)});
  const std::optional<Microscope> microscope = Microscope::of(parameters_);
  for (const Point point : scan_.points()) {
    sampler_.add(interpolationIn(lattice(), Free, point));
    sampler_.add(microscope ? microscope->blendAt(point, lattice().voxels(), UnitLattice::voxelSize, dyeAt)
                            : interpolationIn(lattice(), Dye, point));
  }
  solver_->setSampledPlaces(sampler_.nodes());
}

void WholeCell::advance(Tick ticks, Series& series) {
  for (Tick done = 0; done < ticks; ++done) {
    solver_->step(static_cast<std::uint64_t>(progress_.tick++ * stepsPerTick_ + 1), stepsPerTick_,
                  clock().timeAt(1) / stepsPerTick_);
    record(series);
  }
}

void WholeCell::record(Series& series) {
  using namespace unit_array;
  const std::vector<double> sums = solver_->planeSums();
  if (!std::ranges::all_of(sums, [](double sum) { return std::isfinite(sum); }))
    throw RunError(fmt::format(
        "A concentration blew up by {} ms. Shorten solver.dt, or lower sr.load or the buffers.", now()));
  const auto planes = static_cast<std::size_t>(lattice().units.nx);
  const auto voxels = static_cast<double>(corners * lattice().unitCount());
  const auto sumOf = [&](std::size_t first, std::size_t arrays) {
    const std::span part = std::span(sums).subspan(first * planes, arrays * planes);
    return std::reduce(part.begin(), part.end());
  };
  std::vector<double> meansOfPlanes(planes);
  for (std::size_t i = 0; i < corners * planes; ++i)
    meansOfPlanes[i % planes] += sums[i] * static_cast<double>(planes) / voxels;
  const bool wasOver = waveTimer_.isOver();
  waveTimer_.add(now(), meansOfPlanes);
  if (!wasOver && waveTimer_.wasDisturbed())
    notices_.emplace_back(
        "The cell fired by itself ahead of the wave that was started, so wave_speed_um_per_s may be too "
        "high, or missing. Try another seed, or a lower load.");
  double amount = 0;
  for (std::size_t array = 0; array < count; ++array) amount += model_.volumeOf(array) * sumOf(array, 1);

  const std::vector<double> samples = solver_->samples();
  std::vector<double> calcium;
  std::vector<double> brightness;
  const double dark = restingDye();
  for (std::size_t point = 0; point < scan_.points().size(); ++point) {
    calcium.push_back(sampler_.valueOf(ProbeBlendCount + 2 * point, samples));
    if (dark > 0) brightness.push_back(sampler_.valueOf(ProbeBlendCount + 2 * point + 1, samples) / dark);
  }
  scan_.add(now(), calcium, brightness, notices_);

  const double mean = sumOf(ofVoxel(Free, 0), corners) / voxels;
  const double junctional = model_.freeInJunction(sampler_.valueOf(JunctionBlend, samples));
  const double inCleft = sampler_.valueOf(CleftBlend, samples);
  progress_.peakMean = std::max(progress_.peakMean, mean);
  series.addRow({now(), mean, sampler_.valueOf(HomeBlend, samples),
                 sumOf(ofVoxel(network, 0), corners) / voxels, junctional, inCleft,
                 ReleaseModel::picoamperesInRate *
                     model_.release(sampler_.valueOf(OpenBlend, samples), junctional, inCleft),
                 sumOf(openFree, 1) + sumOf(openBound, 1), amount / (voxels * model_.voxelVolume)});
}

}  // namespace rotorlab
