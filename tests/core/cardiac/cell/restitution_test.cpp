#include "tests/support/fixtures.h"

namespace rotorlab {
namespace {

Study::Outcome dynamicRestitutionWith(const std::string& changes) {
  const Experiment experiment = experimentOf("resting-sheet", "tissue.width=4 tissue.height=4 " + changes);
  return experiment.problem->studies().at(1).run(experiment.parameters,
                                                 [](double /*share*/) { return true; });
}

// Ten Tusscher and Panfilov 2006 give a slope of 1.1 for these constants.
TEST(DynamicRestitution, OfTenTusscherHasThePublishedSlopeAndNoAlternans) {
  const Study::Outcome outcome = dynamicRestitutionWith("cell.model=ten-tusscher");
  EXPECT_THAT(outcome.summary, HasSubstr("is 1.1."));
  EXPECT_THAT(outcome.warnings, testing::ElementsAre(HasSubstr("With restitution.dx = 0.1,")));
  const Series& rows = outcome.table.rows;
  for (std::size_t row = 0; row + 1 < rows.rowCount(); row += 2)
    EXPECT_NEAR(rows.at(row, 2), rows.at(row + 1, 2), 3) << rows.at(row, 0);
}

TEST(DynamicRestitution, SaysWhenTheBeatsHaveNotSettled) {
  EXPECT_THAT(dynamicRestitutionWith("cell.model=mitchell-schaeffer restitution.beats=3").warnings,
              testing::Contains(HasSubstr("had not settled")));
}

}  // namespace
}  // namespace rotorlab
