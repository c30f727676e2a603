#include "core/psystem/cooperative_choice.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <random>

namespace rotorlab::psystem {
namespace {

/// A block whose objects are there, in one membrane.
struct Option {
  struct Need {
    Count* stock;
    Count copies;
  };

  const BlockBook::Block* block;
  Id membrane;
  std::vector<Id> others;
  std::vector<Need> needs;
  Count times = 0;

  Count mostTimes() const {
    Count most = ~Count{0};
    for (const Need need : needs) most = std::min(most, *need.stock / need.copies);
    return most;
  }

  void take(Count more) {
    for (const Need need : needs) *need.stock -= more * need.copies;
    times += more;
  }
};

class Chooser {
 public:
  Chooser(const SolverSetup& setup, CooperativeChoice& choice, std::uint32_t step)
      : setup_(&setup),
        system_(&setup.book->system()),
        choice_(&choice),
        engine_(seedOf(setup.semantics, step)) {}

  void choose() {
    for (Id index = 0; index < choice_->left.size(); ++index)
      withLabel_[choice_->left[index].label].push_back(index);
    for (Id index = 0; index < choice_->left.size(); ++index) findOptionsOf(index);
    std::ranges::stable_sort(options_, {}, [](const Option& option) { return option.block->rules[0]; });
    if (system_->model == Model::Probabilistic) {
      findConflict();
      for (int round = 0; round < setup_->semantics.rounds; ++round) shareOut();
    } else {
      dropThoseThatWait();
      if (setup_->semantics.isRandom) takeInTurn(false);
    }
    takeInTurn(true);
    for (const Option& option : options_) divideAmongRules(option);
    std::ranges::stable_sort(choice_->uses, {}, [](const CooperativeChoice::Use& use) {
      return std::pair(use.membrane, use.application.rule);
    });
  }

 private:
  static std::uint64_t seedOf(const Semantics& semantics, std::uint32_t step) {
    const Words words = Chance{semantics, step}.draw(0, Chance::Purpose::Candidate, 0);
    return std::uint64_t{words[1]} << 32 | words[0];
  }

  const CooperativeRule& ruleOf(const Option& option) const {
    return system_->cooperativeRules[option.block->rules[0]];
  }

  void findOptionsOf(Id index) {
    const Compartment& membrane = choice_->left[index];
    const BlockBook::Page* page = setup_->book->blocks().pageOf(
        membrane.label, system_->environments.empty() ? none : system_->environments[index], membrane.charge);
    if (page == nullptr) return;
    const auto lookUp = [&](const auto& blocksByObject, const Multiset& stocks) {
      for (const Stock stock : stocks) {
        const auto found = blocksByObject.find(stock.object);
        if (found == blocksByObject.end()) continue;
        for (const BlockBook::Block& block : found->second) consider({&block, index});
      }
    };
    lookUp(page->byInside, membrane.contents);
    if (index != 0) lookUp(page->byOutside, choice_->left[membrane.parent].contents);
  }

  /// False if an object is missing.
  bool addNeeds(Option& option, Id membrane, const Multiset& taken) {
    for (const Stock wanted : taken) {
      if (membrane == 0 && system_->isUnlimited(wanted.object)) continue;
      if (membrane == none) return false;
      Multiset& stocks = choice_->left[membrane].contents;
      const auto stock = std::ranges::lower_bound(stocks, wanted.object, {}, &Stock::object);
      if (stock == stocks.end() || stock->object != wanted.object || stock->count < wanted.count)
        return false;
      option.needs.push_back({&stock->count, wanted.count});
    }
    return true;
  }

  void consider(Option option) {
    const CooperativeRule& rule = ruleOf(option);
    if (option.membrane == 0 && (rule.dissolves || rule.madeInSister)) return;
    if (addNeeds(option, option.membrane, rule.taken) &&
        addNeeds(option, choice_->left[option.membrane].parent, rule.takenOutside))
      findOthers(std::move(option));
  }

  /// Adds an option for each way to choose the membranes that the rule also acts on.
  void findOthers(Option option) {
    const std::vector<CooperativeRule::Elsewhere>& elsewhere = ruleOf(option).elsewhere;
    // The rules of a probabilistic block can each lead to another environment.
    if (option.others.size() == elsewhere.size() || system_->model == Model::Probabilistic) {
      options_.push_back(std::move(option));
      return;
    }
    const CooperativeRule::Elsewhere& next = elsewhere[option.others.size()];
    for (const Id other : withLabel_[next.label]) {
      const bool suits = isTissue(system_->model) ? other != option.membrane
                                                  : choice_->left[other].parent == option.membrane;
      if (!suits || std::ranges::count(option.others, other) > 0) continue;
      Option longer = option;
      longer.others.push_back(other);
      if (addNeeds(longer, other, next.taken)) findOthers(std::move(longer));
    }
  }

