#include <fmt/core.h>

#include "tests/support/fixtures.h"

namespace rotorlab {
namespace {

/// The largest difference over the rows that both have, in per cent of the reference's largest departure from
/// rest.
double percentOfRise(const Table& reference, const std::string& column, const Table& ours,
                     const std::string& ourColumn) {
  double rise = 0;
  double error = 0;
  for (std::size_t row = 0; row < reference.at(column).size(); ++row) {
    const double expected = reference.at(column)[row];
    const auto tick = static_cast<std::size_t>(reference.at("time_ms")[row]);
    rise = std::max(rise, std::abs(expected - reference.at(column)[0]));
    if (tick < ours.at(ourColumn).size())
      error = std::max(std::abs(ours.at(ourColumn)[tick] - expected), error);
  }
  return rise == 0 ? error : 100 * error / rise;
}

struct Case {
  const char* name;
  const char* scenario;
  const char* changes;
  const char* file;
  std::array<double, 3> percent = {0.1, 0.2, 0.2};  ///< Of the means, of P2 and P4, and of P1 and P3.
  bool isOnHost = false;
  double until = 400;
};

class CalciumReference : public testing::TestWithParam<Case> {};

TEST_P(CalciumReference, IsMatched) {
  const Case& given = GetParam();
  const auto run =
      startRun(experimentOf(given.scenario, given.changes), given.isOnHost ? nullptr : testDevice());
  const Table ours = samplesUntil(*run, given.until);
  const Table reference = readCsv(fmt::format("tests/data/calcium/{}.csv", given.file));
  for (const auto& [column, values] : reference) {
    const std::size_t probe =
        column.starts_with("Ca_P") ? 1 + static_cast<std::size_t>(column[4] - '0') % 2 : 0;
    EXPECT_LT(percentOfRise(reference, column, ours, column), given.percent.at(probe)) << column;
  }
  const bool isSingle = !given.isOnHost && run->parameters().text("solver.precision") == "single";
  const bool conserves = run->parameters().text("solver.method") == "volumes";
  for (const double imbalance : ours.at("imbalance_uM"))
    ASSERT_LT(std::abs(imbalance), isSingle || !conserves ? 1e-5 : 1e-11);
  EXPECT_EQ(noticesOf(*run), "");
  if (run->parameters().number("grid.h") != 0.1) return;

  const DataTable scan = tablesOf(*run)[0];
  const Table expected = readCsv("tests/data/calcium/linescan_fluo100_h0.1.csv");
  for (int i = 0; i <= 35; ++i) {
    EXPECT_LT(percentOfRise(expected, fmt::format("z{:.1f}", 0.2 * i), tableOf(scan.columns, scan.rows),
                            fmt::format("at_{:.5g}_um", 0.2 * i)),
              given.percent[2]);
  }
}

INSTANTIATE_TEST_SUITE_P(
    Calcium, CalciumReference,
    testing::Values(Case{"Host", "t-tubule", "grid.h=0.2", "fluo100_h0.2", {0.1, 0.2, 0.2}, true},
                    Case{"NoDye", "t-tubule-no-dye", "grid.h=0.2", "fluo0_h0.2"},
                    Case{"Channels", "t-tubule-channels", "grid.h=0.2", "fluo100_lcc6_h0.2"},
                    Case{"Single", "t-tubule", "", "fluo100_h0.1"},
                    Case{"Cycles", "t-tubule", "solver.scheme=chebyshev", "fluo100_h0.1"},
                    Case{"LongCycles",
                         "t-tubule",
                         "grid.h=0.05 solver.scheme=chebyshev solver.cycle=12",
                         "fluo100_h0.05",
                         {0.1, 0.2, 0.2},
                         false,
                         100},
                    Case{"Double", "t-tubule", "solver.precision=double", "fluo100_h0.1"},
                    Case{"Meshless", "t-tubule", "solver.method=meshless", "fluo100_h0.05", {1, 2, 5}},
                    Case{"MeshlessDouble",
                         "t-tubule",
                         "solver.method=meshless solver.precision=double",
                         "fluo100_h0.05",
                         {1, 2, 5}}),
    [](const auto& named) { return named.param.name; });

}  // namespace
}  // namespace rotorlab
