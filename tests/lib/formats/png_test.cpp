#include "lib/formats/png.h"

#include <QImage>

#include "core/support/files.h"
#include "lib/formats/shape_readers.h"
#include "tests/support/fixtures.h"

namespace rotorlab {
namespace {

TEST(Png, AnotherLibraryReadsOurPixelsAndScenario) {
  const TemporaryFolder folder;
  const std::string scenario = "title = 'Größe ≥ 2'\nuntil = 1\n";
  writeFile(folder / "a.png", encodePng({{1, 2}, {1, 2, 3, 0, 250, 251, 252, 9}}, scenario));
  const QImage picture(QString::fromStdString(folder / "a.png"));
  EXPECT_EQ(picture.pixel(0, 1), qRgb(1, 2, 3));
  EXPECT_EQ(picture.pixel(0, 0), qRgb(250, 251, 252));
  EXPECT_EQ(picture.text("Rotorlab scenario").toStdString(), scenario);
  EXPECT_EQ(readPng(folder / "a.png").scenario, scenario);
}

// Rotorlab 0.1 wrote with Qt, which picks one of three kinds of chunk to suit the text.
TEST(Png, AScenarioIsReadFromEveryKindOfTextChunk) {
  const TemporaryFolder folder;
  for (const std::string& text :
       {std::string("short"), "Größe\n" + std::string(99, 'a'), "≥\n" + std::string(99, 'a')}) {
    QImage picture(1, 1, QImage::Format_RGB888);
    picture.fill(Qt::white);
    picture.setText("Rotorlab scenario", QString::fromStdString(text));
    ASSERT_TRUE(picture.save(QString::fromStdString(folder / "a.png")));
    EXPECT_EQ(readPng(folder / "a.png").scenario, text);
  }
}

TEST(Png, GreysKeepSixteenBitsAndSmallOnesAreLabels) {
  const TemporaryFolder folder;
  const auto maskOf = [&](std::uint16_t left, std::uint16_t right, QImage::Format format) {
    const std::array greys = {left, right};
    const QImage picture(reinterpret_cast<const uchar*>(greys.data()), 2, 1, QImage::Format_Grayscale16);
    EXPECT_TRUE(picture.convertToFormat(format).save(QString::fromStdString(folder / "a.png")));
    return readMask(folder / "a.png");
  };
  const LabelImage fine = maskOf(40'001, 65'535, QImage::Format_Grayscale16);
  EXPECT_THAT(fine.arrays.at("grey"), testing::ElementsAre(testing::FloatEq(40'001 / 65'535.0F), 1));
  EXPECT_EQ(fine.labels, (std::vector<float>{1, 1}));
  EXPECT_EQ(maskOf(2, 8, QImage::Format_Grayscale16).labels, (std::vector<float>{2, 8}));
  EXPECT_EQ(maskOf(2 * 257, 8 * 257, QImage::Format_Grayscale8).labels, (std::vector<float>{2, 8}));
  EXPECT_EQ(maskOf(2 * 257, 9 * 257, QImage::Format_Grayscale8).labels, (std::vector<float>{0, 0}));
}

}  // namespace
}  // namespace rotorlab
