#include "core/radiative/radiative.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/geometry/vectors.h"
#include "core/radiative/caveats.h"
#include "core/simulation/record_table.h"

namespace rotorlab {
namespace {

IterationMethod methodOf(const Parameters& parameters) {
  const std::map<std::string, Splitting> splittings = {
      {"27-point", Splitting::Neighbours}, {"diagonal", Splitting::Diagonal}, {"lambda", Splitting::Nothing}};
  const std::map<std::string, Acceleration> accelerations = {
      {"anderson", Acceleration::Anderson}, {"ng", Acceleration::Ng}, {"none", Acceleration::None}};
  return {splittings.at(parameters.text("solver.operator")),
          accelerations.at(parameters.text("solver.acceleration")), parameters.number("solver.tolerance")};
}

/// Short, for the legend of a narrow chart.
std::string attemptLabel(const Parameters& parameters) {
  const std::map<std::string, std::string> words = {
      {"27-point", "27"}, {"diagonal", "Diag"}, {"lambda", "Λ"}, {"anderson", "+A"},
      {"ng", "+Ng"},      {"none", ""},         {"planes", ""},  {"characteristics", " char"}};
  std::string label;
  for (const char* key : {"solver.operator", "solver.acceleration", "solver.formal"})
    label += words.at(parameters.text(key));
  return parameters.contains("medium.epsilon")
             ? fmt::format("{}, ε {:.2g}", label, parameters.number("medium.epsilon"))
             : label;
}

auto bodyTable() {
  return recordTable("bodies", {"x", "y", "z", "radius", "optical_depth", "epsilon", "brightness"},
                     [](auto& row) {
                       return std::tie(row.centre.x, row.centre.y, row.centre.z, row.radius, row.thickness,
                                       row.epsilon, row.brightness);
                     });
}

auto iterationTable() {
  return recordTable("progress",
                     {"tick", "iterations", "change", "H_bottom", "H_top", "absorbed", "turnover",
                      "has_converged", "starts_over"},
                     [](auto& row) {
                       return std::tie(row.tick, row.iterations, row.change, row.budget.bottom,
                                       row.budget.top, row.budget.absorbed, row.budget.turnover,
                                       row.hasConverged, row.startsOver);
                     });
}

auto planeTable() {
  return recordTable(
      "planes", {"J", "S", "J_beam", "absorbed", "exchanged", "J_min", "J_max", "S_max"}, [](auto& row) {
        return std::tie(row.meanIntensity, row.source, row.sunlight, row.absorbed, row.exchanged,
                        row.lowestIntensity, row.highestIntensity, row.largestSource);
      });
}

}  // namespace

Radiative::Radiative(std::shared_ptr<const RadiativeProblem> problem, Parameters parameters,
                     std::unique_ptr<TransferSolver> solver)
    : problem_(std::move(problem)), parameters_(std::move(parameters)), solver_(std::move(solver)) {
  noteChange(true);
  refreshMedium();
}

void Radiative::noteChange(bool startsOver) {
  medium_.reset();
  exact_.reset();
  plots_.clear();
  iteration_.forget();
  progress_.hasConverged = false;
  progress_.startsOver = progress_.startsOver || startsOver;
  convergence_.begin(progress_.startsOver ? attemptLabel(parameters_) : "After edit");
}

void Radiative::update(const Parameters& parameters) {
  bool changes = false;
  bool startsOver = false;
  for (const std::string& key : parameters.keys()) {
    if (parameters.value(key) == parameters_.value(key) || key.starts_with("image.") ||
        key.starts_with("output."))
      continue;
    changes = true;
    startsOver =
        startsOver || key.starts_with("solver.") || key == "medium.epsilon" || key == "medium.temperature";
  }
  parameters_ = parameters;
  plots_.clear();
  if (changes) noteChange(startsOver);
  if (medium_) tellCaveats();
}

void Radiative::tellCaveats() {
  std::set<std::string> subjects;
  for (const auto& [subject, caveat] : caveatsOf(parameters_, lattice(), *medium_)) {
    if (!toldOf_.contains(subject)) notices_.push_back(caveat);
    subjects.insert(subject);
  }
  toldOf_ = std::move(subjects);
}

void Radiative::apply(const Event& event) {
  std::visit([this](const auto& action) { perform(action); }, event.as<radiative_action::Any>());
}

void Radiative::perform(const Body& body) {
  if (std::string caveat = caveatOf(body, lattice()); !caveat.empty()) notices_.push_back(std::move(caveat));
  bodies_.push_back(body);
  noteChange(false);
}

void Radiative::perform(const radiative_action::Erase& erase) {
  if (bodies_.empty()) {
    notices_.emplace_back("There is no lamp or cloud to erase.");
    return;
  }
  bodies_.erase(std::ranges::min_element(bodies_, {}, [&](const Body& body) {
    return glm::distance(vectorOf(body.centre), vectorOf(erase.place));
  }));
  noteChange(false);
}

void Radiative::refreshMedium() {
  if (medium_) return;
  const auto medium =
      std::make_shared<const Medium>(problem_->mediumBuilder().mediumOf(parameters_, bodies_));
  solver_->setMedium(medium, parameters_.text("solver.formal") == "planes" ? Tracing::Planes : Tracing::Rays);
  medium_ = medium;
  tellCaveats();

  const std::size_t columns = lattice().planeSize();
  const double share = 1 / static_cast<double>(columns);
  layers_.assign(lattice().heights.size(), {});
  std::vector<PlaneTally> start(layers_.size());
  for (std::size_t plane = 0; plane < layers_.size(); ++plane) {
    for (std::size_t voxel = plane * columns; voxel < (plane + 1) * columns; ++voxel) {
      layers_[plane].extinction += share * medium->extinction[voxel];
      layers_[plane].thermal += share * medium->thermal[voxel];
    }
    const auto [low, high] =
        std::ranges::minmax(std::span(medium->thermal).subspan(plane * columns, columns));
    start[plane] = {.meanIntensity = layers_[plane].thermal,
                    .source = layers_[plane].thermal,
                    .lowestIntensity = low,
                    .highestIntensity = high,
                    .largestSource = high};
  }
  const auto [least, most] = std::ranges::minmax(medium->extinction);
  extinctionRange_ = {least, most};
  if (!progress_.startsOver) return;
  planes_ = start;
  for (const std::size_t array : {stored::source, stored::meanIntensity})
    solver_->write(array, medium->thermal);
}

void Radiative::advance(Tick ticks, Series& series) {
  for (Tick done = 0; done < ticks; ++done) {
    if (!progress_.hasConverged) iterate();
    const Budget& budget = progress_.budget;
    std::vector row = {static_cast<double>(++progress_.tick),
                       progress_.change,
                       budget.bottom,
                       budget.top,
                       budget.absorbed,
                       budget.imbalance(),
                       lowestIntensity()};
    if (lattice().isOpen) row.push_back(budget.sides);
    series.addRow(row);
  }
}

void Radiative::iterate() {
  constexpr double tolerableError = 0.1;
  refreshMedium();
  progress_.startsOver = false;
  plots_.clear();
  const Iteration::Outcome outcome = iteration_.step(*solver_, methodOf(parameters_));
  updates_ +=
      static_cast<double>(lattice().grid.nodeCount() * problem_->rays().size() * medium_->bands.size());
  progress_.iterations += 1;
  const double changeBefore = std::exchange(progress_.change, outcome.change);
  progress_.budget = Budget::of(lattice(), *medium_, outcome.tally);
  if (!std::isfinite(outcome.change + progress_.budget.bottom + progress_.budget.top +
                     progress_.budget.absorbed)) {
    throw RunError(
        fmt::format("The iteration diverged after {} steps, and did not converge. Try another operator or "
                    "acceleration, or soften the "
                    "medium's edges.",
                    convergence_.iterations() + 1));
  }
  planes_ = outcome.tally.planes;
  convergence_.add(outcome.change);
  progress_.hasConverged = outcome.hasConverged;
  if (outcome.hasConverged && lattice().isOpen)
    progress_.budget = Budget::ofOpenBox(lattice(), *medium_, *solver_);
  if (outcome.hasConverged && convergence_.iterations() > 1 &&
      parameters_.text("solver.acceleration") == "none") {
    if (std::string caveat = caveatOnSlowIteration(changeBefore, outcome.change); !caveat.empty())
      notices_.push_back(std::move(caveat));
  }
  if (!outcome.hasConverged || progress_.budget.errorShare() <= tolerableError || toldOf_.contains("shallow"))
    return;
  if (layers_.front().thermal > 100 * layers_.back().thermal &&
      layers_.front().extinction * lattice().thicknessOf(0) > thickCell) {
    notices_.emplace_back(
        "The energy budget cannot be checked, since what the deep, hot layers absorb is lost in their "
        "rounding. "
        "That does not spoil J, S or the spectrum. For a budget, end the medium at a smaller optical depth.");
    return;
  }
  notices_.push_back(fmt::format(
      "The energy budget is off by {:.0f} %, so a surface is probably unresolved: light enters cells that "
      "are many optical "
      "depths thick. Use a finer grid or softer edges, for at most one optical depth in the outer cells.",
      100 * progress_.budget.errorShare()));
}

double Radiative::lowestIntensity() const {
  return std::ranges::min(planes_, {}, &PlaneTally::lowestIntensity).lowestIntensity;
}

std::string Radiative::shortfall() const {
  if (progress_.hasConverged) return {};
  return fmt::format(
      "The run did not converge in {} iterations: the last changed S by {:.2g}, and the tolerance is {:g}. "
      "Raise --until, or use the "
      "27-point operator with Anderson's acceleration.",
      convergence_.iterations(), progress_.change, parameters_.number("solver.tolerance"));
}

Snapshot Radiative::save() {
  refreshMedium();
  Snapshot snapshot;
  const Grid& grid = lattice().grid;
  const DatasetLayout voxels{.unit = "the unit of B",
                             .shape = {static_cast<std::size_t>(grid.nz), static_cast<std::size_t>(grid.ny),
                                       static_cast<std::size_t>(grid.nx)}};
  snapshot.put("state/S", solver_->read(stored::source), voxels);
  snapshot.put("state/J", solver_->read(stored::meanIntensity), voxels);
  bodyTable().put(snapshot, bodies_);
  iterationTable().put(snapshot, std::vector{progress_});
  if (lattice().isOpen) snapshot.put("H_sides", std::vector{progress_.budget.sides});
  planeTable().put(snapshot, planes_);
  iteration_.save(*solver_, snapshot, voxels);
  convergence_.save(snapshot);
  return snapshot;
}

void Radiative::restore(const Snapshot& snapshot) {
  bodies_ = bodyTable().get<Body>(snapshot);
  progress_ = iterationTable().get<Progress>(snapshot).at(0);
  if (lattice().isOpen) progress_.budget.sides = snapshot.get<double>("H_sides").at(0);
  exact_.reset();
  plots_.clear();
  medium_.reset();
  refreshMedium();
  planes_ = planeTable().get<PlaneTally>(snapshot);
  solver_->write(stored::source, snapshot.get<double>("state/S"));
  solver_->write(stored::meanIntensity, snapshot.get<double>("state/J"));
  iteration_.restore(*solver_, snapshot);
  convergence_.restore(snapshot);
}

Snapshot Radiative::upgraded(Snapshot formatOne) {
  struct OldBudget {
    double bottom;
    double top;
    double absorbed;
    double turnover;
  };
  struct OldProgress {
    std::int64_t tick;
    double iterations;
    double change;
    OldBudget budget;
    std::uint8_t hasConverged;
    std::uint8_t startsOver;
  };
  iterationTable().upgrade<OldProgress>(formatOne);
  bodyTable().upgradeNumbers(formatOne);
  planeTable().upgradeNumbers(formatOne);
  Iteration::upgrade(formatOne);
  Convergence::upgrade(formatOne);
  return formatOne;
}

std::vector<std::string> Radiative::takeNotices() {
  return std::exchange(notices_, {});
}

}  // namespace rotorlab
