#include <fmt/core.h>
#include <QImage>
#include "core/support/files.h"
#include "core/support/platform.h"
#include "lib/catalog/scenarios.h"
#include "tests/app/cli/likeness.h"
#include "tests/support/fixtures.h"
#include "tests/support/program.h"

namespace rotorlab {

namespace {

std::string shortLessonIn(const TemporaryFolder& folder) {
  writeFile(folder / "short.toml", R"(format = 2
simulation = "cardiac"
parameters.tissue = { width = 20, height = 20 }
[[steps]]
text = "Is <b> *slow*? {x}"
choices = ["Yes", "No"]
answer = 1
click = { action = "stimulate", x = 5, y = 5, radius = 3 }
view = { speed = 0.02 }
play = 20
)");
  return folder / "short.toml";
}

TEST(LessonMovie, HasItsPausesAndSubtitlesAndReopensAsTheLesson) {
  const TemporaryFolder folder;
  for (const char* name : {"a.mp4", "a.webm"}) {
    const Outcome outcome = runRotorlab(
        {"movie", shortLessonIn(folder), "--fps", "10", "--size", "480x270", "--out", folder / name});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.out, HasSubstr("80 frames")) << "4 s to read, 1 s to play, and 3 s for the answer.";
    const std::string subtitles =
        runProgram("ffmpeg", {"-v", "error", "-i", folder / name, "-f", "webvtt", "-"}).out;
    EXPECT_THAT(subtitles, AllOf(HasSubstr("slow"), HasSubstr("b>"), HasSubstr("00:05.000 --> 00:08.000"),
                                 HasSubstr("The answer is A")))
        << name;
  }
  EXPECT_EQ(loadScenario(folder / "a.mp4").steps.at(0).choices.size(), 2);
  EXPECT_THAT(
      runRotorlab({"movie", folder / "short.toml", "--without", "text", "--out", folder / "b.mp4"}).out,
      HasSubstr(": 3 frames"));
}

TEST(LessonMovie, AFrameIsStillWhatIsDrawn) {
  const TemporaryFolder folder;
  ASSERT_EQ(runRotorlab({"movie", "lesson-action-potential", "--from", "980", "--until", "980", "--fps", "1",
                         "--size", "800x450", "--png-frames", "--out", folder / "f"})
                .status,
            0);
  const QImage frame(QString::fromStdString(folder / "f/frame-00000.png"));
  if (environmentVariable("ROTORLAB_NEW_BASELINES")) frame.copy().save("tests/data/baselines/lesson.png");
  EXPECT_GT(likeness(folder / "f/frame-00000.png", "tests/data/baselines/lesson.png"), 33);
}

TEST(Movie, TheChartsAxesAreTheSameInTheFirstFrameAndTheLast) {
  const TemporaryFolder folder;
  ASSERT_EQ(runRotorlab({"movie", "t-tubule", "--set", "grid.h=0.2", "--set", "view.charts=Free Ca",
                         "--until", "60", "--speed", "20", "--fps", "1", "--with", "charts", "--size",
                         "1000x540", "--png-frames", "--out", folder / "f"})
                .status,
            0);
  // The chart takes the right two fifths, and its labels their left edge.
  const auto labelsIn = [&](int frame) {
    return QImage(QString::fromStdString(folder / fmt::format("f/frame-{:05}.png", frame)))
        .copy(600, 0, 40, 480);
  };
  EXPECT_FALSE(labelsIn(0).allGray());
  EXPECT_EQ(labelsIn(0), labelsIn(3));
}

}  // namespace

}  // namespace rotorlab
