#include <fmt/core.h>
#include <QCheckBox>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QScreen>
#include <QSettings>
#include <QTest>
#include <QTextBrowser>
#include <QToolBar>
#include "app/charts/trace_chart.h"
#include "app/window/charts/chart_panel.h"
#include "app/window/common/value_editor.h"
#include "app/window/menus/gallery_search.h"
#include "app/window/parameters/parameter_panel.h"
#include "app/window/tools/tool_box.h"
#include "core/support/platform.h"
#include "tests/app/cli/likeness.h"
#include "tests/app/window/user.h"

namespace rotorlab {

namespace {

double shareOfTissue(User& user) {
  const Point far = user.controller().current()->experiment.description().scene<GridOutput>().grid.extent();
  const QPointF diagonal = user.scene().positionOf(far) - user.scene().positionOf({});
  return std::abs(diagonal.x() * diagonal.y()) / user.window().width() / user.window().height();
}

std::string guideOf(User& user) {
  return user.find<QTextBrowser>("guide").toPlainText().toStdString();
}

TEST(SimpleView, IsWhatANewUserGetsAndTheChoiceIsRemembered) {
  QSettings().clear();
  {
    User user(openingScenario, "", true);
    EXPECT_GE(shareOfTissue(user), 0.4);
    EXPECT_FALSE(user.find<ParameterPanel>().isVisible());
    EXPECT_THAT(guideOf(user), AllOf(HasSubstr("heart muscle"), testing::Not(HasSubstr("∇"))));
    EXPECT_EQ(user.find<QWidget>("quick-controls").findChildren<QWidget*>(Qt::FindDirectChildrenOnly).size(),
              3);
    EXPECT_EQ(user.find<ChartPanel>().board().countShown(), 1);
    EXPECT_GT(user.find<QChartView>("Vm").chart()->plotArea().height(), 180);
    user.type("quick-cell.drug.IKr", "30");
    EXPECT_EQ(user.controller().parameters().at("cell.drug.IKr").value, Value(0.7));
    user.type("quick-cell.drug.IKr", "120 %");
    EXPECT_THAT(user.banner(), HasSubstr("more than 100 %"));

    user.find<QPushButton>("other-view").click();
    EXPECT_TRUE(user.find<ParameterPanel>().isVisible());
    EXPECT_THAT(guideOf(user), HasSubstr("∇"));
  }
  User again("spiral", "", true);
  EXPECT_TRUE(again.find<ParameterPanel>().isVisible());
  again.press("simple");
  QTest::qWait(100);
  EXPECT_GE(shareOfTissue(again), 0.4) << "A square sheet too.";
  QSettings().clear();
}

TEST(SimpleView, ItPausesAtTheHintAndAClickThereMakesSpirals) {
  User user("make-a-spiral", "view.speed=1");
  user.press("simple");
  user.click(user.scene().positionOf({15, 60}));
  User::waitUntil([&] { return !user.controller().state().playing; });
  user.settle();
  const std::vector<Aid>& aids = user.scene().frame().aids;
  const auto hint = std::ranges::find(aids, Aid::Role::Offers, &Aid::role);
  ASSERT_NE(hint, aids.end());
  const Point place = hint->markers.at(0).position;
  const double clicked = user.time();
  user.click(user.scene().positionOf({place.x + 12, place.y - 9}));
  User::waitUntil([&] { return user.time() > clicked + 800; });
  EXPECT_THAT(user.scene().frame().overlay.caption, testing::MatchesRegex("[1-9] rotors?"));
}

TEST(SimpleView, ALessonOpensOverAScenarioOfAnotherScience) {
  User user("human-spiral");
  user.press("simple");
  for (const char* name : {"lesson-sat", "lamp-in-fog", "lesson-dye", "spark", "lesson-action-potential"}) {
    user.controller().open(loadScenario(name));
    user.settle();
    EXPECT_EQ(user.controller().current()->base.name, name);
  }
}

TEST(SimpleView, TheCurrentsStandUnderThePotentialOnOneTimeAxis) {
  User user("lesson-action-potential", "view.speed=1");
  user.press("present");
  user.window().resize(user.window().screen()->size());  // As a window manager would.
  user.window().lesson().goTo(2);
  user.settle();
  QTest::qWait(300);
  const auto plotOf = [&](const char* name) {
    auto& chart = user.find<QChartView>(name);
    return chart.chart()->plotArea().translated(chart.mapTo(&user.window(), QPoint()));
  };
  EXPECT_NEAR(plotOf("Vm").left(), plotOf("Currents").left(), 1.5);
  EXPECT_NEAR(plotOf("Vm").right(), plotOf("Currents").right(), 1.5);
  EXPECT_LT(plotOf("Vm").bottom(), plotOf("Currents").top());
  EXPECT_GT(plotOf("Vm").height(), 0.17 * user.window().height());
  EXPECT_TRUE(user.find<QWidget>("play-timeline").isVisible());
}

TEST(SimpleView, AQuestionRunsTheExperimentExplainsAndLeadsOnToTheNextLesson) {
  User user("lesson-threshold", "view.speed=1");
  user.press("simple");
  user.window().lesson().goTo(2);
  user.settle();
  const QList<QPushButton*> choices = user.window().findChildren<QPushButton*>("choice");
  ASSERT_EQ(choices.size(), 3);
  choices[0]->click();
  User::waitUntil([&] { return guideOf(user).find("Not quite") != std::string::npos; });
  EXPECT_THAT(guideOf(user), AllOf(HasSubstr("The answer is C"), HasSubstr("absolute refractory")));
  EXPECT_EQ(user.time(), 372);
  user.window().lesson().goTo(5);
  user.settle();
  EXPECT_EQ(user.find<QPushButton>("lesson-next").text(), "Next Lesson");
  user.press("next-step");
  EXPECT_EQ(user.controller().current()->base.name, "lesson-drugs");
}

TEST(SimpleView, TheCopyDiffersAtOnceAndIsInTheLegend) {
  for (const char* name : {"human-spiral", "spiral", "t-tubule", "lamp-in-fog"}) {
    User user(name, "view.speed=1000");
    user.press("compare");
    const double start = user.time();
    const double wait = std::string(name).ends_with("spiral") ? 300 : 5;
    User::waitUntil([&] { return user.time() > start + wait || user.controller().state().isOver; });
    user.controller().setPlaying(false);
    user.settle();
    const std::vector<float> own = user.values();
    const std::span<const float> other = user.find<SceneView>("copy").frame().field->values();
    const FieldInfo& info = user.scene().frame().info;
    double largest = 0;
    for (std::size_t node = 0; node < own.size(); ++node)
      largest = std::fmax(largest, std::abs(info.shareOf(own[node]) - info.shareOf(other[node])));
    EXPECT_GT(largest, 0.2) << name;
    const auto& chart = dynamic_cast<Chart&>(*user.find<ChartPanel>().board().entries().at(0).widget);
    if (!chart.isHidden()) {
      EXPECT_EQ(std::ranges::count(chart.legend(), "The copy", &Chart::Key::text), 1) << name;
    }
  }
}

TEST(SimpleView, AToolDoesNotOutliveItsScenarioAndHelpLeadsToTheManual) {
  User user("resting-sheet");
  user.press("obstacle");
  user.press("reset");
  EXPECT_TRUE(user.find<QAction>("obstacle").isChecked());
  user.controller().open(loadScenario("spiral"));
  user.settle();
  EXPECT_TRUE(user.find<QAction>("stimulate").isChecked());
  user.press("manual");
  EXPECT_THAT(user.find<QTextBrowser>("manual-pages").toPlainText().toStdString(), HasSubstr("A tour"));
}

TEST(SimpleView, ShowsTheOptionsOfAToolThatNeedsThem) {
  User user("ecosystem");
  user.press("simple");
  const QWidget& options = *user.find<ToolBox>().options();
  EXPECT_FALSE(options.isVisible());
  user.press("add");
  User::waitUntil([&] { return options.isVisible(); });
  EXPECT_EQ(options.findChildren<ValueEditor*>().size(), 2);
  user.press("inspect");
  User::waitUntil([&] { return !options.isVisible(); });
}

TEST(Gallery, SearchKnowsClinicalWordsAndRanksTitlesFirst) {
  const auto found = [](const char* query) {
    std::vector<std::string> names;
    for (const Scenario* scenario : searchGallery(query)) names.push_back(scenario->name);
    return names;
  };
  for (const auto& [query, name] : {std::pair{"ECG", "lesson-heartbeat"},
                                    {"re-entry", "lesson-ring"},
                                    {"LBBB", "lesson-heart-block"},
                                    {"torsades", "lesson-long-qt"},
                                    {"Ischemia", "heart-ischaemia"},
                                    {"wolff parkinson", "lesson-wpw"}})
    EXPECT_EQ(found(query).at(0), name);
  EXPECT_THAT(found("tachycardia"), testing::IsSupersetOf({"lesson-vt", "lesson-scar", "lesson-stopping"}));
  EXPECT_THAT(found("arrhythmia"),
              AllOf(testing::Contains("lesson-af"), testing::Not(testing::Contains("lesson-sat"))));
  EXPECT_THAT(found("AF"), testing::UnorderedElementsAre("lesson-af", "heart-af", "courtemanche-af-spiral",
                                                         "atrial-fibrillation"));
  EXPECT_THAT(found("xylophone"), testing::IsEmpty());
}

struct WindowView {
  const char* name;
  const char* scenario;
  std::size_t step;
  const char* action;
};

class WindowBaseline : public testing::TestWithParam<WindowView> {};

TEST_P(WindowBaseline, IsStillWhatIsShown) {
  const TemporaryFolder folder;
  const auto [name, scenario, step, action] = GetParam();
  User user(scenario);
  user.controller().setPlaying(false);
  user.press(action);
  user.press("reset");
  if (user.window().lesson().step() != nullptr) {
    user.window().lesson().goTo(step);
  } else {
    user.controller().seek(static_cast<double>(step));
  }
  user.settle();
  user.find<QWidget>("banner").hide();
  QTest::qWait(500);
  // Halving it forgives another version's hinting of the fonts.
  const QImage now = user.window().grab().toImage().scaledToWidth(683, Qt::SmoothTransformation);
  const std::string kept = fmt::format("tests/data/baselines/window-{}.png", name);
  if (environmentVariable("ROTORLAB_NEW_BASELINES")) now.save(QString::fromStdString(kept));
  now.save(QString::fromStdString(folder / "now.png"));
  EXPECT_GT(likeness(folder / "now.png", kept), 27);
}

INSTANTIATE_TEST_SUITE_P(Views, WindowBaseline,
                         testing::Values(WindowView{"simple", "human-spiral", 400, "simple"},
                                         WindowView{"controls", "human-spiral", 400, "fit"},
                                         WindowView{"question", "lesson-threshold", 2, "simple"},
                                         WindowView{"editor", "lesson-ring", 2, "edit-lesson"},
                                         WindowView{"heart", "lesson-heartbeat", 1, "simple"},
                                         WindowView{"calcium", "t-tubule", 30, "simple"}),
                         [](const auto& named) { return named.param.name; });

}  // namespace

}  // namespace rotorlab
