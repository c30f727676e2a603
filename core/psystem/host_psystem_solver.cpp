#include <algorithm>
#include <cmath>

#include "core/psystem/host_solver_base.h"

namespace rotorlab::psystem {
namespace {

/// Either a blocking rule that a membrane could use, or the use of evolution rules on all remaining copies of
/// a stock (a sweep).
struct Candidate {
  std::uint32_t turn = 0;
  Id postOrder = 0;
  Id rule = 0;
  Id membrane = 0;

  auto operator<=>(const Candidate&) const = default;
};

class HostSolver final : public HostSolverBase {
 public:
  using HostSolverBase::HostSolverBase;

  StepReport step() override {
    requireRoom();
    StepReport report;
    Configuration next = rearranged(evolved(report), report);
    if (std::ranges::none_of(plans_, [&](const RulesUsed& plan) {
          return does(plan, Kind::Division) || does(plan, Kind::Dissolution);
        }))
      report.descents.clear();
    finishStep(std::move(next), std::move(plans_), report.descents);
    return report;
  }

 private:
  const Rulebook& book() const { return *setup().book; }
  Chance chance() const { return {setup().semantics, nextStep()}; }
  bool does(const RulesUsed& plan, Kind kind) const {
    return plan.blockingRule != none && book().rule(plan.blockingRule).kind == kind;
  }

  std::vector<Candidate> candidates() const {
    std::vector<Candidate> list;
    for (Id index = 0; index < now().size(); ++index) {
      const Compartment& membrane = now()[index];
      const auto add = [&](Id rule, Chance::Purpose purpose, Id number) {
        list.push_back({chance().turnOf(membrane.lineage, purpose, number),
                        index - membrane.depth + membrane.size - 1, rule, index});
      };
      const auto addIfAllowed = [&](Id rule) {
        const Kind kind = book().rule(rule).kind;
        if (index == 0 && kind != Kind::SendOut) return;
        if (kind == Kind::Division && membrane.size > 1 && setup().semantics.dividesOnlyElementary) return;
        if (kind != Kind::SendIn || countIn(now()[membrane.parent].contents, book().rule(rule).object) > 0)
          add(rule, Chance::Purpose::Candidate, rule);
      };
      std::ranges::for_each(book().pageOf(membrane).sendIns, addIfAllowed);
      for (const Stock stock : membrane.contents) {
        const Rulebook::Entry& entry = book().entryOf(membrane, stock.object);
        if (!entry.evolutions.empty()) add(entry.evolutions[0], Chance::Purpose::Sweep, stock.object);
        std::ranges::for_each(entry.blockers, addIfAllowed);
      }
    }
    std::ranges::sort(list);
    return list;
  }

  /// Goes through the candidates in order. A blocking rule takes one copy if its membrane is still free, and
  /// a sweep takes all remaining copies.
  bool select() override {
    plans_.clear();
    std::vector<std::vector<bool>> isSwept;
    for (const Compartment& membrane : now()) {
      plans_.push_back({membrane});
      isSwept.emplace_back(membrane.contents.size());
    }
    const std::vector<Candidate> all = candidates();
    for (const Candidate& candidate : all) {
      const Rule& rule = book().rule(candidate.rule);
      const Id holder = rule.kind == Kind::SendIn ? now()[candidate.membrane].parent : candidate.membrane;
      Multiset& stocks = plans_[holder].before.contents;
      const auto slot = static_cast<std::size_t>(
          std::ranges::lower_bound(stocks, rule.object, {}, &Stock::object) - stocks.begin());
      if (rule.kind == Kind::Evolution) isSwept[holder][slot] = true;
      if (isSwept[holder][slot] || stocks[slot].count == 0 || plans_[candidate.membrane].blockingRule != none)
        continue;
      --stocks[slot].count;
      plans_[candidate.membrane].blockingRule = candidate.rule;
    }
    return !all.empty();
  }

  void requireRoom() const {
    std::vector<double> copies;
    double membranes = 0;
    double bytes = 0;
    for (const RulesUsed& plan : plans_) {
      copies.push_back((copies.empty() ? 1 : copies[plan.before.parent]) *
                       (does(plan, Kind::Division) ? 2 : 1));
      std::size_t stocks = 1;
      for (const Stock stock : plan.before.contents) {
        const std::vector<Id>& rules = book().entryOf(plan.before, stock.object).evolutions;
        stocks += rules.empty() ? 1 : book().rule(rules[0]).products.size();
      }
      membranes += copies.back();
      bytes +=
          copies.back() * static_cast<double>(copiesKept * (sizeof(Compartment) + stocks * sizeof(Stock)));
    }
    if (bytes > setup().memoryBytes) failOnMemory(nextStep(), membranes, bytes, setup().memoryBytes);
  }

