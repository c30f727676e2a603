#include <fmt/core.h>

#include <algorithm>

#include "core/psystem/cooperative_choice.h"

namespace rotorlab::psystem {
namespace {

/// Steps transition, probabilistic and tissue systems, on the host.
class CooperativeSolver final : public PSystemSolver {
 public:
  explicit CooperativeSolver(SolverSetup setup) : setup_(std::move(setup)) {}

  void load(const Configuration& configuration, std::uint32_t step) override {
    now_ = configuration;
    steps_ = step;
    last_.clear();
    select();
  }

  StepReport step() override {
    if (!choice_.conflict.empty())
      throw RunError(fmt::format("Step {} was not taken: {}.", steps_ + 1, choice_.conflict));
    StepReport report;
    Configuration next = withProducts(report.emitted);
    std::vector<RulesUsed> used(now_.size());
    std::vector fates(now_.size(), none);
    for (std::size_t index = 0; index < now_.size(); ++index) used[index].before.label = now_[index].label;
    for (const CooperativeChoice::Use& use : choice_.uses) {
      used[use.membrane].cooperative.push_back(use.application);
      const CooperativeRule& rule = system().cooperativeRules[use.application.rule];
      if (rule.dissolves || rule.madeInSister) fates[use.membrane] = use.application.rule;
    }
    if (std::ranges::count(fates, none) < std::ssize(fates))
      next = rearranged(std::move(next), fates, report.descents);
    now_ = std::move(next);
    last_ = std::move(used);
    ++steps_;
    select();
    return report;
  }

  Census census() const override { return census_; }
  Configuration configuration() override { return now_; }
  Compartment membraneAt(Id index) override { return now_[index]; }
  std::optional<RulesUsed> rulesUsedOf(Id origin) override {
    return last_.empty() ? std::nullopt : std::optional(last_[origin]);
  }
  std::shared_ptr<const Field> field(Aspect aspect) override { return fieldOf(now_, aspect); }

  Statistics statistics() const override {
    return {.stateBytes = stateBytes(), .solverBytes = copiesHeld * stateBytes(), .method = "host solver"};
  }

 private:
  static constexpr std::size_t copiesHeld = 4;

  const System& system() const { return setup_.book->system(); }
  std::size_t stateBytes() const {
    return census_.stocks * sizeof(Stock) + now_.size() * sizeof(Compartment);
  }

  void select() {
    choice_ = CooperativeChoice(setup_, now_, steps_ + 1);
    census_ = censusOf(now_);
    census_.canStep = !choice_.uses.empty();
  }

  void addTo(Multiset& stocks, Id membrane, const Multiset& products, Count times) const {
    for (const Stock product : products) {
      if (product.count > ~Count{0} / times)
        failOnOverflow(system(), steps_ + 1, membrane, now_[membrane].label, product.object);
      if (membrane != 0 || !std::ranges::binary_search(system().unlimited, product.object))
        stocks.push_back({product.object, product.count * times});
    }
  }

  void tidyUp(Multiset& stocks, Id membrane) const {
    if (const Id object = tidy(stocks); object != none)
      failOnOverflow(system(), steps_ + 1, membrane, now_[membrane].label, object);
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
    for (Id index = 0; index < next.size(); ++index) tidyUp(next[index].contents, index);
    tidyUp(emitted, 0);
    return next;
  }

  Compartment daughterOf(Compartment cell, Id index, const Multiset& made, bool isSecond) const {
    if (system().model == Model::TissueSeparation)
      std::erase_if(cell.contents, [&](Stock stock) {
        return std::ranges::binary_search(system().secondAlphabet, stock.object) != isSecond;
      });
    addTo(cell.contents, index, made, 1);
    tidyUp(cell.contents, index);
    return cell;
  }

  /// `fates` has the rule by which each membrane dissolves or divides, or `none`.
  Configuration rearranged(Configuration evolved, const std::vector<Id>& fates,
                           std::vector<Descent>& descents) const {
    const auto dissolves = [&](Id index) {
      return fates[index] != none && system().cooperativeRules[fates[index]].dissolves;
    };
    if (const auto bytes = static_cast<double>(2 * copiesHeld * stateBytes());
        isTissue(system().model) && bytes > setup_.memoryBytes)
      failOnMemory(
          steps_ + 1,
          static_cast<double>(2 * now_.size()) - static_cast<double>(std::ranges::count(fates, none)), bytes,
          setup_.memoryBytes);
    for (auto index = static_cast<Id>(evolved.size()); index-- > 1;) {
      if (!dissolves(index)) continue;
      addTo(evolved[now_[index].parent].contents, now_[index].parent, evolved[index].contents, 1);
      tidyUp(evolved[now_[index].parent].contents, now_[index].parent);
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
    linkUp(next);
    for (std::size_t index = 0; index < next.size(); ++index) {
      descents[index].parent = next[index].parent;
      descents[index].size = next[index].size;
    }
    return next;
  }

  SolverSetup setup_;
  Configuration now_;
  CooperativeChoice choice_{setup_, {}, 0};
  std::vector<RulesUsed> last_;
  Census census_;
  std::uint32_t steps_ = 0;
};

}  // namespace

std::unique_ptr<PSystemSolver> makeCooperativeSolver(SolverSetup setup) {
  return std::make_unique<CooperativeSolver>(std::move(setup));
}

}  // namespace rotorlab::psystem
