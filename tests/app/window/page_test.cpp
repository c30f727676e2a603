#include "app/qt/qt_text.h"
#include "app/window/export/page_dialog.h"
#include "tests/app/window/user.h"
#include "tests/support/fixtures.h"

#include <QApplication>
#include <QCheckBox>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QTimer>

namespace rotorlab {

namespace {

TEST(PageDialog, SaysWhatIsLiveAndExportsTheChosenSlidersWithTheUsersClicks) {
  const TemporaryFolder folder;
  User user("resting-sheet", "tissue.width=30 tissue.height=20");
  user.press("play");
  user.click(user.scene().positionOf({10, 10}));
  user.press("page");
  User::waitUntil([&] {
    const auto* size = user.window().findChild<QLabel*>("page-size");
    return size != nullptr && size->text().contains(" MB");
  });
  auto& dialog = user.find<PageDialog>();
  EXPECT_TRUE(user.find<QListWidget>("page-parts").item(0)->text().contains("runs live"));
  user.find<QListWidget>("page-controls")
      .findItems("Slider: Cell coupling", Qt::MatchStartsWith)
      .at(0)
      ->setCheckState(Qt::Checked);
  user.find<QCheckBox>("page-clips").setChecked(false);
  QTimer::singleShot(200, [&] {
    auto* files = qobject_cast<QFileDialog*>(QApplication::activeModalWidget());
    files->findChild<QLineEdit*>("fileNameEdit")->setText(qt(folder / "a.html"));
    static_cast<QDialog*>(files)->accept();
  });
  dialog.accept();
  User::waitUntil([&] { return user.banner().starts_with("Saved"); });

  user.pressAndChoose("open", folder / "a.html");
  const Scenario& reopened = user.controller().current()->base;
  EXPECT_EQ(reopened.origin, folder / "a.html");
  EXPECT_THAT(reopened.controls, testing::Contains("tissue.diffusion"));
  ASSERT_EQ(reopened.events.size(), 1);
  EXPECT_EQ(reopened.events[0].action, "stimulate");
}

}  // namespace

}  // namespace rotorlab
