#include "gpu/cardiac/tissue/team_solver.h"

#include <fmt/core.h>

#include <utility>

#include "core/support/platform.h"
#include "gpu/cardiac/common/tallies.h"
#include "gpu/cardiac/measure/wave_front.h"
#include "gpu/cardiac/tissue/team_messages.h"
#include "gpu/runtime/device.h"
#include "gpu/runtime/team.h"

namespace rotorlab {
namespace {

enum class Call : std::uint8_t {
  Dismiss,
  Configure,
  Couple,
  Sample,
  Write,
  Read,
  Step,
  Observe,
  Show,
  Report
};

TeamMessage callOf(Call call, auto... numbers) {
  TeamMessage message;
  message.put(static_cast<int>(call), numbers...);
  return message;
}

/// One rank's solver, which takes the leader's calls. The leader has one too.
class Member {
 public:
  Member(const TissueSetup& setup, Team& team, SolverFactory makeSolver)
      : setup_(&setup), team_(&team), makeSolver_(std::move(makeSolver)) {}

  /// On the leader, it returns the answers of all ranks, if the call has any.
  std::vector<std::vector<double>> obey(Call call, TeamMessage& message) {
    TeamMessage answer;
    switch (call) {
      case Call::Configure:
        settings_ = message.takeSettings();
        if (solver_) solver_->configure(settings_);
        return {};
      case Call::Couple: couple(message.takeCoupling(*setup_)); return {};
      case Call::Sample: solver_->setSampledNodes(message.takeList<std::int32_t>()); return {};
      case Call::Write: {
        const auto array = message.take<std::size_t>();
        solver_->write(array, message.takeList<double>());
        return {};
      }
      case Call::Step: {
        const auto time = message.take<double>();
        const auto steps = message.take<int>();
        solver_->step(time, steps, message.takeInjections());
        return {};
      }
      case Call::Read: {
        const std::vector<double> values = solver_->read(message.take<std::size_t>());
        const NodeRange own = nodesOfRank(*setup_->domain, team_->own(), team_->count());
        return team_->collect({values.begin() + own.begin, values.begin() + own.end});
      }
      case Call::Show: {
        const std::shared_ptr<const Field> field = solver_->field(message.take<std::size_t>());
        return team_->collect({field->values().begin(), field->values().end()});
      }
      case Call::Observe:
        solver_->observe();
        answer.putObservation(solver_->takeObservations().front());
        return team_->collect(answer.numbers());
      case Call::Report: {
        const Statistics own = statistics();
        answer.put(own.stateBytes, own.solverBytes, peakMemoryBytes());
        for (const auto& result : own.results) answer.put(std::get<double>(result.second));
        return team_->collect(answer.numbers());
      }
      case Call::Dismiss: break;
    }
    return {};
  }

  Statistics statistics() const { return solver_->statistics(); }

 private:
  void couple(const Coupling& coupling) {
    if (!solver_) {
      solver_ = makeSolver_(coupling);
      solver_->configure(settings_);
    }
    solver_->couple(coupling);
  }

  const TissueSetup* setup_;
  Team* team_;
  SolverFactory makeSolver_;
  TissueSettings settings_;
  std::unique_ptr<TissueSolver> solver_;
};

/// Stands for the solvers of all ranks.
class TeamSolver final : public TissueSolver {
 public:
  TeamSolver(std::shared_ptr<const TissueSetup> setup, std::shared_ptr<Device> device, SolverFactory own)
      : setup_(std::move(setup)), device_(std::move(device)), own_(*setup_, team(), std::move(own)) {}

  void configure(const TissueSettings& settings) override {
    frontLevel_ = settings.frontLevel;
    TeamMessage message = callOf(Call::Configure);
    message.putSettings(settings);
    tell(message);
  }

  Fit fitFor(const Coupling& /*coupling*/) const override { return Fit::LosesArrays; }

  void couple(const Coupling& coupling) override {
    TeamMessage message = callOf(Call::Couple);
    message.putCoupling(coupling);
    tell(message);
  }

  void setSampledNodes(const std::vector<std::int32_t>& nodes) override {
    sampled_ = nodes;
    TeamMessage message = callOf(Call::Sample);
    message.putList(nodes);
    tell(message);
  }

  void write(std::size_t array, std::span<const double> values) override {
    TeamMessage message = callOf(Call::Write, array);
    message.putList(values);
    tell(message);
  }

  std::vector<double> read(std::size_t array) override { return joined<double>(callOf(Call::Read, array)); }

  void step(double time, int steps, std::span<const Injection> injections) override {
    TeamMessage message = callOf(Call::Step, time, steps);
    message.putInjections(injections);
    tell(message);
  }

