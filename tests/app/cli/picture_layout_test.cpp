#include <QImage>
#include <algorithm>

#include "tests/support/fixtures.h"
#include "tests/support/program.h"

namespace rotorlab {
namespace {

QImage pictureOfSheet(std::vector<std::string> options) {
  const TemporaryFolder folder;
  options.insert(options.begin(),
                 {"image", "tests/data/faults/sheet.toml", "--device", "host", "--out", folder / "a.png"});
  const Outcome outcome = runRotorlab(options);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return QImage(QString::fromStdString(folder / "a.png"));
}

/// The last column and the last row of the charts in which anything is drawn, as shares of the picture.
QPointF reachOfCharts(const QImage& picture) {
  QPoint reach;
  for (int y = 0; y < picture.height(); ++y) {
    for (int x = picture.width() * 3 / 5; x < picture.width(); ++x) {
      if (qGray(picture.pixel(x, y)) > 90) reach = {std::max(reach.x(), x), y};
    }
  }
  return {(reach.x() + 1.0) / picture.width(), (reach.y() + 1.0) / picture.height()};
}

TEST(PictureLayout, ChartsAreWholeInASmallPicture) {
  const QImage large = pictureOfSheet({"--with", "title,charts", "--size", "1280x720"});
  const QImage small = pictureOfSheet({"--with", "title,charts", "--size", "640x360"});
  ASSERT_EQ(2 * small.size(), large.size());
  const QPointF reach = reachOfCharts(small);
  EXPECT_NEAR(reach.x(), reachOfCharts(large).x(), 0.005);
  EXPECT_NEAR(reach.y(), reachOfCharts(large).y(), 0.005);
  EXPECT_LT(std::max(reach.x(), reach.y()), 0.998);
}

TEST(PictureLayout, APhaseHasTheCyclicColoursWhicheverAreChosen) {
  const auto colouredAs = [](const std::string& field, const std::string& colours) {
    return pictureOfSheet(
        {"--size", "320x180", "--set", "view.field=" + field, "--set", "view.colours=" + colours});
  };
  EXPECT_EQ(colouredAs("phase", "ocean"), colouredAs("phase", "cyclic"));
  EXPECT_NE(colouredAs("activation", "ocean"), colouredAs("activation", "cyclic"));
}

TEST(PictureLayout, TheBlueDotsThatDragSlicesAreLeftOut) {
  const TemporaryFolder folder;
  const Outcome outcome = runRotorlab({"image", "lamp-in-fog", "--until", "1", "--out", folder / "a.png"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const QImage picture(QString::fromStdString(folder / "a.png"));
  ASSERT_FALSE(picture.isNull());
  int blue = 0;
  for (int y = 0; y < picture.height(); ++y) {
    for (int x = 0; x < picture.width(); ++x)
      blue += qBlue(picture.pixel(x, y)) > 200 && qRed(picture.pixel(x, y)) < 120 ? 1 : 0;
  }
  EXPECT_EQ(blue, 0);
}

}  // namespace
}  // namespace rotorlab
