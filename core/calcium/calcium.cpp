#include "core/calcium/calcium.h"

#include <fmt/core.h>

#include <numeric>
#include <utility>

#include "core/calcium/step_cycle.h"
#include "core/geometry/vectors.h"
#include "core/simulation/agenda.h"
#include "core/simulation/record_table.h"
#include "core/simulation/solver_parameters.h"

namespace rotorlab {
namespace {

auto progressTable() {
  return recordTable("progress",
                     {"tick", "pulse_pressed_ms", "probes_placed", "peak_mean_Ca_uM", "imbalance_uM"},
                     [](auto& row) {
                       return std::tie(row.tick, row.pressed, row.probesPlaced, row.peakMean, row.imbalance);
                     });
}

auto probeTable() {
  return recordTable("probes", {"x_um", "y_um", "z_um"},
                     [](auto& row) { return std::tie(row.x, row.y, row.z); });
}

auto sparkTable() {
  return recordTable("sparks", {"x_um", "y_um", "z_um", "rate_uM_um3_per_ms", "end_ms"}, [](auto& row) {
    return std::tie(row.place.x, row.place.y, row.place.z, row.rate, row.end);
  });
}

bool pulsesMerge(const Parameters& parameters) {
  return parameters.number("clamp.count") > 1 &&
         parameters.number("clamp.duration") > parameters.number("clamp.period");
}

}  // namespace

Calcium::Calcium(std::shared_ptr<const CalciumProblem> problem, const Parameters& parameters,
                 std::unique_ptr<CalciumSolver> solver)
    : problem_(std::move(problem)),
      solver_(std::move(solver)),
      nodeCount_(nodes().nodeCount()),
      notices_(problem_->cytosol().warnings()) {
  for (std::size_t node = 0; node < nodes().volumes.size(); ++node) {
    if (nodes().hasMembrane(node)) onMembrane_.push_back(static_cast<std::int32_t>(node));
  }
  // In the paper's box: beside the tubule, far from it, under the outer membrane, and in the deep corner.
  const Point box = problem_->cytosol().shape().box;
  const auto scaled = [&](double x, double y, double z) {
    return Point{x / 2 * box.x, y / 2 * box.y, z / 7 * box.z};
  };
  if (problem_->cytosol().shape().hasOuterMembrane) {
    for (const Point place :
         {scaled(1.2, 1, 3.6), scaled(0.2, 0.2, 3.6), scaled(0.2, 0.2, 6.8), scaled(0.2, 0.2, 0.2)})
      addProbe(place);
  }
  scan_.place(scaled(1.2, 1, 0), scaled(1.2, 1, 7), nodes().grid.spacing);
  update(parameters);
  sendSampledNodes();
}

void Calcium::update(const Parameters& parameters) {
  const bool wasReversed = membranes_.leakIsReversed();
  if (pulsesMerge(parameters) && (stepsPerTick_ == 0 || !pulsesMerge(parameters_))) {
    notices_.emplace_back(
        "clamp.duration is longer than clamp.period, so each pulse is cut short by the next, and the voltage "
        "never returns to clamp.hold between them.");
  }
  parameters_ = parameters;
  chemistry_ = Chemistry::of(parameters);
  membranes_ = Membranes(parameters, nodes());
  clamp_ = Clamp(parameters, progress_.pressed);
  stepsPerTick_ = stepsPerTick(clock(), parameters.number("solver.dt"), problem_->stableStep(parameters),
                               stepsPerTick_, notices_);
  solver_->configure(chemistry_);
  if (membranes_.leakIsReversed() && !wasReversed) {
    notices_.emplace_back(
        "At rest the exchanger now brings in more calcium than the pump removes, so the leak that balances "
        "them runs "
        "uphill, as no real one can. Lower ncx.na_in or clamp.hold.");
  }
}

void Calcium::addProbe(Point place) {
  const std::size_t slot = progress_.probesPlaced++ % calciumProbeCount;
  probes_[slot] = place;
  noteIfOutsideCytosol(fmt::format("Probe P{}", slot + 1), place);
}

void Calcium::noteIfOutsideCytosol(const std::string& what, Point place) {
  glm::dvec3 used(0);
  for (const NodeShare part : nodes().spreadOver(place))
    used += part.share * vectorOf(nodes().positionOf(static_cast<std::size_t>(part.node)));
  // Beside a membrane the nodes lie up to a spacing away, and that is no move.
  const double distance = glm::distance(used, vectorOf(place));
  if (distance <= 1.001 * nodes().grid.spacing) return;
  notices_.push_back(
      fmt::format("{} at ({:.3g}, {:.3g}, {:.3g}) µm is outside the cytosol, so it is moved {:.2g} µm, "
                  "to ({:.3g}, {:.3g}, {:.3g}) µm.",
                  what, place.x, place.y, place.z, distance, used.x, used.y, used.z));
}

void Calcium::perform(const calcium_action::Probe& probe) {
  if (progress_.probesPlaced >= calciumProbeCount) {
    notices_.push_back(
        fmt::format("There are only {} probes, so at {} ms P{} is moved to the new place, and its "
                    "column goes on from there. clear-probes frees them all.",
                    calciumProbeCount, now(), progress_.probesPlaced % calciumProbeCount + 1));
  }
  addProbe(probe.place);
}

void Calcium::apply(const Event& event) {
  std::visit([this](const auto& action) { perform(action); }, event.as<calcium_action::Any>());
  sendSampledNodes();
}

void Calcium::perform(const calcium_action::Spark& spark) {
  constexpr double amountOfAPicoampere = 1e6 / (2 * 96487);  // µM·µm³/ms
  sparks_.push_back({spark.place, spark.current * amountOfAPicoampere, now() + spark.duration});
  noteIfOutsideCytosol("The spark", spark.place);
  sendSparks();
}

void Calcium::perform(const calcium_action::Scan& scan) {
  if (vectorOf(scan.from) == vectorOf(scan.to)) {
    notices_.emplace_back("A line scan needs two ends. Drag from one to the other.");
  } else {
    scan_.place(scan.from, scan.to, nodes().grid.spacing);
  }
}

void Calcium::perform(calcium_action::Pulse /*pulse*/) {
  progress_.pressed = now();
  clamp_ = Clamp(parameters_, progress_.pressed);
}

void Calcium::sendSparks() {
  std::vector<double> rates(sparks_.empty() ? 0 : nodes().volumes.size());
  for (const Spark& spark : sparks_) {
    for (const NodeShare part : nodes().spreadOver(spark.place)) {
      const auto node = static_cast<std::size_t>(part.node);
      rates[node] += spark.rate * part.share / nodes().volumes[node];
    }
  }
  solver_->setRelease(rates);
}

void Calcium::sendSampledNodes() {
  const Grid& grid = nodes().grid;
  const std::optional<Microscope> microscope = Microscope::of(parameters_);
  const auto siteAt = [&](NodeIndex site) {
    return NodeShare{static_cast<std::int32_t>(grid.nodeAt(site)), nodes().volumes[grid.nodeAt(site)]};
  };
  sampler_ = {};
  for (const Point probe : std::span(probes_).first(probesInUse()))
    sampler_.add(nodes().interpolationAt(probe));
  for (const Point point : scan_.points()) {
    const glm::ivec3 site =
        glm::min(glm::ivec3(glm::round(vectorOf(point) / grid.spacing)), lastNodeOf(grid));
    const Blend sharp =
        problem_->cytosol().eighthsAt(nodeOf(site)) > 0 ? nodes().interpolationAt(point) : Blend();
    sampler_.add(sharp);
    sampler_.add(microscope && !sharp.empty()
                     ? microscope->blendAt(point, {grid.nx, grid.ny, grid.nz},
                                           {grid.spacing, grid.spacing, grid.spacing}, siteAt)
                     : sharp);
  }
  std::vector<std::int32_t> sampled = onMembrane_;
  std::ranges::copy(sampler_.nodes(), std::back_inserter(sampled));
  solver_->setSampledNodes(sampled);
}

void Calcium::advance(Tick ticks, Series& series) {
  for (const Tick last = progress_.tick + ticks; progress_.tick < last;) {
    // Steps end on the edges of pulses and sparks. The margin keeps an edge from being met twice.
    const double margin = 1e-6 * clock().timeAt(1);
    const double end = clock().timeAt(progress_.tick + 1);
    for (double from = now(); from < end - margin;) {
      double to = std::min(end, clamp_.nextEdge(from + margin));
      for (const Spark& spark : sparks_) to = std::min(to, spark.end);
      stepThrough(from, to);
      if (std::erase_if(sparks_, [&](const Spark& spark) { return spark.end <= to + margin; }) > 0)
        sendSparks();
      from = to;
    }
    ++progress_.tick;
    record(series);
  }
}

void Calcium::stepThrough(double from, double to) {
  const StepCycle cycle = StepCycle::of(parameters_);
  const int cycles =
      std::max(1, static_cast<int>(
                      std::ceil((to - from) * clock().ticksPerUnit * stepsPerTick_ / cycle.length() - 1e-3)));
  const double span = (to - from) / cycles;
  for (int i = 0; i < cycles; ++i) {
    const double middle = from + (i + 0.5) * span;
    const Drive drive = membranes_.driveAt(clamp_.voltageAt(middle), clamp_.channelFluxAt(middle));
    for (const double share : cycle.shares) solver_->step(share * span / cycle.length(), drive);
  }
  steps_ += cycles * cycle.length();
}

void Calcium::record(Series& series) {
  const CalciumObservation seen = solver_->observe();
  if (!seen.isValid) failOnNegative();
  const Amounts rest = chemistry_.atRest();
  std::vector<double> calcium;
  std::vector<double> brightness;
  const std::span sampledCalcium = std::span(seen.calcium).subspan(onMembrane_.size());
  const std::span sampledDye = std::span(seen.dye).subspan(onMembrane_.size());
  for (std::size_t point = 0; point < scan_.points().size(); ++point) {
    calcium.push_back(sampler_.valueOf(blendOfScan(point), sampledCalcium));
    if (rest[amount::dye] > 0)
      brightness.push_back(sampler_.valueOf(blendOfScan(point) + 1, sampledDye) / rest[amount::dye]);
  }
  scan_.add(now(), calcium, brightness, notices_);

  std::vector<double> row = {now()};
  for (std::size_t i = 0; i <= amount::crossed; ++i) row.push_back(rest[i] + seen.rise[i]);
  for (std::size_t probe = 0; probe < calciumProbeCount; ++probe)
    row.push_back(probe < probesInUse() ? sampler_.valueOf(probe, sampledCalcium) : std::nan(""));
  const double voltage = clamp_.voltageAt(now());
  const PathFluxes fluxes =
      membranes_.meanFluxes(nodes(), onMembrane_, seen.calcium, voltage, clamp_.channelFluxAt(now()));
  const double gained = std::reduce(seen.rise.begin(), seen.rise.begin() + amount::crossed);
  progress_.imbalance = gained - seen.rise[amount::crossed] - seen.rise[amount::released];
  progress_.peakMean = std::max(progress_.peakMean, row[1]);
  row.insert(row.end(), {voltage, fluxes.channels, fluxes.exchanger, fluxes.pump, fluxes.leak,
                         seen.rise[amount::released], gained, progress_.imbalance});
  series.addRow(row);
}

void Calcium::failOnNegative() {
  const std::vector<FieldInfo>& fields = problem_->description().fields();
  std::string what = "A concentration is no longer a number";
  for (std::size_t index = fields.size(); index-- > 0;) {
    const std::shared_ptr<const Field> field = solver_->field(index);
    const std::span<const float> values = field->values();
    float lowest = 0;
    for (std::size_t node = 0; node < values.size(); ++node) {
      if (nodes().volumes[node] == 0 || values[node] >= lowest || std::isnan(lowest)) continue;
      lowest = values[node];
      const Point place = nodes().positionOf(node);
      what = fmt::format("{} {} at ({:.4g}, {:.4g}, {:.4g}) µm", fields[index].key,
                         std::isnan(lowest) ? "blew up" : fmt::format("fell to {:.3g} µM", lowest), place.x,
                         place.y, place.z);
    }
  }
  const char* remedy = nodes().shifts.empty()
                           ? "Weaken the spark or the pump, or shorten solver.dt."
                           : "Scattered nodes undershoot beside a steep rise; set meshless.scatter to 0.";
  throw RunError(
      fmt::format("{} by {} ms, and a concentration cannot be negative. {}", what, now(),
                  membranes_.leakIsReversed() ? "The leak runs uphill; lower ncx.na_in." : remedy));
}

Snapshot Calcium::save() {
  Snapshot snapshot;
  snapshot.put("state/amounts", solver_->state(), {.unit = "µM", .shape = solver_->stateShape()});
  progressTable().put(snapshot, std::vector{progress_});
  probeTable().put(snapshot, std::vector(probes_.begin(), probes_.end()));
  sparkTable().put(snapshot, sparks_);
  scan_.save(snapshot);
  return snapshot;
}

void Calcium::restore(const Snapshot& snapshot) {
  solver_->load(snapshot.get<double>("state/amounts"));
  progress_ = progressTable().get<Progress>(snapshot).at(0);
  const std::vector<Point> probes = probeTable().get<Point>(snapshot);
  for (std::size_t probe = 0; probe < probes_.size(); ++probe) probes_[probe] = probes.at(probe);
  sparks_ = sparkTable().get<Spark>(snapshot);
  scan_.restore(snapshot);
  clamp_ = Clamp(parameters_, progress_.pressed);
  sendSparks();
  sendSampledNodes();
}

PackedFields::Packing Calcium::packingOf(std::size_t index) const {
  Packing packing{"state/amounts", std::vector<std::int64_t>(nodes().volumes.size(), -1)};
  for (std::size_t site = 0; site < packing.places.size(); ++site) {
    if (nodes().volumes[site] > 0)
      packing.places[site] = static_cast<std::int64_t>(solver_->placeInState(index, site));
  }
  return packing;
}

Snapshot Calcium::upgraded(Snapshot formatOne) {
  struct OldProgress {
    std::int64_t tick;
    double pressed;
    std::uint64_t probesPlaced;
    std::array<std::array<double, 3>, 8> probes;
    double peakMean;
    double imbalance;
  };
  std::vector<Point> probes;
  for (const OldProgress& progress : formatOne.formatOneRecords<OldProgress>("progress")) {
    for (const auto [x, y, z] : progress.probes) probes.push_back({x, y, z});
  }
  probeTable().put(formatOne, probes);
  progressTable().upgrade<OldProgress>(formatOne);
  sparkTable().upgradeNumbers(formatOne);
  LineScan::upgrade(formatOne);
  return formatOne;
}

OutputData Calcium::output(const OutputSpec& spec, std::size_t index) {
  return makeOutput(
      spec,
      [&](const GridOutput& grid) {
        return GridField{{solver_->field(index), grid.fields.at(index), overlay()}, solid()};
      },
      [&](const PlotOutput&) { return scan_.plot(index, chartSpanOf(problem_->description())); },
      [&](const SummaryOutput&) { return scan_.sparkResults(); },
      [&](const AidOutput&) {
        if (names_.empty()) names_ = problem_->cytosol().namesOfParts();
        return Aid{.role = Aid::Role::Names, .markers = names_};
      },
      [&](const TablesOutput&) {
        std::vector<bool> isInside(scan_.points().size());
        for (std::size_t point = 0; point < isInside.size(); ++point)
          isInside[point] = !sampler_.isEmpty(blendOfScan(point));
        return scan_.tables(isInside);
      });
}

Overlay Calcium::overlay() const {
  Overlay overlay{.trails = {{{scan_.points().front(), scan_.points().back()}, neutralColour, false}},
                  .caption = fmt::format("clamped at {:g} mV", clamp_.voltageAt(now()))};
  for (std::size_t probe = 0; probe < probesInUse(); ++probe)
    overlay.markers.push_back({Marker::Shape::Target, probes_[probe], 0, static_cast<int>(probe + 1),
                               fmt::format("P{}", probe + 1)});
  for (const Spark& spark : sparks_)
    overlay.markers.push_back({Marker::Shape::Dot, spark.place, 0, accentColour});
  return overlay;
}

std::shared_ptr<const Solid> Calcium::solid() {
  if (!solid_) solid_ = std::make_shared<Solid>(problem_->cytosol().solid());
  return solid_;
}

std::vector<std::string> Calcium::idleColumns(const Agenda& agenda) const {
  std::size_t placed = problem_->cytosol().shape().hasOuterMembrane ? 4 : 0;
  std::size_t waiting = 0;  // These may come after any clearing.
  std::size_t most = placed;
  for (const Event* event : agenda.events()) {
    if (event->action == "probe") ++(event->condition ? waiting : placed);
    if (event->action == "clear-probes" && !event->condition) placed = 0;
    most = std::max(most, placed + waiting);
  }
  std::vector<std::string> idle;
  idle.reserve(calciumProbeCount);
  while (++most <= calciumProbeCount) idle.push_back(fmt::format("Ca_P{}_uM", most));
  return idle;
}

Statistics Calcium::statistics() const {
  const auto sum = [](const std::vector<double>& values) {
    return std::reduce(values.begin(), values.end());
  };
  Statistics result = solver_->statistics();
  result.method = (nodes().fractions.empty() ? "meshless, " : "finite volumes, ") + result.method;
  result.nodes = nodeCount_;
  result.updates = steps_ * static_cast<double>(nodeCount_);
  result.results = {
      {"dt_ms", clock().timeAt(1) / stepsPerTick_},  {"peak_mean_Ca_uM", progress_.peakMean},
      {"imbalance_uM", progress_.imbalance},         {"volume_um3", sum(nodes().volumes)},
      {"tubule_area_um2", sum(nodes().tubuleAreas)}, {"outer_area_um2", sum(nodes().outerAreas)}};
  return result;
}

std::vector<std::string> Calcium::takeNotices() {
  return std::exchange(notices_, {});
}

}  // namespace rotorlab
