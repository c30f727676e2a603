#include <nlohmann/json.hpp>

#include "core/support/files.h"
#include "lib/results/results_folder.h"
#include "tests/support/fixtures.h"
#include "tests/support/program.h"

namespace rotorlab {
namespace {

using ::testing::Not;

class OneFolder : public testing::Test {
 protected:
  Outcome run(const std::string& words, const std::string& scenario = sheet) const {
    std::vector<std::string> all = split(words, ' ');
    all.insert(all.begin(), {"run", scenario, "--out", out()});
    return runRotorlab(all);
  }
  void mustRun(const std::string& words, const std::string& scenario = sheet) const {
    const Outcome outcome = run(words, scenario);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
  }
  /// Runs a shell script in which $0 is the program and $1 the folder.
  Outcome script(const std::string& text) const {
    return runProgram("sh", {"-c", text, builtFile("rotorlab"), out()});
  }

  std::string out() const { return scratch / "o"; }
  std::string file(const std::string& name) const { return scratch / ("o/" + name); }
  Json summary() const { return Json::parse(readFile(file("summary.json"))); }

  std::map<std::string, std::string> contents() const {
    std::map<std::string, std::string> all;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(out())) {
      if (entry.is_regular_file()) all[entry.path().lexically_relative(out())] = checksumOfFile(entry.path());
    }
    return all;
  }

