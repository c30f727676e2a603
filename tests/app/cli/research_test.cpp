#include "core/cardiac/cell/model/cell_model.h"
#include "core/support/files.h"
#include "lib/formats/growing_hdf5.h"
#include "tests/support/fixtures.h"
#include "tests/support/program.h"

namespace rotorlab {

namespace {

TEST(FieldTable, HasTheProbesValuesInOneColumnAlsoAfterAResume) {
  const TemporaryFolder folder;
  const std::vector<std::string> command = {"run",
                                            "tests/data/faults/sheet.toml",
                                            "--set",
                                            "probes.places=7 7",
                                            "--fields-format",
                                            "hdf5",
                                            "--fields-every",
                                            "5",
                                            "--save-state",
                                            "--out",
                                            folder / "a"};
  for (const std::vector<std::string>& more : {std::vector<std::string>{"--until", "20"}, {"--resume"}}) {
    std::vector<std::string> words = command;
    words.insert(words.end(), more.begin(), more.end());
    const Outcome outcome = runRotorlab(words);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
  }
  const GrowingHdf5 file(folder / "a/fields.h5");
  EXPECT_THAT(file.numbers("time_ms"), testing::ElementsAre(0, 5, 10, 15, 20, 25, 30, 35, 40));
  const std::vector<double> x = file.numbers("x");
  const std::vector<double> y = file.numbers("y");
  std::size_t node = 0;
  while (std::hypot(x.at(node) - 7, y.at(node) - 7) > 0.01) ++node;
  const std::vector<double> field = file.numbers("Vm_mV");
  const std::vector<double> probe = readCsv(folder / "a/series.csv").at("p1_Vm_mV");
  for (std::size_t row = 0; row < 9; ++row)
    EXPECT_NEAR(field.at(row * x.size() + node), probe.at(5 * row), 1e-4);
  EXPECT_GT(std::ranges::max(probe), 0);
}

TEST(Sweep, KeepsEachRunsSeriesOnRequest) {
  const TemporaryFolder folder;
  std::vector<std::string> words = {"sweep", "voltage-clamp", "--vary",    "bench.step=-20,20", "--until",
                                    "50",    "--out",         folder / "a"};
  ASSERT_EQ(runRotorlab(words).status, 0);
  words.emplace_back("--keep-series");
  ASSERT_EQ(runRotorlab(words).status, 0);
  std::vector<double> steps;
  for (const std::string& cell : split(readFile(folder / "a/sweep.csv"), ',')) {
    if (cell.starts_with("runs/")) steps.push_back(readCsv(folder / ("a/" + cell)).at("Vm_mV").back());
  }
  EXPECT_THAT(steps, testing::ElementsAre(-20, 20));
}

TEST(Sweep, NamesTheHostForWhatHasNoKernels) {
  const TemporaryFolder folder;
  ASSERT_EQ(runInto(folder / "", "sweep ecosystem --until 3 --vary choice.seed=1,2").status, 0);
  EXPECT_THAT(split(readFile(folder / "sweep.csv"), ','), testing::Contains("host").Times(2));
}

TEST(Sweep, WarnsOfRunsThatLackTheirMeasure) {
  const TemporaryFolder folder;
  const Outcome outcome = runInto(folder / "",
                                  "sweep calcium-wave --until 2 --vary sr.load=600,700 --measure "
                                  "wave_speed_um_per_s --measure peak_mean_Ca_uM");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  for (const std::string& said : {outcome.err, readFile(folder / "summary.json")}) {
    EXPECT_THAT(said, HasSubstr("In 2 of 2 runs: wave_speed_um_per_s has no value"));
    EXPECT_THAT(said, testing::Not(HasSubstr("peak_mean_Ca_uM has no value")));
  }
}

TEST(Mmt, PrintsAnyModelSoThatItRunsTheSame) {
  const TemporaryFolder folder;
  for (const std::string model : {"beeler-reuter", "tests/data/faults/celsius.cellml"}) {
    writeFile(folder / "printed.mmt", runRotorlab({"mmt", model}).out);
    ASSERT_EQ(runRotorlab({"cell", model, "--until", "20", "--out", folder / "a.csv"}).status, 0);
    ASSERT_EQ(
        runRotorlab({"cell", folder / "printed.mmt", "--until", "20", "--out", folder / "b.csv"}).status, 0);
    EXPECT_THAT(readCsv(folder / "a.csv").at("Vm_mV"),
                testing::Pointwise(testing::DoubleNear(1e-3), readCsv(folder / "b.csv").at("Vm_mV")));
  }
  EXPECT_THAT(runRotorlab({"mmt", "beeler"}).err, HasSubstr("beeler-reuter"));
}

}  // namespace

}  // namespace rotorlab
