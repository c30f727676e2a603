#include <malloc.h>
#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QMessageBox>
#include <QSettings>
#include <QSlider>
#include <QTest>
#include <QTimer>
#include <fstream>

#include <QPushButton>
#include <iostream>
#include "core/support/files.h"
#include "core/support/platform.h"
#include "core/support/random.h"
#include "core/support/text.h"
#include "tests/app/window/user.h"

namespace rotorlab {
namespace {

/// While it lives, each dialog is closed as it opens; a question is answered with Yes.
class DialogCloser {
 public:
  DialogCloser() {
    QObject::connect(&timer_, &QTimer::timeout, [] {
      auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget());
      if (box != nullptr && box->button(QMessageBox::Yes) != nullptr) {
        box->button(QMessageBox::Yes)->click();
      } else if (QWidget* dialog = QApplication::activeModalWidget()) {
        dialog->close();
      }
    });
    timer_.start(30);
  }

 private:
  QTimer timer_;
};

TEST(RoughUse, AMovieOutlastsANewScenarioDeviceAndSize) {
  const TemporaryFolder folder;
  User user("resting-sheet", "tissue.width=10 tissue.height=10");
  user.pressAndChoose("movie", folder / "a.mp4");
  user.window().resize(900, 600);
  user.controller().open(loadScenario("p-rules"));
  user.press("device-host");
  User::waitUntil([&] { return user.banner().starts_with("Saved"); });
  EXPECT_EQ(loadScenario(folder / "a.mp4").simulation, "cardiac");
}

TEST(RoughUse, ClosingInAnExportLeavesTheOldMovie) {
  const TemporaryFolder folder;
  {
    User user("spiral");
    user.pressAndChoose("movie", folder / "a.mp4");
    User::waitUntil([&] { return !folder.names().empty(); });
    writeFile(folder / "a.mp4", "earlier");
    user.controller().setPlaying(true);
    const DialogCloser closer;
    EXPECT_TRUE(user.window().close());
  }
  EXPECT_EQ(folder.names(), std::vector<std::string>{"a.mp4"});
  EXPECT_EQ(readFile(folder / "a.mp4"), "earlier");
}

TEST(RoughUse, DamagedOrUnwritableSettingsAreNamedAndTheWindowOpens) {
  const std::filesystem::path file = QSettings().fileName().toStdString();
  writeFile(file, "[window\ngeometry=@ByteArray(\\x1\\xd9\ncolumns\n\xFF\xFE");
  EXPECT_THAT(User("resting-sheet", "", true).banner(),
              AllOf(HasSubstr(file.string()), HasSubstr("damaged")));
  std::filesystem::remove_all(file.parent_path());
  writeFile(file.parent_path(), "A file stands where the folder should be.");
  EXPECT_THAT(User("resting-sheet", "", true).banner(), HasSubstr("cannot be written"));
  std::filesystem::remove(file.parent_path());
}

TEST(RoughUse, TheReportForABugTrackerIsCopied) {
  User user("resting-sheet");
  const DialogCloser closer;
  user.press("report");
  EXPECT_THAT(
      QApplication::clipboard()->text().toStdString(),
      AllOf(HasSubstr(nameOf(testDevice())), HasSubstr("VTK 9"), HasSubstr("Running: resting-sheet")));
}

class Monkey : public testing::Test {
 protected:
  void doSomething() {
    const double choice = random_.between(0, 100);
    if (choice < 25) {
      user_.click(somewhere());
    } else if (choice < 40) {
      user_.dragPixels(somewhere(), somewhere());
    } else if (choice < 45) {
      user_.turnWheel(somewhere(), static_cast<int>(random_.between(-3, 4)));
    } else if (choice < 65) {
      moveASlider();
    } else if (choice < 88) {
      pressSomething();
    } else if (choice < 93) {
      chooseAView();
    } else if (choice < 95) {
      user_.window().resize(static_cast<int>(random_.between(700, 1500)),
                            static_cast<int>(random_.between(500, 900)));
    } else {
      open(
          anyOf(split("spiral br-breakup scroll-ring scar-reentry spark t-tubule-branched lamp-in-fog "
                      "searchlight p-deep sat-satisfiable lesson-threshold lesson-sat",
                      ' ')));
    }
    QTest::qWait(static_cast<int>(random_.between(0, 150)));
  }

  /// Rounds with one seed meet the same kernels and shaders.
  void doARound(int seed, int actions) {
    random_ = Random(seed);
    for (int i = 0; i < actions; ++i) doSomething();
  }

  /// With the first scenario open again, and the one before it forgotten.
  double settledMegabytes() {
    for (int time = 0; time < 2; ++time) open("spiral");
    EXPECT_FALSE(user_.controller().state().failed);
    EXPECT_EQ(user_.controller().current()->base.name, "spiral");
    // How many snapshots the run has taken by now depends on the machine.
    user_.controller().setPlaying(false);
    user_.controller().visit([](Session& session) {
      session.limitSnapshotsTo(0);
      return std::string();
    });
    user_.settle();
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    // The memory in use, since what the process holds also depends on how its heap has been cut up.
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd) / 1e6;
  }

 private:
  template <typename List>
  typename List::value_type anyOf(const List& list) {
    return *std::next(list.begin(), static_cast<int>(random_.between(0, static_cast<double>(list.size()))));
  }

  QPointF somewhere() {
    return {random_.between(1, user_.scene().width() - 1), random_.between(1, user_.scene().height() - 1)};
  }

  void open(const std::string& scenario) {
    user_.controller().open(loadScenario(scenario));
    user_.settle();
  }

  void moveASlider() {
    QSlider* slider = anyOf(user_.window().findChildren<QSlider*>());
    if (!slider->isEnabled()) return;
    slider->setSliderPosition(static_cast<int>(random_.between(slider->minimum(), slider->maximum())));
    slider->triggerAction(QAbstractSlider::SliderMove);
    user_.settle();
  }

  void chooseAView() {
    auto& fields = user_.find<QComboBox>("field");
    user_.choose("field", fields.itemText(static_cast<int>(random_.between(0, fields.count()))));
  }

  /// The host solver and the studies would only slow it down.
  void pressSomething() {
    QList<QAction*> actions = user_.window().findChildren<QAction*>();
    actions.removeIf([](const QAction* action) {
      const QString name = action->objectName();
      return name.isEmpty() || !action->isEnabled() || name == "quit" || name == "device-host" ||
             name.startsWith("study-");
    });
    anyOf(actions)->trigger();
    user_.settle();
  }

  User user_{"spiral"};
  DialogCloser closer_;
  Random random_{1};
};

// The drivers keep what they compile, so memory is compared only among rounds that have been played before.
// ROTORLAB_MONKEY_MINUTES adds rounds with new seeds for that long.
TEST_F(Monkey, CrashesNothingAndLeavesMemoryFlat) {
  const double minutes =
      parseNumber(environmentVariable("ROTORLAB_MONKEY_MINUTES").value_or("0")).value_or(0);
  const Stopwatch stopwatch;
  int seed = 1;
  do {
    std::array<double, 3> megabytes{};
    for (double& after : megabytes) {
      doARound(seed, 50);
      after = settledMegabytes();
    }
    std::cout << "Seed " << seed++ << ": " << testing::PrintToString(megabytes) << " MB\n" << std::flush;
#ifndef __SANITIZE_ADDRESS__  // The sanitizer's heap cannot be measured, and it finds the leaks itself.
    EXPECT_LT(megabytes[2], 1.05 * megabytes[1]);
#endif
  } while (stopwatch.seconds() < 60 * minutes);
}

}  // namespace
}  // namespace rotorlab