  static constexpr const char* sheet = "tests/data/faults/sheet.toml";
  TemporaryFolder scratch;
};

TEST_F(OneFolder, HoldsOnlyTheLastRunAndTheUsersOwnFiles) {
  mustRun("--fields Vm,apd --fields-every 10 --checkpoint-every 20");
  for (const char* name : {"notes.txt", "fields/mine.vti", "copy/plot.png"}) writeFile(file(name), "mine");
  mustRun("--until 15 --set tissue.diffusion=0.2 --fields Vm");
  for (const char* name : {"maps.csv", "maps.vti", "checkpoint.h5", "fields/00000010.vti", ".rotorlab-lock"})
    EXPECT_FALSE(contents().contains(name)) << name;
  for (const char* name : {"notes.txt", "fields/mine.vti", "copy/plot.png"})
    EXPECT_EQ(readFile(file(name)), "mine");
  EXPECT_THAT(readFile(file("fields.pvd")), AllOf(HasSubstr("00000015"), Not(HasSubstr("00000010"))));
  EXPECT_THAT(run("--until 16 --set tissue.diffusion=0.2 --resume").err,
              HasSubstr("starts from its beginning"));
}

TEST_F(OneFolder, OneOfTheFirstReleaseIsClearedToo) {
  writeFile(file("summary.json"),
            R"({"version": "0.1.0", "device": "", "method": "", "completed": true, "nodes": 1})");
  writeFile(file("scenario.toml"), "format = 1\nsimulation = \"cardiac\"\nsaved_by = \"Rotorlab 0.1.0\"\n");
  writeFile(file("profile.csv"), "No cardiac run writes this.");
  for (const char* name : {"series.csv", "maps.csv", "copy/series.csv", "notes.txt"})
    writeFile(file(name), "old");
  mustRun("--until 2");
  for (const char* name : {"maps.csv", "copy", "series.csv.bak"})
    EXPECT_FALSE(std::filesystem::exists(file(name)));
  for (const char* name : {"notes.txt", "profile.csv"}) EXPECT_TRUE(contents().contains(name));
}

TEST_F(OneFolder, AForeignFileWithOneOfOurNamesIsKept) {
  writeFile(file("series.csv"), "my measurements");
  writeFile(file("summary.json"), R"({"version": "1.0", "completed": true, "files": ["notes.txt"]})");
  writeFile(file("notes.txt"), "mine");
  EXPECT_THAT(run("--until 2").err, HasSubstr("kept as series.csv.bak"));
  EXPECT_EQ(readFile(file("series.csv.bak")), "my measurements");
  EXPECT_THAT(readFile(file("summary.json.bak")), HasSubstr("notes.txt"));
  EXPECT_EQ(readFile(file("notes.txt")), "mine");
}

TEST_F(OneFolder, AnEditedListRemovesNothingOutsideIt) {
  writeFile(scratch / "outside.txt", "mine");
  writeFile(file("summary.json"), Json{{"program", "Rotorlab"},
                                       {"completed", true},
                                       {"files", {"../outside.txt", scratch / "outside.txt", 3}}}
                                      .dump());
  mustRun("--until 2");
  EXPECT_EQ(readFile(scratch / "outside.txt"), "mine");
}

TEST_F(OneFolder, TheScenarioThatIsRunIsNotOverwritten) {
  writeFile(file("scenario.toml"), readFile(sheet));
  for (int time = 0; time < 2; ++time) mustRun("--set tissue.diffusion=0.3 --until 5", file("scenario.toml"));
  EXPECT_EQ(readFile(file("scenario.toml")), readFile(sheet));
  EXPECT_THAT(readFile(file("scenario-as-run.toml")), HasSubstr("tissue.diffusion = 0.3"));
  EXPECT_THAT(summary()["warnings"].dump(), HasSubstr("scenario-as-run.toml"));
}

TEST_F(OneFolder, AScenarioThatTheUserHasChangedOutlivesTheNextRun) {
  mustRun("--until 2");
  const std::string edited = readFile(file("scenario.toml")) + "# Mine.\n";
  writeFile(file("scenario.toml"), edited);
  mustRun("--until 4 --checkpoint-every 2");
  EXPECT_EQ(readFile(file("scenario.toml.bak")), edited);
  writeFile(file("scenario.toml"), readFile(sheet));
  mustRun("--until 4 --checkpoint-every 2");
  EXPECT_EQ(readFile(file("scenario.toml")), readFile(sheet));
}

TEST_F(OneFolder, ACheckpointThatTheUserHasPutThereIsNeitherLostNorMixedIn) {
  ASSERT_EQ(
      runRotorlab({"run", sheet, "--until", "4", "--checkpoint-every", "4", "--out", scratch / "a"}).status,
      0);
  const std::string own = readFile(scratch / "a/checkpoint.h5");
  mustRun("--until 4 --fields-every 1 --set tissue.diffusion=0.3");
  writeFile(file("checkpoint.h5"), own);
  mustRun("--until 6 --fields-every 1 --resume");
  EXPECT_FALSE(contents().contains("fields/00000001.vti"));
  mustRun("--until 2");
  EXPECT_EQ(readFile(file("checkpoint.h5")), own);
}

TEST_F(OneFolder, ASweepKeepsItsTableIfOnlyItsOwnValuesAreValid) {
  const Outcome outcome =
      runRotorlab({"sweep", sheet, "--until", "2", "--set", "tissue.diffusion=5", "--set", "solver.dt=0.05",
                   "--vary", "tissue.diffusion=0.05,0.1", "--out", out()});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(split(std::string(trim(readFile(file("sweep.csv")))), '\n').size(), 3);
}

TEST_F(OneFolder, ItsOwnScenarioRunsIntoItAgain) {
  mustRun("--until 5");
  std::map<std::string, std::string> before = contents();
  mustRun("--device auto", file("scenario.toml"));
  before["summary.json"] = contents().at("summary.json");
  EXPECT_EQ(contents(), before);
}

TEST_F(OneFolder, NoCommandOverwritesAFileThatItReads) {
  for (const char* name : {"m.toml", "m.mmt"})
    writeFile(file(name), readFile(std::string("tests/data/faults/") + name));
  ASSERT_EQ(runRotorlab({"image", file("m.toml"), "--until", "0", "--size", "64x64", "--out", file("a.png")})
                .status,
            0);
  std::filesystem::create_symlink(file("m.mmt"), file("link.csv"));
  const auto before = contents();
  for (const std::vector<std::string>& words :
       std::vector<std::vector<std::string>>{{"image", file("a.png"), "--out", file("../o/a.png")},
                                             {"chart", file("a.png"), "--out", file("a.png")},
                                             {"chart", file("m.toml"), "--out", file("link.csv")},
                                             {"cell", file("m.mmt"), "--out", file("m.mmt")},
                                             {"pack", file("m.toml"), "--out", file("m.toml")}}) {
    const Outcome outcome = runRotorlab(words);
    EXPECT_EQ(outcome.status, 2) << words[0];
    EXPECT_THAT(outcome.err, HasSubstr("will not overwrite"));
  }
  EXPECT_EQ(contents(), before);
}

TEST_F(OneFolder, ASecondWriterIsRefusedUntilTheFirstIsDone) {
  {
    const ResultsFolder first(out(), {});
    for (const Outcome& second : {run("--until 2"), runRotorlab({"sweep", sheet, "--vary",
                                                                 "tissue.anisotropy=1,2", "--out", out()})}) {
      EXPECT_EQ(second.status, 2);
      EXPECT_THAT(second.err, HasSubstr("another run is writing"));
    }
  }
  mustRun("--until 2");
}

TEST_F(OneFolder, AHangUpLeavesWhatTerminationLeaves) {
  const Outcome outcome =
      script(R"("$0" run tests/data/faults/sheet.toml --until 1e9 --fields-every 100 --out "$1" &
      until [ -e "$1/fields/00000100.vti" ]; do kill -0 $! || exit 9; sleep 0.05; done
      grep -q '"completed": false' "$1/summary.json" || exit 8
      kill -HUP $!; kill -HUP $!; wait $!)");
  EXPECT_EQ(outcome.status, 1) << outcome.err;
  EXPECT_THAT(summary()["failure"].dump(), HasSubstr("--resume"));
  EXPECT_GT(readCsv(file("series.csv"))["time_ms"].size(), 100);
  EXPECT_TRUE(contents().contains("checkpoint.h5"));
}

TEST_F(OneFolder, ADiskThatFillsBetweenTwoFilesLeavesTheOldResults) {
  mustRun("--until 5");
  const auto before = contents();
  // The series and the scenario are smaller than this limit, and the maps are not.
  const Outcome outcome =
      runProgram("prlimit", {"--fsize=15000", builtFile("rotorlab"), "run", sheet, "--device", "host",
                             "--set", "measure.maps=on", "--out", out()});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("maps."));
  EXPECT_EQ(contents(), before);
}

