#include "core/psystem/ensemble.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace rotorlab::psystem {
namespace {

/// Welford's running mean and sum of squared deviations.
struct Moments {
  double count = 0;
  double mean = 0;
  double squares = 0;

  void add(double value) {
    const double before = value - mean;
    mean += before / ++count;
    squares += before * (value - mean);
  }
  Ensemble::Spread spread() const { return {mean, std::sqrt(squares / (count - 1))}; }
};

}  // namespace

Ensemble::Ensemble(SolverSetup setup, std::size_t runs) {
  setup.memoryBytes /= static_cast<double>(runs);
  for (std::size_t run = 1; run < runs; ++run) {
    ++setup.semantics.seed;
    members_.push_back({setup.semantics.seed, makeHostSolver(setup)});
    members_.back().solver->load(setup.book->system().start, 0);
  }
}

std::size_t Ensemble::haltedCount() const {
  return static_cast<std::size_t>(
      std::ranges::count_if(members_, [](const Member& member) { return !member.solver->census().canStep; }));
}

std::size_t Ensemble::bytes() const {
  std::size_t sum = 0;
  for (const Member& member : members_) sum += member.solver->statistics().solverBytes;
  return sum;
}

void Ensemble::step() {
  std::vector<std::string> failures(members_.size());
#pragma omp parallel for schedule(dynamic) if (members_.size() > 1)
  for (std::size_t index = 0; index < members_.size(); ++index) {
    Member& member = members_[index];
    if (!member.solver->census().canStep) continue;
    try {
      std::ranges::copy(member.solver->step().emitted, std::back_inserter(member.sentOut));
      tidy(member.sentOut);
      ++member.steps;
    } catch (const std::exception& error) {
      failures[index] = fmt::format("With seed {}: {}", member.seed, error.what());
    }
  }
  for (const std::string& failure : failures) {
    if (!failure.empty()) throw RunError(failure);
  }
}

void Ensemble::edit(const std::function<void(Configuration&)>& change) {
  for (const Member& member : members_) {
    Configuration configuration = member.solver->configuration();
    change(configuration);
    member.solver->load(configuration, member.steps);
  }
}

std::vector<Ensemble::Spread> Ensemble::spreadsOf(const std::vector<ObjectCounter>& counters,
                                                  const Configuration& first, const Multiset& sentOut) const {
  std::vector<Moments> moments(counters.size());
  const auto add = [&](const Configuration& configuration, const Multiset& outside) {
    for (std::size_t i = 0; i < counters.size(); ++i)
      moments[i].add(counters[i].countIn(configuration, outside));
  };
  add(first, sentOut);
  for (const Member& member : members_) add(member.solver->configuration(), member.sentOut);
  std::vector<Spread> spreads(moments.size());
  std::ranges::transform(moments, spreads.begin(), &Moments::spread);
  return spreads;
}

DataTable Ensemble::tableOfObjects(const System& system, const Configuration& first) const {
  std::vector<Moments> moments(system.objects.size());
  const auto add = [&](const Configuration& configuration) {
    std::vector<double> counts(moments.size());
    for (const Compartment& membrane : configuration) {
      for (const Stock stock : membrane.contents) counts[stock.object] += static_cast<double>(stock.count);
    }
    for (std::size_t object = 0; object < counts.size(); ++object) moments[object].add(counts[object]);
  };
  add(first);
  for (const Member& member : members_) add(member.solver->configuration());
  DataTable table{"ensemble",
                  {{.key = "object", .texts = std::make_shared<std::vector<std::string>>(system.objects)},
                   {"mean"},
                   {"sd"}},
                  Series(3)};
  for (std::size_t object = 0; object < moments.size(); ++object) {
    if (moments[object].mean > 0)
      table.rows.addRow(
          {static_cast<double>(object), moments[object].mean, moments[object].spread().deviation});
  }
  return table;
}

void Ensemble::save(Snapshot& snapshot) const {
  for (const Member& member : members_) {
    snapshot.put(fmt::format("state/seed_{}", member.seed),
                 packed(member.sentOut, member.solver->configuration()));
    snapshot.put(fmt::format("steps/seed_{}", member.seed), std::vector{member.steps});
  }
}

void Ensemble::restore(const Snapshot& snapshot) {
  for (Member& member : members_) {
    member.steps = snapshot.get<std::uint32_t>(fmt::format("steps/seed_{}", member.seed)).at(0);
    Configuration configuration;
    std::tie(member.sentOut, configuration) =
        unpacked(snapshot.get<Count>(fmt::format("state/seed_{}", member.seed)));
    member.solver->load(configuration, member.steps);
  }
}

}  // namespace rotorlab::psystem
