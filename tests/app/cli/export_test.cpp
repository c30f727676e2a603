#include <fmt/format.h>

#include "core/support/files.h"
#include "core/support/platform.h"
#include "lib/catalog/scenarios.h"
#include "tests/app/cli/likeness.h"
#include "tests/support/fixtures.h"
#include "tests/support/program.h"

namespace rotorlab {
namespace {

/// Runs rotorlab with the words of a line, and expects it to succeed.
void exportTo(const std::string& file, const std::string& line, const std::vector<std::string>& more = {}) {
  std::vector<std::string> words = split(line, ' ');
  words.insert(words.end(), more.begin(), more.end());
  words.insert(words.end(), {"--out", file});
  const Outcome outcome = runRotorlab(words);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
}

TEST(Export, EveryFormatDecodesToTheStillsOfItsMoments) {
  for (const auto& [extension, codec, least] :
       {std::tuple{"mp4", "h264", 31}, {"webm", "vp9", 31}, {"gif", "gif", 31}}) {
    const TemporaryFolder folder;
    const std::string movie = folder / (std::string("a.") + extension);
    const std::string picture = "spiral --size 640x400 --with title,charts --theme light --until ";
    exportTo(movie, "movie " + picture + "100 --from 20 --speed 200 --fps 10");
    EXPECT_EQ(
        runProgram("ffprobe", {"-v", "error", "-count_frames", "-show_entries",
                               "stream=codec_name,width,height,nb_read_frames", "-of", "csv=p=0", movie})
            .out,
        fmt::format("{},640,400,5\n", codec));
    ASSERT_EQ(runProgram("ffmpeg", {"-i", movie, folder / "%d.png"}).status, 0);
    exportTo(folder / "still.png", "image " + picture + "100");
    EXPECT_GT(likeness(folder / "5.png", folder / "still.png"), least) << extension;
    EXPECT_LT(likeness(folder / "4.png", folder / "still.png"), 25) << extension;
  }
}

TEST(Export, TheCameraFollowsItsKeyframesAndItsOrbit) {
  const TemporaryFolder folder;
  const std::string common = "scar-reentry --size 320x240 --until 8";
  exportTo(folder / "path", "movie " + common + " --speed 40 --fps 10 --png-frames",
           {"--keyframe", "0 yaw=0 zoom=1", "--keyframe", "16 yaw=80 zoom=4"});
  exportTo(folder / "orbit",
           "movie " + common +
               " --speed 40 --fps 10 --png-frames --orbit 60 --set view.yaw=-20 --set view.zoom=2");
  exportTo(folder / "still.png", "image " + common + " --set view.yaw=40 --set view.zoom=2");
  EXPECT_GT(likeness(folder / "path/frame-00002.png", folder / "still.png"), 50);
  EXPECT_GT(likeness(folder / "orbit/frame-00002.png", folder / "still.png"), 50);
  EXPECT_LT(likeness(folder / "orbit/frame-00001.png", folder / "still.png"), 25);
}

TEST(Export, AMovieAndAPictureBringBackTheirExperimentWithItsFiles) {
  const TemporaryFolder folder;
  const std::string shape = "v 0 0 0\nv 9 0 0\nv 0 9 0\nv 0 0 9\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 1 4 3\n";
  writeFile(folder / "wedge.obj", shape);
  writeFile(folder / "mine.toml",
            "format = 1\nsimulation = 'cardiac-3d'\ntitle = 'Größe <b>'\nuntil = "
            "12\n[parameters]\ntissue.shape = 'wedge.obj'\ntissue.dx = 0.5\n[[events]]\nat = 2\naction = "
            "'stimulate'\nx = 1\ny = 1\nz = 1\nradius = 3\n");
  exportTo(folder / "direct", "run", {folder / "mine.toml"});
  for (const auto& [command, file] : {std::pair{"movie", "a.mp4"}, {"image", "a.png"}, {"pack", "a.toml"}}) {
    writeFile(folder / "wedge.obj", shape);
    exportTo(folder / file, command, {folder / "mine.toml"});
    std::filesystem::remove(folder / "wedge.obj");
    EXPECT_EQ(loadScenario(folder / file).title, "Größe <b>");
    exportTo(folder / "again", "run", {folder / file});
    EXPECT_EQ(summaryEntry(folder / "again", "state_checksum"),
              summaryEntry(folder / "direct", "state_checksum"))
        << file;
  }
  EXPECT_EQ(runProgram("ffmpeg", {"-v", "warning", "-i", folder / "a.mp4", "-f", "null", "-"}).err, "");
}

TEST(Export, ACancelledMovieOrAFullDiskLeavesTheOldFile) {
  const TemporaryFolder folder;
  const std::string rotorlab = std::filesystem::read_symlink("/proc/self/exe").parent_path() / "rotorlab";
  const auto expectKept = [&](const std::string& script, const std::string& file, const char* said) {
    writeFile(folder / file, "good");
    const Outcome outcome = runProgram("bash", {"-c", script, rotorlab, folder / file});
    EXPECT_THAT(outcome.err, HasSubstr(said)) << script;
    EXPECT_EQ(readFile(folder / file), "good");
    EXPECT_THAT(folder.names(), testing::ElementsAre(file));
    std::filesystem::remove(folder / file);
  };
  // It is stopped at the first sign of progress.
  expectKept(
      R"(coproc { exec "$0" movie spiral --until 1e6 --percentages --out "$1"; }; read -r _ <&"${COPROC[0]}"; kill "$COPROC_PID"; wait)",
      "a.mp4", "Interrupted");
  expectKept(R"(ulimit -f 12; "$0" movie spiral --until 60 --device host --out "$1")", "a.mp4", "not saved");
  expectKept(R"(ulimit -f 12; "$0" image spiral --until 0 --device host --out "$1")", "a.png",
             "cannot be written");
}

TEST(Export, ChartsGoOutAsDrawingsAndAsNumbers) {
  const TemporaryFolder folder;
  for (const char* file : {"a.svg", "a.pdf", "a.csv"})
    exportTo(folder / file, "chart spiral --until 30 --chart vm");
  EXPECT_THAT(readFile(folder / "a.svg"),
              AllOf(HasSubstr("<polyline"), HasSubstr("Time (ms)"), testing::Not(HasSubstr("<image"))));
  EXPECT_THAT(readFile(folder / "a.pdf"), testing::StartsWith("%PDF"));
  exportTo(folder / "run", "run spiral --until 30");
  EXPECT_THAT(readFile(folder / "a.csv"),
              HasSubstr(fmt::format("Vm (mV),Vm_centre_mV,original,30,{:.9g},\n",
                                    readCsv(folder / "run/series.csv").at("Vm_centre_mV").back())));
}

class Baseline : public testing::TestWithParam<std::pair<const char*, const char*>> {};

TEST_P(Baseline, IsStillWhatIsDrawn) {
  const TemporaryFolder folder;
  const std::string kept = fmt::format("tests/data/baselines/{}.png", GetParam().first);
  exportTo(folder / "now.png", std::string("image --size 480x320 ") + GetParam().second);
  if (environmentVariable("ROTORLAB_NEW_BASELINES"))
    QImage(QString::fromStdString(folder / "now.png")).copy().save(QString::fromStdString(kept));
  EXPECT_GT(likeness(folder / "now.png", kept), 33);
}

INSTANTIATE_TEST_SUITE_P(
    Export, Baseline,
    testing::Values(
        std::pair{"sheet", "spiral --until 100"},
        // Not a spiral, which would magnify rounding until the isochrones moved.
        std::pair{"map", "tests/data/faults/sheet.toml --set view.field=activation --theme light"},
        std::pair{"refractory", "lesson-ring --until 1000 --with charts"},
        std::pair{"surface", "scar-reentry --until 50 --set view.zoom=1.3"},
        std::pair{"heart", "heart --until 150 --set view.preset=four-chambers --set view.labels=on"},
        std::pair{"front", "scroll-wave --until 20 --set view.zoom=1.25"},
        std::pair{"isosurfaces", "t-tubule --until 50 --set grid.h=0.2"}, std::pair{"slices", "lamp-in-fog"},
        std::pair{"tree", "sat-satisfiable --until 10"}, std::pair{"nests", "p-rules --until 3"},
        std::pair{"comparison", "lesson-dye --until 50"}),
    [](const auto& named) { return named.param.first; });

}  // namespace
}  // namespace rotorlab