TEST_F(OneFolder, AFailureOfTheCopyMakesItIncomplete) {
  writeFile(scratch / "compared.toml", readFile(sheet) + R"(
[[events]]
at = 3
side = "copy"
action = "set"
cell.p.tau_si = 0.05
cell.p.k = 0
[comparison]
key = "cell.p.tau_si"
)");
  EXPECT_EQ(run("--until 30", scratch / "compared.toml").status, 1);
  EXPECT_EQ(summary()["completed"], false);
  EXPECT_THAT(summary()["failure"].dump(), HasSubstr("In the copy"));
}

TEST_F(OneFolder, TheCopysCheckpointOpensAsTheCopy) {
  writeFile(scratch / "compared.toml",
            readFile(sheet) + "[comparison]\nkey = 'tissue.anisotropy'\nvalue = 2\n");
  mustRun("--until 10 --checkpoint-every 10", scratch / "compared.toml");
  ASSERT_EQ(
      runRotorlab({"run", file("copy/checkpoint.h5"), "--until", "20", "--out", scratch / "alone"}).status,
      0);
  mustRun("--until 20 --resume", scratch / "compared.toml");
  EXPECT_EQ(summaryEntry(file("copy"), "state_checksum"), summaryEntry(scratch / "alone", "state_checksum"));
  EXPECT_NE(summaryEntry(file("copy"), "state_checksum"), summaryEntry(out(), "state_checksum"));
}

TEST_F(OneFolder, CheckpointsOnTheWayStaySmallAndResumeWithEveryRow) {
  const std::string words =
      "--set tissue.width=2 --set tissue.height=2 --set solver.ticks_per_ms=100 --device host "
      "--checkpoint-every 10";
  script(R"("$0" run resting-sheet --until 1e9 --out "$1" )" + words + R"sh( &
      until [ "$(ls "$1/checkpoint-rows" | wc -l)" -ge 5 ]; do kill -0 $! || exit 9; sleep 0.05; done
      kill -KILL $!; wait $!)sh");
  EXPECT_EQ(summary()["completed"], false);
  EXPECT_LT(std::filesystem::file_size(file("checkpoint.h5")), 400'000);
  const std::string past = run(words + " --resume --until 1", "resting-sheet").err;
  ASSERT_THAT(past, HasSubstr("past the end"));
  const int end = std::stoi(past.substr(past.find("is at ") + 6)) + 15;
  mustRun(words + " --resume --until " + std::to_string(end), "resting-sheet");
  const std::vector<double> times = readCsv(file("series.csv"))["time_ms"];
  ASSERT_EQ(times.size(), 100 * end + 1);
  for (std::size_t row = 0; row < times.size(); ++row)
    ASSERT_NEAR(times[row], 0.01 * static_cast<double>(row), 1e-6);
  EXPECT_FALSE(std::filesystem::exists(file("checkpoint-rows")));
}

TEST_F(OneFolder, AChartThatCannotBeWrittenIsRefusedBeforeTheRun) {
  writeFile(file("plain"), "A file stands where the folder should be.");
  EXPECT_EQ(runRotorlab({"chart", sheet, "--until", "1e11", "--out", file("plain/a.svg")}).status, 2);
}

TEST_F(OneFolder, WhatIsRoundedIsSaidAndKeptThroughAResume) {
  const std::string words = "--set solver.dt=0.03 --set events.scar.at=0.5 --checkpoint-every 2.4";
  const Outcome outcome = run(words + " --until 3.2");
  for (const std::string& said : {outcome.err, summary()["warnings"].dump()}) {
    EXPECT_THAT(said,
                AllOf(HasSubstr("0.02941 ms in place of 0.03"),
                      HasSubstr("at 0.5 ms happens at the next tick, 1"), HasSubstr("ends at 4 ms"),
                      HasSubstr("Vm_centre_mV did not rise through -40"), HasSubstr("from 2.4 to 2 ms")));
  }
  mustRun("--set solver.dt=0.03 --set events.scar.at=0.5 --until 6 --resume");
  EXPECT_THAT(summary()["warnings"].dump(), HasSubstr("from 2.4 to 2 ms"));
}

}  // namespace
}  // namespace rotorlab
