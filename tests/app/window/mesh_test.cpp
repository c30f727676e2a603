#include <QLabel>
#include <QPushButton>

#include "core/support/files.h"
#include "core/support/platform.h"
#include "tests/app/window/user.h"
#include "tests/support/meshes.h"

namespace rotorlab {
namespace {

/// A block from (100, -50, 7) to (116, -34, 15) mm.
Mesh blockAwayFromTheOrigin() {
  return movedBy(jittered(tetrahedraOfBox({16, 16, 8}, 0.8), 0.15),
                 [](glm::dvec3 at) { return at + glm::dvec3(100, -50, 7); });
}

constexpr const char* restingMesh =
    "tissue.unit=mm tissue.method=elements tissue.refine=0 tissue.start=rest tissue.diffusion=0.3 "
    "view.look=surface ";

glm::dvec3 placeOfLatestEvent(User& user) {
  const Event event = user.controller().recording().get().events.back();
  const auto along = [&](const char* axis) { return std::get<double>(event.arguments.at(axis).value); };
  return {along("x"), along("y"), along("z")};
}

/// A click lands on a node.
Point nodeOfBlockNear(glm::dvec3 place) {
  return std::ranges::min(blockAwayFromTheOrigin().points, {},
                          [&](Point node) { return glm::distance(vectorOf(node), place); });
}

TEST(Window, AMeshIsPreviewedAndThenCarriesAWave) {
  const SavedMesh saved(movedBy(trianglesOfSphere(8, 3), [](glm::dvec3 at) { return 1000.0 * at; }));
  User user("resting-sheet");
  user.pressAndChoose("open", saved.path());
  User::waitUntil([&] { return user.find<QPushButton>("run-shape").isEnabled(); });
  std::string shown = user.status("shape-status");
  for (const QLabel* label : user.window().findChildren<QLabel*>("shape-fact"))
    shown += label->text().toStdString();
  user.find<QPushButton>("run-shape").click();
  EXPECT_THAT(shown, AllOf(HasSubstr("1,280 triangles"), HasSubstr("16 × 16 × 16 mm"),
                           HasSubstr("Check the size with um"), HasSubstr(" GB")));
  User::waitUntil([&] { return user.controller().current()->base.name == "mesh" && user.time() > 3; });
  EXPECT_GT(std::ranges::max(user.values()), -10);
}

TEST(Window, ABadShapeIsExplainedAndTheRunGoesOn) {
  const TemporaryFolder folder;
  writeFile(folder / "leaf.obj", "v 0 0 0\nv 9 0 0\nv 0 9 9\nf 1 2 4\n");
  User user("scar-reentry");
  user.pressAndChoose("open", folder / "leaf.obj");
  User::waitUntil([&] { return user.status("shape-status").find("leaf.obj") != std::string::npos; });
  EXPECT_FALSE(user.find<QPushButton>("run-shape").isEnabled());
  EXPECT_EQ(user.controller().current()->base.name, "scar-reentry");
  EXPECT_TRUE(user.controller().state().playing);
}

TEST(Pointer, ClicksOnAMeshAndOnItsCutAreInTheFilesCoordinates) {
  const SavedMesh saved(blockAwayFromTheOrigin());
  User user(saved.path(), restingMesh);
  user.press("play");
  const Point top = nodeOfBlockNear({104, -40, 15});
  EXPECT_LT(user.colourAt(user.scene().positionOf(top)).red(), 60);
  user.click(user.scene().positionOf(top));
  EXPECT_LT(glm::distance(placeOfLatestEvent(user), vectorOf(top)), 1e-4);
  for (int i = 0; i < 4; ++i) user.press("step");
  EXPECT_GT(user.colourAt(user.scene().positionOf(top)).red(), 200);

  const Point far{113, -47, 15};
  const QColor living = user.colourAt(user.scene().positionOf(far));
  user.press("obstacle");
  user.click(user.scene().positionOf(far));
  user.press("step");
  EXPECT_NE(user.colourAt(user.scene().positionOf(far)), living);

  User other(saved.path(), std::string(restingMesh) + "view.cut=y");
  other.press("probe");
  other.click(other.scene().positionOf({108, -42, 11}));
  EXPECT_LT(glm::distance(placeOfLatestEvent(other), vectorOf(nodeOfBlockNear({108, -42, 11}))), 1e-4);
}

TEST(MeshSharing, GivesTheSamePictureAsCopying) {
  const SavedMesh saved(blockAwayFromTheOrigin());
  User user(saved.path(), std::string(restingMesh) + "tissue.start=scroll-z view.look=through");
  user.press("play");
  if (!user.scene().isShared() && !environmentVariable("ROTORLAB_EXPECT_SHARING"))
    GTEST_SKIP() << "These drivers do not share.";
  ASSERT_TRUE(user.scene().isShared());
  const Picture shared = user.scene().picture();
  user.find<QAction>("share").trigger();
  EXPECT_TRUE(user.scene().picture().bytes == shared.bytes);
  EXPECT_FALSE(user.scene().isShared());
}

}  // namespace
}  // namespace rotorlab
