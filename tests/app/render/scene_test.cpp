#include "app/render/scene.h"

#include <rapidcheck.h>

#include <glm/geometric.hpp>

#include "app/render/gl/gl_context.h"
#include "app/render/plane/plane_camera.h"
#include "tests/support/fixtures.h"

namespace rotorlab {
namespace {

Colour colourAt(const Picture& picture, Pixel pixel) {
  const std::size_t at = 4 * static_cast<std::size_t>(static_cast<int>(pixel.y) * picture.size.width +
                                                      static_cast<int>(pixel.x));
  return {picture.bytes.at(at), picture.bytes.at(at + 1), picture.bytes.at(at + 2)};
}

TEST(Scene, DrawsEachNodeWhereTheCameraSaysInTheColourOfItsValue) {
  const HeadlessContext context;
  const Description description{.clock = {"ms"},
                                .outputs = {GridOutput{{8, 6, 0.5, "mm"}, {{"f", "<b>$x^2$", "", 0, 1}}}}};
  std::vector<float> values(48, 0);
  for (const int j : {0, 1, 2})
    std::fill_n(&values[description.scene<GridOutput>().grid.nodeAt(0, j)], 4, 1.0F);
  values[description.scene<GridOutput>().grid.nodeAt(5, 2)] = NAN;
  const Frame frame{.info = description.fields()[0], .field = std::make_shared<HostField>(values)};
  Scene scene;
  scene.begin(description, true);
  for (const std::string& map : colourMapNames()) {
    const RenderSettings settings{.view = {.colourMap = map, .zoom = map == "grey" ? 1.5 : 1},
                                  .size = {640, 400}};
    const Picture picture = scene.drawPicture(frame, settings);
    const PlaneCamera camera(description.scene<GridOutput>().grid, settings.view, settings.size, 1);
    EXPECT_EQ(colourAt(picture, camera.pixelOf({1.45, 0.95})), colourMap(map).back()) << map;
    EXPECT_EQ(colourAt(picture, camera.pixelOf({1.45, 1.55})), colourMap(map).front()) << map;
    EXPECT_NEAR(colourAt(picture, camera.pixelOf({2.5, 1})).red, 112, 11) << "The obstacle is grey.";
    EXPECT_EQ(colourAt(picture, {2, 2}), theme().background);
  }
}

TEST(Scene, DrawsACableAsABandAtEveryZoom) {
  const HeadlessContext context;
  const Grid cable{400, 1, 0.25, "mm"};
  const Description description{.clock = {"ms"}, .outputs = {GridOutput{cable, {{"f", "f", "", 0, 1}}}}};
  std::vector<float> values(400, 0);
  std::fill_n(values.begin(), 200, 1.0F);
  const Frame frame{.info = description.fields()[0], .field = std::make_shared<HostField>(values)};
  Scene scene;
  scene.begin(description, true);
  for (const double zoom : {1.0, 20.0}) {
    const RenderSettings settings{.view = {.colourMap = "ember", .zoom = zoom}, .size = {640, 400}};
    const Picture picture = scene.drawPicture(frame, settings);
    const PlaneCamera camera(cable, settings.view, settings.size, 1);
    EXPECT_GT(camera.frame().size().y, 80);
    EXPECT_EQ(camera.readout({196, 0}, frame), "(49.00) mm: 1 ");
    EXPECT_EQ(camera.pixelOf({49, 0}).y, camera.frame().middle().y);
    for (const double y : {camera.frame().low.y + 2, camera.frame().high.y - 2}) {
      const Pixel left(camera.pixelOf({49, 0}).x, y);
      EXPECT_EQ(colourAt(picture, left), colourMap("ember").back());
      EXPECT_EQ(colourAt(picture, {camera.pixelOf({51, 0}).x, y}), colourMap("ember").front());
      EXPECT_EQ(camera.nodeAt(left), (NodeIndex{196, 0}));
    }
  }
}

TEST(PlaneCamera, ZoomingKeepsThePointUnderThePointer) {
  EXPECT_TRUE(rc::check([] {
    const Grid grid{*rc::gen::inRange(100, 300), 200, 0.3, "mm"};
    const Size size{*rc::gen::inRange(700, 1400), *rc::gen::inRange(600, 900)};
    const double scale = *rc::gen::element(1.0, 1.5, 2.0);
    const PlaneCamera before(grid, {.zoom = 8}, size, scale);
    const Pixel pixel = before.frame().low + before.frame().size() * (*rc::gen::inRange(0, 100) / 100.0);
    const View zoomed = before.viewWith(before.pointAt(pixel), pixel, *rc::gen::inRange(9, 200));
    RC_ASSERT(glm::distance(PlaneCamera(grid, zoomed, size, scale).pixelOf(before.pointAt(pixel)), pixel) <
              1e-6);
  }));
}

TEST(ColourMap, TheDefaultGetsSteadilyLighter) {
  const std::vector<Colour> colours = colourMap(colourMapNames()[0]);
  const auto luminance = [](Colour c) {
    return 0.2126 * std::pow(c.red, 2.2) + 0.7152 * std::pow(c.green, 2.2) + 0.0722 * std::pow(c.blue, 2.2);
  };
  for (std::size_t i = 4; i < colours.size(); ++i)
    EXPECT_GT(luminance(colours[i]), luminance(colours[i - 4])) << i;
}

}  // namespace
}  // namespace rotorlab
