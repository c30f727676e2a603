#include <nlohmann/json.hpp>

#include "core/support/files.h"
#include "core/support/text.h"
#include "tests/support/fixtures.h"
#include "tests/support/program.h"

namespace rotorlab {
namespace {

/// One rank runs without the launcher.
Outcome runOn(int ranks, const std::string& scenario, const std::string& options, const std::string& folder) {
  std::vector<std::string> words = split(options, ' ');
  words.insert(words.begin(), {"run", scenario, "--out", folder});
  if (ranks == 1) return runRotorlab(words);
  std::vector<std::string> launch = split(
      "--allow-run-as-root --oversubscribe --bind-to none --mca btl self,vader --mca mpi_yield_when_idle 1 "
      "-n",
      ' ');
  launch.insert(launch.end(), {std::to_string(ranks), builtFile("rotorlab")});
  launch.insert(launch.end(), words.begin(), words.end());
  launch.emplace_back("--split");
  return runProgram("mpirun", launch);
}

TEST(Ranks, GiveTheResultOfOneAndDivideItsMemory) {
  const TemporaryFolder folder;
  writeFile(folder / "shell.toml", R"(format = 2
simulation = "cardiac"
until = 16
[parameters]
cell.model = "ten-tusscher"
tissue.shape = "ventricle"
tissue.wall = 2
tissue.length = 14
tissue.diameter = 12
tissue.dx = 0.4
tissue.anisotropy = 3
tissue.start = "stimulus"
solver.steps = "adaptive"
measure.maps = "on"
[[events]]
action = "electrode"
x = 6
y = 6
z = 0
[[events]]
action = "probe"
x = 1
y = 6
z = 12
[[events]]
at = 4
action = "border"
x = 1
y = 6
z = 8
radius = 3
[[events]]
at = 6
action = "set"
tissue.anisotropy = 2
)");
  const std::string file = folder / "shell.toml";
  const Outcome alone = runOn(1, file, "--fields-every 8", folder / "one");
  ASSERT_EQ(alone.status, 0) << alone.err;
  const Outcome first = runOn(2, file, "--fields-every 8 --until 8 --checkpoint-every 4", folder / "two");
  ASSERT_EQ(first.status, 0) << first.err;
  const Outcome second = runOn(3, file, "--fields-every 8 --resume", folder / "two");
  ASSERT_EQ(second.status, 0) << second.err;
  EXPECT_EQ(summaryEntry(folder / "two", "state_checksum"), summaryEntry(folder / "one", "state_checksum"));
  EXPECT_EQ(readFile(folder / "two/series.csv"), readFile(folder / "one/series.csv"));

  const auto summary = nlohmann::json::parse(readFile(folder / "two/summary.json"));
  EXPECT_THAT(summary["method"].get<std::string>(), HasSubstr("on 3 ranks"));
  const auto bytesOf = [&](const char* rank) { return summary[rank]["solver_bytes"].get<double>(); };
  EXPECT_NEAR(bytesOf("rank_0") / bytesOf("rank_2"), 1, 0.1);
  EXPECT_GT(summary["rank_1"]["border_bytes"], summary["rank_0"]["border_bytes"]) << "It has two neighbours.";
}

TEST(Ranks, FindTheTipsOfASheetAsOneDoes) {
  const TemporaryFolder folder;
  const std::string options =
      "--until 60 --set tissue.width=42 --set tissue.height=42 --set solver.diffusion=sparse";
  ASSERT_EQ(runOn(1, "spiral", options, folder / "one").status, 0);
  ASSERT_EQ(runOn(2, "spiral", options, folder / "two").status, 0);
  ASSERT_GT(readCsv(folder / "one/tips.csv").begin()->second.size(), 0);
  for (const std::string file : {"/series.csv", "/tips.csv"})
    EXPECT_EQ(readFile(folder / "two" + file), readFile(folder / "one" + file));
}

TEST(Ranks, RefuseWhatCannotBeSplit) {
  const TemporaryFolder folder;
  for (const auto& [scenario, options, said] :
       {std::tuple{"sat-satisfiable", "--until 1", "Only cardiac tissue"},
        {"resting-sheet", "--device host", "host solver"},
        {"resting-sheet", "--set tissue.width=1 --set tissue.height=1", "too few"}}) {
    const Outcome outcome = runOn(2, scenario, options, folder / "a");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(said));
  }
}

}  // namespace
}  // namespace rotorlab
