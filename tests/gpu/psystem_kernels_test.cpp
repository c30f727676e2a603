#include <rapidcheck.h>

#include "core/support/random.h"
#include "gpu/psystem/device_psystem_solver.h"
#include "tests/support/fixtures.h"

namespace rotorlab::psystem {
namespace {

/// Up to five levels, with few enough objects that rules compete, strewn over a larger alphabet.
System randomSystem(int seed, Id alphabet, Id membranes) {
  Random random(seed);
  const auto below = [&](std::size_t limit) {
    return static_cast<Id>(random.between(0, static_cast<double>(limit)));
  };
  const auto anyCharge = [&] { return static_cast<Charge>(below(2) * below(3)); };
  std::vector<Id> used(2 + below(5));
  for (Id& object : used) object = below(alphabet);
  const auto anyObject = [&] { return used[below(used.size())]; };
  const auto anyMultiset = [&](Id most) {
    Multiset stocks(below(most + 1));
    for (Stock& stock : stocks) stock = {anyObject(), below(60) == 0 ? Count{3} << below(40) : 1 + below(3)};
    tidy(stocks);
    return stocks;
  };
  System system{std::vector<std::string>(alphabet, "o"), {"1", "2", "3"}};
  for (Id index = 0; index < membranes; ++index) {
    const Id depth =
        index == 0 ? 0 : 1 + std::min({below(system.start.back().depth + 2), system.start.back().depth, 3U});
    system.start.push_back({.depth = depth,
                            .label = below(3),
                            .charge = anyCharge(),
                            .lineage = index,
                            .contents = anyMultiset(5)});
  }
  linkUp(system.start);
  for (Id count = 5 + below(40); count > 0; --count) {
    using enum Kind;
    const Kind kind =
        std::array{Evolution, Evolution, Evolution, SendIn, SendIn, SendIn, SendOut, Dissolution, Division}
            .at(below(9));
    Rule rule{kind,
              below(3),
              anyCharge(),
              anyObject(),
              kind == Evolution ? anyMultiset(3) : Multiset(),
              {none, none},
              {anyCharge(), Charge::Neutral}};
    if (kind != Evolution && below(5) > 0) rule.made[0] = anyObject();
    if (kind == Division && below(5) > 0) rule.made[1] = anyObject();
    if (kind == Division) rule.charges[1] = anyCharge();
    system.rules.push_back(rule);
  }
  return system;
}

std::vector<float> countsIn(PSystemSolver& solver, Id object) {
  const auto field = solver.field({Aspect::Of::Copies, object});
  return {field->values().begin(), field->values().end()};
}

/// The first thing in which the device differs from the host, or nothing.
std::string firstDifference(const SolverSetup& setup, const std::shared_ptr<Device>& device,
                            KernelShape shape, int steps) {
  const System& system = setup.book->system();
  const auto host = makeHostSolver(setup);
  const auto solver = makeDeviceSolver(setup, device, shape, 2);
  host->load(system.start, 0);
  solver->load(system.start, 0);
  for (int step = 1; step <= steps && host->census().membranes < 400; ++step) {
    const std::size_t before = host->census().membranes;
    std::array<StepReport, 2> reports;
    const bool hostFails = failureOf([&] { reports[0] = host->step(); }) != "no error";
    const std::string when = " in step " + std::to_string(step);
    if (hostFails != (failureOf([&] { reports[1] = solver->step(); }) != "no error"))
      return "overflow" + when;
    if (host->configuration() != solver->configuration()) return "configuration" + when;
    if (host->census() != solver->census()) return "census" + when;
    if (hostFails) break;
    if (reports[0].descents != reports[1].descents || reports[0].emitted != reports[1].emitted)
      return "report" + when;
    if (countsIn(*host, system.rules[0].object) != countsIn(*solver, system.rules[0].object))
      return "field" + when;
    for (Id origin = 0; origin < std::min<std::size_t>(before, 4); ++origin) {
      if (host->rulesUsedOf(origin) != solver->rulesUsedOf(origin)) return "rulesUsed" + when;
    }
  }
  return "";
}

/// PoCL 3.1 gets the barriers of the GPU's shape wrong, so without a GPU only Oclgrind runs that one.
std::vector<KernelShape> shapesToTry() {
  if (membersOf(testDevice())[0].isGpu) return {KernelShape::Gpu, KernelShape::Cpu};
  return {KernelShape::Cpu};
}

TEST(MembraneKernels, AgreeWithTheHostAtEveryStepOfRandomSystems) {
  const std::shared_ptr<Device> device = testDevice();
  EXPECT_TRUE(rc::check([&] {
    const auto within = [](int from, int to) { return *rc::gen::resize(100, rc::gen::inRange(from, to)); };
    for (const bool isRandom : {false, true}) {
      const SolverSetup setup{
          std::make_shared<Rulebook>(randomSystem(within(0, 1'000'000), *rc::gen::element(3U, 40U, 300U),
                                                  static_cast<Id>(within(1, 25)))),
          {isRandom, static_cast<std::uint64_t>(within(0, 1000)) << 28, within(0, 4) == 0},
          1e9};
      for (const KernelShape shape : shapesToTry())
        RC_ASSERT(firstDifference(setup, device, shape, 8) == std::string());
    }
  }));
}

TEST(TinyMembranes, AgreeWithTheHost) {
  for (const int seed : {1, 4, 5, 6, 7, 8}) {
    const SolverSetup setup{
        std::make_shared<Rulebook>(randomSystem(seed, 100, 7)), {.isRandom = seed == 5}, 1e9};
    for (const KernelShape shape : shapesToTry())
      EXPECT_EQ(firstDifference(setup, testDevice(), shape, 2), "");
  }
}

}  // namespace
}  // namespace rotorlab::psystem