  Compartment afterEvolution(Id index) const {
    const Compartment& before = plans_[index].before;
    Compartment after = before;
    after.contents.clear();
    Id recharging = none;
    for (const Stock stock : before.contents) {
      const bool evolves = book().evolve(before, stock, chance(), [&](Id rule, Count times) {
        if (book().rule(rule).recharges()) recharging = std::min(recharging, rule);
        for (const Stock product : book().rule(rule).products) {
          if (product.count > ~Count{0} / times)
            failOnOverflow(book().system(), nextStep(), index, before.label, product.object);
          after.contents.push_back({product.object, product.count * times});
        }
      });
      if (!evolves) after.contents.push_back(stock);
    }
    if (recharging != none) after.charge = book().rule(recharging).charges[0];
    return after;
  }

  /// Every membrane in its old place, with everything done but division and the removal of the dissolved.
  Configuration evolved(StepReport& report) const {
    Configuration result;
    for (Id index = 0; index < now().size(); ++index) result.push_back(afterEvolution(index));
    for (auto index = static_cast<Id>(now().size()); index-- > 0;) {
      Compartment& own = result[index];
      const RulesUsed& plan = plans_[index];
      if (plan.blockingRule != none && !does(plan, Kind::Division)) {
        const Rule& rule = book().rule(plan.blockingRule);
        own.charge = rule.charges[0];
        if (index == 0 && rule.made[0] != none) report.emitted = {{rule.made[0], 1}};
        if (index != 0 && rule.made[0] != none)
          result[rule.kind == Kind::SendIn ? index : own.parent].contents.push_back({rule.made[0], 1});
      }
      tidyOrFail(own.contents, index);
      if (does(plan, Kind::Dissolution))
        std::ranges::copy(own.contents, std::back_inserter(result[own.parent].contents));
    }
    return result;
  }

  /// Copies the subtree of a dividing membrane, which runs from `first` to the end of the list.
  void divide(Configuration& next, std::vector<Descent>& descents, Id divider, std::size_t first) const {
    const std::size_t size = next.size() - first;
    for (std::size_t i = first; i < first + size; ++i) {
      next.push_back(next[i]);
      descents.push_back(descents[i]);
    }
    const Id ruleIndex = plans_[divider].blockingRule;
    const Rule& rule = book().rule(ruleIndex);
    for (const Id side : {0U, 1U}) {
      const std::span copy = std::span(next).subspan(first + side * size, size);
      for (Compartment& membrane : copy)
        membrane.lineage = chance().lineageAfter(membrane.lineage, side, now()[divider].depth);
      copy[0].charge = rule.charges.at(side);
      if (rule.made.at(side) != none) copy[0].contents.push_back({rule.made.at(side), 1});
      tidyOrFail(copy[0].contents, divider);
      descents[first + side * size].cause = 2 * ruleIndex + side;
    }
  }

  Configuration rearranged(Configuration evolved, StepReport& report) const {
    struct Open {
      Id index;
      std::size_t first;
      Id depthInside;
    };
    Configuration next;
    std::vector<Open> open;
    const auto closeDownTo = [&](std::size_t depth) {
      for (; open.size() > depth; open.pop_back()) {
        if (does(plans_[open.back().index], Kind::Division))
          divide(next, report.descents, open.back().index, open.back().first);
      }
    };
    for (Id index = 0; index < now().size(); ++index) {
      closeDownTo(now()[index].depth);
      const Id depth = open.empty() ? 0 : open.back().depthInside;
      const bool dissolves = does(plans_[index], Kind::Dissolution);
      open.push_back({index, next.size(), dissolves ? depth : depth + 1});
      if (dissolves) continue;
      next.push_back(std::move(evolved[index]));
      next.back().depth = depth;
      report.descents.push_back({index});
    }
    closeDownTo(0);
    return next;
  }

  std::vector<RulesUsed> plans_;
};

}  // namespace

std::unique_ptr<PSystemSolver> makeHostSolver(SolverSetup setup) {
  if (setup.book->system().isCooperative()) return makeCooperativeSolver(std::move(setup));
  return std::make_unique<HostSolver>(std::move(setup));
}

}  // namespace rotorlab::psystem
