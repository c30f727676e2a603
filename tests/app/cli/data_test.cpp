#include <fmt/format.h>

#include "core/support/files.h"
#include "lib/formats/cube_files.h"
#include "tests/support/fixtures.h"
#include "tests/support/program.h"

namespace rotorlab {
namespace {

Outcome runInto(const std::string& folder, const std::string& line) {
  std::vector<std::string> words = split(line, ' ');
  words.insert(words.end(), {"--out", folder});
  return runRotorlab(words);
}

struct Resumed {
  const char* line;
  int middle;
  int end;
  const char* table;
};

class DataOut : public testing::TestWithParam<Resumed> {};

TEST_P(DataOut, ARunGoesOnFromItsCheckpointBitForBitWithAllItsFiles) {
  const TemporaryFolder folder;
  const Resumed& given = GetParam();
  const auto line = [&](int until) {
    return fmt::format("run {} --until {} --fields-every {}", given.line, until, given.middle);
  };
  // A slow machine also prints progress there.
  ASSERT_THAT(runInto(folder / "whole", line(given.end)).err, testing::Not(HasSubstr("rotorlab:")));
  runInto(folder / "parts", line(given.middle) + " --checkpoint-every 1000");
  const Outcome second = runInto(folder / "parts", line(given.end) + " --resume");
  ASSERT_EQ(second.status, 0) << second.err;
  EXPECT_THAT(second.err, testing::Not(HasSubstr("beginning")));
  EXPECT_EQ(summaryEntry(folder / "parts", "state_checksum"),
            summaryEntry(folder / "whole", "state_checksum"));
  for (const std::string file : {"series.csv", "fields.pvd", given.table})
    EXPECT_TRUE(readFile(folder / ("parts/" + file)) == readFile(folder / ("whole/" + file))) << file;

  const std::vector<std::string> listed = split(readFile(folder / "parts/fields.pvd"), '"');
  const auto isFile = [&](const std::string& text) {
    return text.starts_with("fields/") &&
           readFile(folder / ("parts/" + text)).find("Name=\"device\"") != std::string::npos;
  };
  EXPECT_GE(std::ranges::count_if(listed, isFile), 3);
}

INSTANTIATE_TEST_SUITE_P(
    Checkpoints, DataOut,
    testing::Values(Resumed{"br-rotor --set tissue.width=30 --set tissue.height=30 --set measure.maps=on",
                            100, 330, "maps.csv"},
                    Resumed{"spiral", 30, 70, "tips.csv"}, Resumed{"scar-reentry", 10, 25, "series.csv"},
                    Resumed{"spark --set grid.h=0.2", 5, 12, "linescan_Ca_uM.csv"},
                    Resumed{"lamp-in-fog", 3, 200, "profile.csv"},
                    Resumed{"sat-satisfiable", 9, 100, "series.csv"}));

TEST(Checkpoints, TheFirstFormatStillOpens) {
  const TemporaryFolder folder;
  ASSERT_EQ(runInto(folder / "kept", "run tests/data/checkpoint-1.h5 --device host --until 40").status, 0);
  runInto(folder / "fresh",
          "run resting-sheet --set tissue.width=4 --set tissue.height=2 --set tissue.start=spiral --device "
          "host --until 40");
  const std::vector<double> fresh = readCsv(folder / "fresh/series.csv").at("Vm_centre_mV");
  EXPECT_THAT(readCsv(folder / "kept/series.csv").at("Vm_centre_mV"),
              testing::Pointwise(testing::DoubleNear(1e-4), fresh));
}

TEST(Checkpoints, OneThatIsDamagedOrOfAnotherRunIsRefused) {
  const TemporaryFolder folder;
  const std::string line =
      "run resting-sheet --set tissue.width=9 --set tissue.height=9 --until 5 --checkpoint-every 5";
  runInto(folder / "", line);
  EXPECT_THAT(runInto(folder / "", line + " --resume --set tissue.diffusion=0.2").err,
              HasSubstr("tissue.diffusion = 0.1"));
  std::string bytes = readFile(folder / "checkpoint.h5");
  bytes[bytes.find("tissue.dx")] = 'T';
  writeFile(folder / "checkpoint.h5", bytes);
  const Outcome outcome = runInto(folder / "", "run --resume");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("checkpoint.h5"), HasSubstr("damaged")));
}