  void observe() override {
    Observation seen{std::vector<double>(sampled_.size()), std::vector<double>(sampled_.size())};
    TeamMessage message = callOf(Call::Observe);
    std::size_t rank = 0;
    for (std::vector<double>& answer : tell(message)) {
      const NodeRange nodes = nodesOfRank(*setup_->domain, rank++, team().count());
      TeamMessage(std::move(answer)).addObservationTo(seen, [&](std::size_t sample) {
        return nodes.contains(sampled_[sample]);
      });
    }
    seen.tooManyTips = seen.tooManyTips || std::ssize(seen.tips) > Tallies::tipRoomFor(setup_->domain->grid);
    if (seen.tooManyTips) seen.tips.clear();
    observations_.push_back(std::move(seen));
  }

  std::vector<Observation> takeObservations() override { return std::exchange(observations_, {}); }

  std::shared_ptr<const Field> field(std::size_t array) override {
    return std::make_shared<HostField>(joined<float>(callOf(Call::Show, array)));
  }

  Interior interior() override {
    if (!front_) front_ = std::make_unique<WaveFront>(setup_->domain, device_);
    return front_->find(*field(tissue_array::potential), *field(tissue_array::lag), frontLevel_);
  }

  Statistics statistics() const override {
    const Statistics own = own_.statistics();
    Statistics all{.method = fmt::format("{}, on {} ranks", own.method, team().count())};
    TeamMessage message = callOf(Call::Report);
    std::size_t rank = 0;
    for (std::vector<double>& numbers : tell(message)) {
      TeamMessage answer(std::move(numbers));
      const std::string table = fmt::format("rank_{}/", rank++);
      all.stateBytes += answer.take<std::size_t>();
      const auto solverBytes = answer.take<std::size_t>();
      all.solverBytes += solverBytes;
      all.results.emplace_back(table + "solver_bytes", static_cast<double>(solverBytes));
      all.results.emplace_back(table + "peak_process_bytes", answer.take<double>());
      for (const auto& result : own.results)
        all.results.emplace_back(table + result.first, answer.take<double>());
    }
    return all;
  }

 private:
  Team& team() const { return *device_->team(); }

  std::vector<std::vector<double>> tell(TeamMessage& message) const {
    // If a call has failed here, the other ranks are still in the middle of it and would never answer.
    if (std::exchange(isInACall_, true)) throw RunError("The ranks are no longer in step.");
    team().broadcast(message.numbers());
    std::vector<std::vector<double>> answers = own_.obey(static_cast<Call>(message.take<int>()), message);
    isInACall_ = false;
    return answers;
  }

  template <typename T>
  std::vector<T> joined(TeamMessage message) {
    std::vector<T> values;
    for (const std::vector<double>& part : tell(message))
      values.insert(values.end(), part.begin(), part.end());
    return values;
  }

  std::shared_ptr<const TissueSetup> setup_;
  std::shared_ptr<Device> device_;
  mutable Member own_;
  mutable bool isInACall_ = false;
  double frontLevel_ = 0;
  std::vector<std::int32_t> sampled_;
  std::vector<Observation> observations_;
  std::unique_ptr<WaveFront> front_;
};

}  // namespace

NodeRange nodesOfRank(const Domain& domain, std::size_t rank, std::size_t ranks) {
  constexpr auto alignment = static_cast<std::size_t>(NodeRange::alignment);
  const std::size_t blocks = (domain.nodeCount() + alignment - 1) / alignment;
  if (blocks < ranks) {
    throw InputError(fmt::format("{} nodes are too few for {} ranks. Start at most {}.", domain.nodeCount(),
                                 ranks, blocks));
  }
  const auto startOf = [&](std::size_t of) {
    return static_cast<std::int64_t>(std::min(domain.nodeCount(), blocks * of / ranks * alignment));
  };
  return {startOf(rank), startOf(rank + 1)};
}

SolverFactory leadingTheTeam(std::shared_ptr<const TissueSetup> setup, std::shared_ptr<Device> device,
                             SolverFactory own) {
  nodesOfRank(*setup->domain, 0, device->team()->count());
  return [setup = std::move(setup), device = std::move(device), own = std::move(own)](
             const Coupling& /*coupling*/) { return std::make_unique<TeamSolver>(setup, device, own); };
}

void followTheLeader(const TissueSetup& setup, Team& team, const SolverFactory& own) {
  Member member(setup, team, own);
  while (true) {
    TeamMessage message;
    team.broadcast(message.numbers());
    const auto call = static_cast<Call>(message.take<int>());
    if (call == Call::Dismiss) return;
    member.obey(call, message);
  }
}

void dismiss(Team& team) {
  team.broadcast(callOf(Call::Dismiss).numbers());
}

}  // namespace rotorlab
