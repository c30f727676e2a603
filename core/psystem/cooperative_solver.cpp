#include <fmt/core.h>

#include <algorithm>

#include "core/psystem/cooperative_choice.h"
#include "core/psystem/host_solver_base.h"

namespace rotorlab::psystem {
namespace {

/// Steps transition, probabilistic and tissue systems, on the host.
class CooperativeSolver final : public HostSolverBase {
 public:
  using HostSolverBase::HostSolverBase;

  StepReport step() override {
    if (!choice_.conflict.empty())
      throw RunError(fmt::format("Step {} was not taken: {}.", nextStep(), choice_.conflict));
    StepReport report;
    Configuration next = withProducts(report.emitted);
    std::vector<RulesUsed> used(now().size());
    std::vector fates(now().size(), none);
    for (std::size_t index = 0; index < now().size(); ++index) used[index].before.label = now()[index].label;
    for (const CooperativeChoice::Use& use : choice_.uses) {
      used[use.membrane].cooperative.push_back(use.application);
      const CooperativeRule& rule = system().cooperativeRules[use.application.rule];
      if (rule.dissolves || rule.madeInSister) fates[use.membrane] = use.application.rule;
    }
    if (std::ranges::count(fates, none) < std::ssize(fates))
      next = rearranged(std::move(next), fates, report.descents);
    finishStep(std::move(next), std::move(used), report.descents);
    return report;
  }

 private:
  const System& system() const { return setup().book->system(); }

  bool select() override {
    choice_ = CooperativeChoice(setup(), now(), nextStep());
    return !choice_.uses.empty();
  }

  void addTo(Multiset& stocks, Id membrane, const Multiset& products, Count times) const {
    for (const Stock product : products) {
      if (product.count > ~Count{0} / times)
        failOnOverflow(system(), nextStep(), membrane, now()[membrane].label, product.object);
      if (membrane != 0 || !system().isUnlimited(product.object))
        stocks.push_back({product.object, product.count * times});
    }
  }

  /// Every membrane in its old place, with everything done but division and dissolution.
  Configuration withProducts(Multiset& emitted) const {
    Configuration next = choice_.left;
    for (const auto& [membrane, application, others] : choice_.uses) {
      const CooperativeRule& rule = system().cooperativeRules[application.rule];
      if (rule.madeInSister) continue;
      const Id parent = next[membrane].parent;
      next[membrane].charge = rule.chargeAfter;
      addTo(next[membrane].contents, membrane, rule.made, application.times);
      addTo(parent == none ? emitted : next[parent].contents, parent == none ? 0 : parent, rule.madeOutside,
            application.times);
      for (std::size_t i = 0; i < others.size(); ++i)
        addTo(next[others[i]].contents, others[i], rule.elsewhere[i].made, application.times);
    }
    for (Id index = 0; index < next.size(); ++index) tidyOrFail(next[index].contents, index);
    tidyOrFail(emitted, 0);
    return next;
  }

  Compartment daughterOf(Compartment cell, Id index, const Multiset& made, bool isSecond) const {
    if (system().model == Model::TissueSeparation)
      std::erase_if(cell.contents, [&](Stock stock) {
        return std::ranges::binary_search(system().secondAlphabet, stock.object) != isSecond;
      });
    addTo(cell.contents, index, made, 1);
    tidyOrFail(cell.contents, index);
    return cell;
  }

  /// `fates` has the rule by which each membrane dissolves or divides, or `none`.
  Configuration rearranged(Configuration evolved, const std::vector<Id>& fates,
                           std::vector<Descent>& descents) const {
    const auto dissolves = [&](Id index) {
      return fates[index] != none && system().cooperativeRules[fates[index]].dissolves;
    };
    if (const auto bytes = static_cast<double>(2 * statistics().solverBytes);
        isTissue(system().model) && bytes > setup().memoryBytes)
      failOnMemory(
          nextStep(),
          static_cast<double>(2 * now().size()) - static_cast<double>(std::ranges::count(fates, none)), bytes,
          setup().memoryBytes);
    for (auto index = static_cast<Id>(evolved.size()); index-- > 1;) {
      if (!dissolves(index)) continue;
      addTo(evolved[now()[index].parent].contents, now()[index].parent, evolved[index].contents, 1);
      tidyOrFail(evolved[now()[index].parent].contents, now()[index].parent);
    }
    Configuration next;
    for (Id index = 0; index < evolved.size(); ++index) {
      Compartment& membrane = evolved[index];
      if (index > 0) membrane.depth = evolved[membrane.parent].depth + (dissolves(membrane.parent) ? 0 : 1);
      if (fates[index] == none) {
        next.push_back(membrane);
        descents.push_back({index});
      } else if (const CooperativeRule& rule = system().cooperativeRules[fates[index]]; rule.madeInSister) {
        next.insert(next.end(), {daughterOf(membrane, index, rule.made, false),
                                 daughterOf(membrane, index, *rule.madeInSister, true)});
        descents.insert(descents.end(), {{index, 2 * fates[index]}, {index, 2 * fates[index] + 1}});
      }
    }
    return next;
  }

  CooperativeChoice choice_{setup(), {}, 0};
};

}  // namespace

std::unique_ptr<PSystemSolver> makeCooperativeSolver(SolverSetup setup) {
  return std::make_unique<CooperativeSolver>(std::move(setup));
}

}  // namespace rotorlab::psystem