TEST(Fields, HoldTheValuesThatTheSeriesHas) {
  const TemporaryFolder folder;
  ASSERT_EQ(runInto(folder / "", "run spiral --until 50 --fields Vm,apd").status, 0);
  const Cubes cubes = readCubes(folder / "fields/00000050.vti");
  EXPECT_EQ(cubes.arrays.at(1).name, "apd_ms");
  EXPECT_EQ(cubes.spacing.x, 0.35);
  EXPECT_NEAR(cubes.arrays[0].values.at(159 * 320 + 159),
              readCsv(folder / "series.csv").at("Vm_centre_mV").back(), 1e-4);
}

constexpr const char* smallSweep =
    "sweep vulnerable-window --until 330 --vary events.s2.strength=2,30 --measure tips --vary events.s2.at=";

/// The columns of the two keys and the measure.
std::string outcomesIn(const std::string& folder) {
  std::string text;
  for (const std::string& line : split(trim(readFile(folder + "/sweep.csv")), '\n')) {
    const std::vector<std::string> cells = split(line, ',');
    text += join({cells.begin(), cells.begin() + 3}, ",") + " ";
  }
  return text;
}

constexpr const char* windowOutcomes =
    "events.s2.strength,events.s2.at,tips 2,130,0 2,205,0 2,280,0 30,130,0 30,205,2 30,280,0 ";

TEST(Sweep, FindsTheVulnerableWindowAndNeverRepeatsARun) {
  const TemporaryFolder folder;
  ASSERT_EQ(runInto(folder / "", std::string(smallSweep) + "130:205:75").status, 0);
  const Outcome more = runInto(folder / "", std::string(smallSweep) + "130:280:75");
  EXPECT_THAT(more.err,
              AllOf(HasSubstr("4 of 6 runs were finished before"), testing::Not(HasSubstr("3 of 6 runs\n"))));
  EXPECT_EQ(outcomesIn(folder / ""), windowOutcomes);
  EXPECT_GT(readFile(folder / "sweep.png").size(), 5000);
}

TEST(Sweep, SpreadsOverTwoRanks) {
  const TemporaryFolder folder;
  std::vector<std::string> words =
      split(fmt::format("--allow-run-as-root --oversubscribe --bind-to none --mca btl self,vader -n 2 {} "
                        "{}130:280:75 --out",
                        (std::filesystem::read_symlink("/proc/self/exe").parent_path() / "rotorlab").string(),
                        smallSweep),
            ' ');
  words.push_back(folder / "");
  const Outcome outcome = runProgram("mpirun", words);
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("Rank 0: 3 of 3"), HasSubstr("Rank 1: 3 of 3")));
  EXPECT_EQ(outcomesIn(folder / ""), windowOutcomes);
}

TEST(Sweep, BadKeysAreRefusedBeforeItStartsAndAFailedRunIsNamed) {
  const TemporaryFolder folder;
  for (const auto& [variation, said] : {std::pair{"events.s3.at=1,2", "'s2'"},
                                        {"tissue.difusion=1,2", "tissue.diffusion"},
                                        {"tissue.dx=1:2:-1", "step"}}) {
    const Outcome outcome = runInto(folder / "", std::string("sweep vulnerable-window --vary ") + variation);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(said));
  }
  EXPECT_EQ(runInto(folder / "", "sweep vulnerable-window --until 20 --vary solver.dt=0.1,0.9,0.05").status,
            1);
  EXPECT_THAT(readFile(folder / "sweep.csv"), HasSubstr("unstable"));
}

}  // namespace
}  // namespace rotorlab
