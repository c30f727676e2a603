#include "core/cardiac/cell/adaptive_cell.h"

#include <fmt/format.h>

#include <cmath>

#include "core/cardiac/cell/cell_parameters.h"
#include "core/cardiac/cell/pacing.h"
#include "core/cardiac/cell/single_cell.h"
#include "core/support/files.h"
#include "core/support/resources.h"
#include "tests/support/beats.h"
#include "tests/support/fixtures.h"

namespace rotorlab {
namespace {

AdaptiveCell adaptiveCellWith(const std::string& rate, const std::string& protocol = {}) {
  const CellModel model = parseMmt(
      fmt::format("[[model]]\nc.V = -80\n[c]\nt = 0 bind time\npace = 0 bind pace\ndot(V) = {} in [mV]\n"
                  "[[protocol]]\n{}",
                  rate, protocol),
      "cell.mmt");
  return {model, model.defaultConstants(), model.initialState(), Surroundings::Alone};
}

double riseBy(double time, AdaptiveCell cell) {
  cell.advanceTo(time);
  return cell.millivolts() + 80;
}

TEST(AdaptiveCell, MissesNoPulseHoweverShort) {
  EXPECT_NEAR(riseBy(5000, adaptiveCellWith("1000 * pace", "2 733.3 0.001 1000 3")), 6, 1e-3);
  EXPECT_NEAR(riseBy(5000, adaptiveCellWith("if(t >= 733.31 and t <= 733.311, 1000, 0)")), 1, 1e-3);
  EXPECT_NEAR(riseBy(4999, adaptiveCellWith("if(t % 1000 < 0.001, 1000, 0)")), 5, 1e-2);
  EXPECT_NEAR(riseBy(1000, adaptiveCellWith("exp(-((t - 733) / 0.2)^2)")), 0.2 * std::sqrt(std::acos(-1.0)),
              1e-3);
}

TEST(AdaptiveCell, FollowsAStiffEquationToItsExactSolution) {
  EXPECT_NEAR(riseBy(2, adaptiveCellWith("-1e6 * (V + 80 - 10 * sin(t)) + 10 * cos(t)")), 10 * std::sin(2),
              1e-3);
}

TEST(AdaptiveCell, TakesFixedStepsWhereARateFlipsToAndFro) {
  AdaptiveCell cell = adaptiveCellWith("if(V < -70, 5, -5)");
  cell.advanceTo(20);
  EXPECT_NEAR(cell.millivolts(), -70, 5.01 * AdaptiveCell::rescueStep);
  EXPECT_GT(cell.rescuedTime(), 10);
}

TEST(AdaptiveCell, NamesTheRateThatIsNotANumber) {
  EXPECT_THAT(failureOf([] { riseBy(10, adaptiveCellWith("sqrt(3 - t)")); }),
              AllOf(HasSubstr("blew up at 3"), HasSubstr("rate of c.V")));
}

TEST(AdaptiveCell, AgreesWithShortFixedStepsOnEveryBuiltInModel) {
  for (const std::string& name : builtInCellModels()) {
    const CellModel model = parseMmt(resource("resources/cells/" + name + ".mmt"), name);
    const auto beatOf = [](const Series& trace) {
      return firstBeatOf(tableOf({{"t"}, {"V"}}, trace).at("V"));
    };
    std::vector<std::string> notices;
    const FirstBeat adaptive = beatOf(paceCellAdaptively(model, model.defaultConstants(), 500, &notices));
    const FirstBeat fixed = beatOf(paceCell(model, model.defaultConstants(), Scheme::RushLarsen, 500, 0.002));
    EXPECT_NEAR(adaptive.apd90, fixed.apd90, 0.3) << name;
    EXPECT_NEAR(adaptive.peak, fixed.peak, 0.5) << name;
    EXPECT_THAT(notices, testing::IsEmpty()) << name;
  }
}

TEST(AdaptiveCell, PrePacingNamesTheRegionThatDoesNotRepolarise) {
  const auto noticesWith = [](const std::string& change) {
    return noticesOf(*startRun(experimentOf("resting-sheet",
                                            "cell.model=mitchell-schaeffer tissue.width=4 tissue.height=4 "
                                            "region.apex.where=x<2 cell.prepace=2 " +
                                                change),
                               nullptr));
  };
  EXPECT_THAT(noticesWith("region.apex.cell.membrane.tau_close=2000"),
              HasSubstr("The cell of the region 'apex' did not repolarise"));
  EXPECT_THAT(noticesWith(""), testing::Not(HasSubstr("repolarise")));
}

}  // namespace
}  // namespace rotorlab
