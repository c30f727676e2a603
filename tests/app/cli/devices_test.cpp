#include <nlohmann/json.hpp>

#include "core/support/files.h"
#include "tests/support/fixtures.h"
#include "tests/support/program.h"

namespace rotorlab {
namespace {

/// PoCL alone, with these devices.
Environment poclWith(const TemporaryFolder& folder, const std::string& devices) {
  makeFolder(folder / "drivers");
  writeFile(folder / "drivers/pocl.icd", "libpocl.so.2\n");
  return {{"OCL_ICD_VENDORS", folder / "drivers"}, {"POCL_DEVICES", devices}};
}

TEST(Devices, ASplitRunEqualsOneOnASingleDeviceBitForBit) {
  const TemporaryFolder folder;
  const auto checksumOn = [&](const std::string& scenario, const std::string& devices,
                              const std::string& share) {
    const Outcome outcome = runRotorlab({"run", scenario, "--until", "20", "--device", devices, "--set",
                                         "solver.first_share=" + share, "--out", folder / "a"},
                                        poclWith(folder, "pthread pthread pthread"));
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(summaryEntry(folder / "a", "method").find("devices") != std::string::npos, devices != "0");
    return summaryEntry(folder / "a", "state_checksum") + readFile(folder / "a/series.csv");
  };
  for (const char* scenario : {"wuelfers-a", "scar-reentry", "atrial-fibrillation"}) {
    const std::string alone = checksumOn(scenario, "0", "0");
    EXPECT_EQ(checksumOn(scenario, "0,1", "0"), alone) << scenario;
    EXPECT_EQ(checksumOn(scenario, "all", "0.9"), alone) << "Parts thinner than their halo, in " << scenario;
  }
}

TEST(Devices, AGridThatWillNotFitIsRefusedWithARemedy) {
  const TemporaryFolder folder;
  Environment small = poclWith(folder, "pthread");
  small["POCL_MEMORY_LIMIT"] = "1";
  const Outcome outcome =
      runRotorlab({"run", "wuelfers-e", "--precision", "double", "--out", folder / "a"}, small);
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("2203201 nodes need"), HasSubstr("Raise tissue.dx"),
                                 HasSubstr("single precision")));
}

TEST(Devices, EachStaysWithinATenthOfAPercentOfTheHostOnGeometryB) {
  const auto rows =
      nlohmann::json::parse(runRotorlab({"compare", "wuelfers-b", "--until", "15", "--json"}).out);
  ASSERT_GE(rows.size(), 3);
  for (std::size_t row = 1; row < rows.size(); ++row) {
    EXPECT_THAT(rows[row].at("rrms_percent").get<double>(), AllOf(testing::Gt(0), testing::Le(0.1)));
    EXPECT_NEAR(rows[row].at("activation_ms").at("P1").get<double>(),
                rows[0].at("activation_ms").at("P1").get<double>(), 0.01);
  }
}

}  // namespace
}  // namespace rotorlab
