#include <nlohmann/json.hpp>

#include "core/support/files.h"
#include "core/support/text.h"
#include "tests/support/fixtures.h"
#include "tests/support/program.h"

namespace rotorlab {
namespace {

constexpr const char* sample = "tests/data/format-1.toml";

TEST(Commands, ListDevicesAndParamsSayWhatThereIs) {
  EXPECT_THAT(runRotorlab({"list"}).out, AllOf(HasSubstr("wang-breakup"), HasSubstr("beeler-reuter")));
  EXPECT_THAT(runRotorlab({"devices"}).out, AllOf(HasSubstr(nameOf(testDevice())), HasSubstr("host")));
  EXPECT_THAT(
      runRotorlab({"params", "br-rotor", "--set", "tissue.dx=0,5"}).out,
      AllOf(HasSubstr("tissue.dx = 0.5 mm"), HasSubstr("cell.isi.sigma = 0.5"), HasSubstr("view.speed")));
}

TEST(Commands, RunWritesAScenarioThatRepeatsIt) {
  const TemporaryFolder folder;
  ASSERT_EQ(
      runRotorlab({"run", sample, "--until", "30", "--precision", "double", "--out", folder / "a"}).status,
      0);
  Table series = readCsv(folder / "a/series.csv");
  EXPECT_EQ(series["time_ms"].size(), 31);
  EXPECT_EQ(series["Vm_centre_mV"].size(), 31);
  EXPECT_EQ(series["tips"].size(), 31);
  EXPECT_EQ(summaryEntry(folder / "a", "device"), nameOf(testDevice()));
  EXPECT_NEAR(std::stod(summaryEntry(folder / "a", "updates_per_s")) *
                  std::stod(summaryEntry(folder / "a", "wall_s")),
              60 * 40 * 300, 1);

  ASSERT_EQ(runRotorlab({"run", folder / "a/scenario.toml", "--out", folder / "b"}).status, 0);
  EXPECT_EQ(summaryEntry(folder / "b", "state_checksum"), summaryEntry(folder / "a", "state_checksum"));
  EXPECT_THAT(runRotorlab({"run", folder / "a/scenario.toml", "--device", "host", "--out", folder / "c"}).err,
              HasSubstr("another device"));
}

TEST(Commands, CellWritesATrace) {
  const TemporaryFolder folder;
  ASSERT_EQ(runRotorlab({"cell", "fenton-karma", "--set", "cell.set=1", "--until", "50", "--out",
                         folder / "cell.csv"})
                .status,
            0);
  Table trace = readCsv(folder / "cell.csv");
  ASSERT_EQ(trace["time_ms"].size(), 501);
  EXPECT_EQ(trace["Vm_mV"].front(), -85);
  EXPECT_GT(trace["Vm_mV"].back(), 0);
}

TEST(Commands, AModelFileImpliesAScenarioAndTravelsWithIt) {
  const TemporaryFolder folder;
  writeFile(folder / "Mine.MMT", readFile("resources/cells/aliev-panfilov.mmt"));
  ASSERT_EQ(runRotorlab({"run", folder / "Mine.MMT", "--until", "20", "--out", folder / "a"}).status, 0);
  ASSERT_EQ(runRotorlab({"run", "spiral", "--set", "cell.model=" + folder / "Mine.MMT", "--until", "20",
                         "--out", folder / "b"})
                .status,
            0);
  std::filesystem::remove(folder / "Mine.MMT");
  ASSERT_EQ(runRotorlab({"run", folder / "b/scenario.toml", "--out", folder / "c"}).status, 0);
  EXPECT_EQ(summaryEntry(folder / "a", "tips"), "1");
  EXPECT_EQ(summaryEntry(folder / "c", "state_checksum"), summaryEntry(folder / "a", "state_checksum"));
}

TEST(Bench, GivesTheErrorOfAdaptiveStepsInAUsersFile) {
  const TemporaryFolder folder;
  writeFile(folder / "cable.toml", R"(format = 2
simulation = "cardiac"
until = 40
[parameters]
cell.model = "beeler-reuter"
tissue.shape = "cable"
tissue.width = 12
tissue.start = "stimulus"
solver.steps = "adaptive"
)");
  const auto row =
      nlohmann::json::parse(runRotorlab({"bench", folder / "cable.toml", "--json"}).out)["cases"][0];
  EXPECT_EQ(row["fixed_dt_ms"], 0.02);
  EXPECT_GT(row["error"]["activation_ms"], 0);
  EXPECT_EQ(row["misses_the_aim"], false);
}

TEST(Commands, BenchReportsARateAndItsShareOfTheLimit) {
  const auto report = nlohmann::json::parse(runRotorlab({"bench", "br-256", "--json"}).out);
  const nlohmann::json& result = report.at("cases").at(0);
  EXPECT_NEAR(result.at("share_of_streaming_limit").get<double>(),
              result.at("updates_per_s").get<double>() * 64 / report.at("copy_bytes_per_s").get<double>(),
              1e-9);
}

TEST(Commands, BenchSetsTheHostAndThePaperBesideACase) {
  const TemporaryFolder folder;
  const auto report = nlohmann::json::parse(
      runRotorlab({"bench", "meshless-coarse", "--json", "--out", folder / "a.csv"}).out);
  const nlohmann::json& result = report.at("cases").at(0);
  EXPECT_EQ(result.at("nodes"), 3969);
  EXPECT_EQ(result.at("paper_s"), 7.15);
  EXPECT_GT(result.at("host_serial_s_estimate").get<double>(), 0);
  EXPECT_THAT(readFile(folder / "a.csv"), HasSubstr("meshless,original,3969,"));
  EXPECT_THAT(runRotorlab({"bench", "--papers", "wnag"}).err, HasSubstr("wang"));
}

TEST(Commands, TheManualPageHasThemAll) {
  const std::string help = runRotorlab({"--help"}).out;
  const std::string page = readFile("packaging/rotorlab.1");
  std::size_t count = 0;
  for (const std::string& line : split(help.substr(lowerCase(help).find("subcommands:")), '\n')) {
    if (!line.starts_with("  ") || line.starts_with("   ")) continue;
    EXPECT_THAT(page, HasSubstr(".B " + split(trim(line), ' ')[0]));
    ++count;
  }
  EXPECT_GE(count, 14);
}

TEST(Commands, BadInputExitsWithTwoAndWritesNothing) {
  const TemporaryFolder folder;
  const auto expectRefusal = [&](std::vector<std::string> arguments, const std::string& message) {
    arguments.insert(arguments.end(), {"--out", folder / "out.png"});
    const Outcome outcome = runRotorlab(arguments);
    EXPECT_EQ(outcome.status, 2) << message;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  };
  expectRefusal({"run", "spirla"}, "Did you mean 'spiral'");
  expectRefusal({"rnu", "spiral"}, "Did you mean 'run'");
  expectRefusal({"run", "absent.toml"}, "absent.toml");
  expectRefusal({"run", "spiral", "--set", "tissue.dz=1"}, "Did you mean 'tissue.dx'");
  expectRefusal({"run", "spiral", "--set", "tissue.dx"}, "KEY=VALUE");
  expectRefusal({"run", "spiral", "--set", "solver.dt=2"}, "The longest stable step is");
  expectRefusal({"run", "spiral", "--until", "-1"}, "out of range");
  expectRefusal({"run", "spiral", "--device", "99"}, "The choices are");
  expectRefusal({"run", "spiral", "--precision", "half"}, "single, double");
  expectRefusal({"image", "spiral", "--size", "big"}, "WIDTHxHEIGHT");
  expectRefusal({"image", "spiral", "--set", "view.colours=embre"}, "Did you mean 'ember'");
  expectRefusal({"movie", "spiral"}, "must end in .mp4");
  EXPECT_THAT(folder.names(), testing::IsEmpty());
}

TEST(Commands, ABlowUpExitsWithOneAndKeepsTheSeries) {
  const TemporaryFolder folder;
  const Outcome outcome = runRotorlab(
      {"run", "resting-sheet", "--set", "cell.p.tau_si=0.05", "--set", "cell.p.k=0", "--out", folder / "a"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("blew up"));
  EXPECT_EQ(readCsv(folder / "a/series.csv")["Vm_centre_mV"].at(0), -85);
  EXPECT_EQ(summaryEntry(folder / "a", "completed"), "false");
}

TEST(Commands, WithoutAnOpenClDeviceTheHostSolverRunsWithAdvice) {
  const TemporaryFolder folder;
  makeFolder(folder / "none");
  makeFolder(folder / "pocl");
  writeFile(folder / "pocl/pocl.icd", "libpocl.so.2\n");
  for (const char* drivers : {"none", "pocl"}) {
    const Outcome outcome = runRotorlab({"run", sample, "--until", "5", "--out", folder / "a"},
                                        {{"OCL_ICD_VENDORS", folder / drivers}, {"POCL_DEVICES", "absent"}});
    EXPECT_EQ(outcome.status, 0) << drivers;
    EXPECT_THAT(outcome.err, HasSubstr("pocl-opencl-icd"));
    EXPECT_EQ(summaryEntry(folder / "a", "device"), "host");
  }
}

TEST(Commands, KernelsAreCachedAndADamagedCacheIsMadeAgain) {
  const TemporaryFolder folder;
  const auto checksum = [&] {
    EXPECT_EQ(
        runRotorlab({"run", sample, "--out", folder / "a"}, {{"XDG_CACHE_HOME", folder / "cache"}}).status,
        0);
    return summaryEntry(folder / "a", "state_checksum");
  };
  const std::string first = checksum();
  const std::filesystem::path kernel =
      *std::filesystem::directory_iterator(folder / "cache/rotorlab/kernels");
  const auto written = std::filesystem::last_write_time(kernel);
  EXPECT_EQ(checksum(), first);
  EXPECT_EQ(std::filesystem::last_write_time(kernel), written);
  std::filesystem::resize_file(kernel, 100);
  EXPECT_EQ(checksum(), first);
  EXPECT_GT(std::filesystem::file_size(kernel), 100);
}

TEST(Commands, TheWindowSaysThatThereIsNoDisplay) {
  const Outcome outcome = runRotorlab({});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("no display"));
}

}  // namespace
}  // namespace rotorlab
