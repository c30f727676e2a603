// What users saved with Rotorlab 0.1 must open, and give the series that it gave then.
#include <algorithm>
#include <cmath>

#include "core/support/files.h"
#include "tests/support/fixtures.h"
#include "tests/support/program.h"

namespace rotorlab {
namespace {

const std::filesystem::path releaseFiles = "tests/data/release-0.1";

/// How far another device may be from a stored column: 0.2 % of its largest value, or 1 % in the columns that
/// are named here. The host solver and double precision were measured to be within 0.08 % and 0.7 %.
double toleranceOf(const std::string& column, const std::vector<double>& stored) {
  double largest = 0;
  for (const double value : stored) largest = std::fmax(largest, std::abs(value));
  // An ECG is a small difference of large terms, and the other two jump when a node crosses a level.
  const bool isSensitive =
      column.starts_with("ecg") || column == "excited_percent" || column == "filament_length_mm";
  constexpr double roundingNoise = 1e-5;  // A budget's imbalance consists of nothing else.
  return (isSensitive ? 1e-2 : 2e-3) * largest + roundingNoise;
}

class ReleaseFiles : public ::testing::TestWithParam<const char*> {
 protected:
  static std::string stored(const std::string& name) { return releaseFiles / GetParam() / name; }
  static std::string end() { return formatExact(loadScenario(stored("scenario.toml")).until); }

  /// Columns are found by name, since later versions may add some.
  void expectStoredSeries(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), {"run", "--out", results_});
    const Outcome outcome = runRotorlab(arguments);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const Table computed = readCsv(results_ + "/series.csv");
    for (const auto& [column, values] : readCsv(stored("series.csv"))) {
      ASSERT_TRUE(computed.contains(column)) << column;
      EXPECT_THAT(
          computed.at(column),
          ::testing::Pointwise(::testing::NanSensitiveDoubleNear(toleranceOf(column, values)), values))
          << column;
    }
  }

  void copyResultsFolder() const { std::filesystem::copy(releaseFiles / GetParam(), results_); }

  TemporaryFolder folder_;
  std::string results_ = folder_ / "results";
};

TEST_P(ReleaseFiles, ScenarioReplays) {
  expectStoredSeries({stored("scenario.toml")});
}

TEST_P(ReleaseFiles, PictureReplays) {
  expectStoredSeries({stored("picture.png")});
}

TEST_P(ReleaseFiles, ScenarioReplaysAfterSavingAgain) {
  const Outcome packing = runRotorlab({"pack", stored("scenario.toml"), "--out", folder_ / "again.toml"});
  ASSERT_EQ(packing.status, 0) << packing.err;
  expectStoredSeries({folder_ / "again.toml"});
}

TEST_P(ReleaseFiles, CheckpointOpensAsAScenario) {
  expectStoredSeries({stored("checkpoint.h5"), "--until", end()});
}

TEST_P(ReleaseFiles, CheckpointResumesInItsFolder) {
  copyResultsFolder();
  expectStoredSeries({"--resume", "--until", end()});
}

TEST_P(ReleaseFiles, CheckpointResumesUnderItsScenario) {
  copyResultsFolder();
  expectStoredSeries({stored("scenario.toml"), "--resume"});
}

std::string nameOfCase(const ::testing::TestParamInfo<const char*>& info) {
  std::string name = info.param;
  std::ranges::replace(name, '-', '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(All, ReleaseFiles,
                         ::testing::Values("sheet", "wang-bars", "imported-model", "slab", "regions", "ring",
                                           "calcium", "radiative", "p-system", "lesson"),
                         nameOfCase);

using ReleaseMovie = ReleaseFiles;
TEST_P(ReleaseMovie, Replays) {
  expectStoredSeries({stored("movie.mp4")});
}
INSTANTIATE_TEST_SUITE_P(All, ReleaseMovie, ::testing::Values("sheet"), nameOfCase);

using ReleasePackedShape = ReleaseFiles;
TEST_P(ReleasePackedShape, Replays) {
  expectStoredSeries({stored("packed.toml")});
}
INSTANTIATE_TEST_SUITE_P(All, ReleasePackedShape, ::testing::Values("regions"), nameOfCase);

using ReleaseLesson = ReleaseFiles;
TEST_P(ReleaseLesson, KeepsItsPromisesAndItsSeries) {
  const Outcome outcome = runRotorlab({"lesson", stored("lesson.toml")});
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  expectStoredSeries({stored("lesson.toml")});
}
INSTANTIATE_TEST_SUITE_P(All, ReleaseLesson, ::testing::Values("lesson"), nameOfCase);

}  // namespace
}  // namespace rotorlab