  void dropThoseThatWait() {
    std::vector highest(choice_->left.size(), none);
    for (const Option& option : options_) {
      if (ruleOf(option).priority != 0)
        highest[option.membrane] = std::min(highest[option.membrane], ruleOf(option).priority);
    }
    std::erase_if(options_,
                  [&](const Option& option) { return ruleOf(option).priority > highest[option.membrane]; });
  }

  void findConflict() {
    std::vector<const Option*> first(choice_->left.size());
    for (const Option& option : options_) {
      const Option*& earlier = first[option.membrane];
      if (earlier == nullptr) earlier = &option;
      if (ruleOf(*earlier).chargeAfter == ruleOf(option).chargeAfter) continue;
      choice_->conflict =
          fmt::format("two rules would give membrane {} different charges: {} and {}", option.membrane,
                      system_->textOf(ruleOf(*earlier)), system_->textOf(ruleOf(option)));
      return;
    }
  }

  /// One round of the DCBA (Martínez-del-Amor et al. 2012). Blocks that compete for a stock get shares of it
  /// in inverse proportion to the copies that they take.
  void shareOut() {
    std::unordered_map<const Count*, double> weights;
    std::vector<double> shares;
    for (const Option& option : options_) {
      shares.push_back(static_cast<double>(option.mostTimes()));
      if (shares.back() == 0) continue;
      for (const Option::Need need : option.needs)
        weights[need.stock] += 1 / static_cast<double>(need.copies);
    }
    for (std::size_t i = 0; i < options_.size(); ++i) {
      if (shares[i] == 0) continue;
      for (const Option::Need need : options_[i].needs) {
        const auto copies = static_cast<double>(need.copies);
        // The factor keeps a whole quotient from being rounded down to the number below it.
        shares[i] = std::min(shares[i], static_cast<double>(*need.stock) /
                                            (copies * copies * weights[need.stock]) * (1 + 1e-12));
      }
    }
    for (std::size_t i = 0; i < options_.size(); ++i)
      options_[i].take(std::min(options_[i].mostTimes(), static_cast<Count>(std::min(shares[i], 0x1p63))));
  }

  /// Gives each option all the applications that it can still have, or else a random number of them.
  void takeInTurn(bool takesAll) {
    if (setup_->semantics.isRandom) std::ranges::shuffle(options_, engine_);
    for (Option& option : options_) {
      const bool divides = ruleOf(option).madeInSister.has_value();
      const auto isDividing = [&](Id cell) { return activity_[cell] == Activity::Divides; };
      // A cell that divides does nothing else in that step.
      if (isDividing(option.membrane) || std::ranges::any_of(option.others, isDividing) ||
          (divides && activity_[option.membrane] != Activity::Idle))
        continue;
      const Count most = std::min(option.mostTimes(), divides ? 1 : ~Count{0});
      const Count times = takesAll ? most : std::uniform_int_distribution<Count>(0, most)(engine_);
      if (times == 0) continue;
      option.take(times);
      activity_[option.membrane] = divides ? Activity::Divides : Activity::Busy;
      for (const Id other : option.others) activity_[other] = Activity::Busy;
    }
  }

  /// A multinomial draw, as one binomial draw after another.
  void divideAmongRules(const Option& option) {
    Count left = option.times;
    double chanceLeft = option.block->total;
    for (const Id index : option.block->rules) {
      if (left == 0) return;
      const CooperativeRule& rule = system_->cooperativeRules[index];
      const Count times =
          index == option.block->rules.back() || rule.probability >= chanceLeft
              ? left
              : std::binomial_distribution<Count>(left, rule.probability / chanceLeft)(engine_);
      left -= times;
      chanceLeft -= rule.probability;
      if (times == 0) continue;
      std::vector<Id> others = option.others;
      while (others.size() < rule.elsewhere.size())
        others.push_back(withLabel_.at(rule.elsewhere[others.size()].label).front());
      choice_->uses.push_back({option.membrane, {index, times}, std::move(others)});
    }
  }

  enum class Activity : std::uint8_t { Idle, Busy, Divides };

  const SolverSetup* setup_;
  const System* system_;
  CooperativeChoice* choice_;
  std::mt19937_64 engine_;
  std::unordered_map<Id, std::vector<Id>> withLabel_;
  std::vector<Option> options_;
  std::vector<Activity> activity_ = std::vector(choice_->left.size(), Activity::Idle);
};

}  // namespace

CooperativeChoice::CooperativeChoice(const SolverSetup& setup, Configuration configuration,
                                     std::uint32_t step)
    : left(std::move(configuration)) {
  Chooser(setup, *this, step).choose();
}

}  // namespace rotorlab::psystem
