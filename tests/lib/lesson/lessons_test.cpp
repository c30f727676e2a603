#include <rapidcheck.h>

#include "core/simulation/lesson_plan.h"
#include "core/simulation/linked_files.h"
#include "core/support/base64.h"
#include "core/support/files.h"
#include "core/support/resources.h"
#include "core/support/text.h"
#include "lib/catalog/scenarios.h"
#include "lib/catalog/simulations.h"
#include "lib/experiment/run_setup.h"
#include "lib/lesson/lesson_check.h"
#include "lib/lesson/storyboard.h"
#include "lib/view/camera_path.h"
#include "tests/support/damage.h"
#include "tests/support/fixtures.h"

namespace rotorlab {
namespace {

class NoWarnings : public RunObserver {
  void notice(const std::string& text) override { ADD_FAILURE() << text; }
};

class Lesson : public testing::TestWithParam<const char*> {};

TEST_P(Lesson, DoesWhatItsTextPromises) {
  const std::string text = formatScenario(loadScenario(std::string("lesson-") + GetParam()));
  const Experiment lesson = prepare(parseScenario(text, "saved"));
  checkViews(lesson);
  const std::vector<Finding> findings = checkLesson(lesson, testDevice(), std::make_shared<NoWarnings>());
  EXPECT_GE(findings.size(), 3);
  for (const Finding& finding : findings)
    EXPECT_TRUE(finding.holds) << "Step " << finding.step << ": " << finding.text;
}

std::string nameOfLesson(const testing::TestParamInfo<const char*>& named) {
  std::string name = named.param;
  std::ranges::replace(name, '-', '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(Classroom, Lesson,
                         testing::Values("action-potential", "threshold", "drugs", "ring", "spiral",
                                         "fibrillation", "scar", "stopping", "dye", "scattering", "sat"),
                         nameOfLesson);
INSTANTIATE_TEST_SUITE_P(OtherSciences, Lesson,
                         testing::Values("calcium-entry", "calcium-wave", "calcium-spiral", "line", "star",
                                         "ecosystem", "cooperation", "tissue"),
                         nameOfLesson);
INSTANTIATE_TEST_SUITE_P(OfTheHeart, Lesson,
                         testing::Values("heartbeat", "heart-block", "long-qt", "wpw", "flutter", "af", "vt",
                                         "r-on-t"),
                         nameOfLesson);

Experiment lessonWith(const std::string& step) {
  return prepare(
      parseScenario("format = 1\nsimulation = 'cardiac'\nparameters.tissue = { width = 9, height = 9 "
                    "}\n[[steps]]\ntext = 'Look.'\n" +
                        step,
                    "mine.toml"));
}

TEST(Classroom, ABrokenPromiseIsFound) {
  const std::vector<Finding> findings =
      checkLesson(lessonWith("play = 5\nexpect = { measure = 'max:Vm_centre_mV', above = 0 }"), nullptr);
  EXPECT_FALSE(findings.at(0).holds);
  EXPECT_THAT(findings.at(0).text, HasSubstr("is -85"));
}

TEST(Classroom, ATeachersSlipIsNamedWithItsLine) {
  const auto refusal = [](const std::string& step) { return refusalOf([&] { lessonWith(step); }); };
  EXPECT_THAT(refusal("press = 'shok'"), AllOf(HasSubstr("mine.toml:4"), HasSubstr("'shock'")));
  EXPECT_THAT(refusal("set = { tissue.dx = 1 }"),
              AllOf(HasSubstr("mine.toml:6"), HasSubstr("cannot change")));
  EXPECT_THAT(refusal("click = { action = 'stimulate', x = 99, y = 1 }"),
              AllOf(HasSubstr("mine.toml:6"), HasSubstr("out of range")));
  EXPECT_THAT(refusal("choices = ['a', 'b']\nanswer = 3"),
              AllOf(HasSubstr("mine.toml:4"), HasSubstr("from 1 to 2")));
  EXPECT_THAT(refusal("choices = ['a']\nanswer = 1"), HasSubstr("2 to 6 choices"));
  EXPECT_THAT(refusal("choices = 'a'"), AllOf(HasSubstr("mine.toml:6"), HasSubstr("must be a list")));
  EXPECT_THAT(refusal("explanation = 'Because.'"), HasSubstr("need 'choices'"));
  EXPECT_THAT(refusal("picture = 'nowhere.png'"), AllOf(HasSubstr("mine.toml:4"), HasSubstr("nowhere.png")));
  EXPECT_THAT(refusal("picture = 'README.md'"), HasSubstr("not a PNG or JPEG"));
  EXPECT_THAT(refusal("highlight = 'tissue.difusion'"), HasSubstr("tissue.diffusion"));
}

TEST(Classroom, ADamagedLessonIsReadOrRefusedByName) {
  const std::string clean = resource("resources/scenarios/lesson-stopping.toml");
  EXPECT_TRUE(rc::check([&] {
    const std::string refusal =
        refusalOf([&] { formatScenario(parseScenario(decodeText(damaged(clean)), "mine.toml")); });
    RC_ASSERT(refusal == "no error" || refusal.starts_with("mine.toml"));
  }));
}

TEST(Classroom, EveryScenarioIsInTheGalleryWithASentenceAndAPicture) {
  std::size_t count = 0;
  for (const GallerySection& section : gallery()) {
    for (const Scenario& scenario : section.scenarios) {
      EXPECT_TRUE(scenario.summary.ends_with('.')) << scenario.name;
      EXPECT_GT(findResource("resources/thumbnails/" + scenario.name + ".jpg").value_or("").size(), 1000)
          << scenario.name;
      ++count;
    }
  }
  EXPECT_EQ(count, resourceNames("resources/scenarios/").size());
}

TEST(Classroom, NextLessonLeadsThroughTheWholeCourseAndNoFurther) {
  std::vector<std::string> names;
  const Scenario first = loadScenario("lesson-action-potential");
  for (const Scenario* lesson = &first; lesson != nullptr; lesson = lessonAfter(*lesson))
    names.push_back(lesson->name);
  EXPECT_EQ(names.size(), 16);
  EXPECT_EQ(names.back(), "lesson-r-on-t");
}

TEST(Classroom, AnyWordsOfAStepSurviveSaving) {
  const std::vector<std::string> pieces = {"a", " ",   "\n", "\"", "\\", "'''",
                                           "*", "<b>", "µ",  "#",  "\t", "]"};
  const auto words = [&] {
    return "x" + join(*rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(pieces)), "") + "x";
  };
  EXPECT_TRUE(rc::check([&] {
    const LessonStep step{.text = words(),
                          .skip = 2.5,
                          .events = {{.time = 3, .action = "shock"}},
                          .picture = words(),
                          .choices = {words(), words(), words()},
                          .answer = 2,
                          .explanation = words()};
    const LessonStep read =
        parseScenario(formatScenario({.simulation = "cardiac", .steps = {step}}), "saved").steps.at(0);
    RC_ASSERT(std::tie(read.text, read.skip, read.picture, read.choices, read.answer, read.explanation) ==
              std::tie(step.text, step.skip, step.picture, step.choices, step.answer, step.explanation));
    RC_ASSERT(read.events.at(0).time == 3);
  }));
}

TEST(Classroom, APictureBesideALessonIsEmbeddedAndReachesItsMovie) {
  const TemporaryFolder folder;
  const std::string bytes = readFile("tests/data/baselines/sheet.png");
  writeFile(folder / "my figure.png", bytes);
  writeFile(folder / "a.toml",
            "format = 2\nsimulation = 'p-system'\n[[steps]]\ntext = 'Why?'\npicture = 'my figure.png'\n"
            "choices = ['This', 'That']\nanswer = 2\nplay = 5\n");
  const Experiment lesson = prepare(parseScenario(
      formatScenario(selfContained(prepare(loadScenario(folder / "a.toml")).resolved(), 0)), "elsewhere"));
  const std::vector<Shot> shots = storyboardOf(lesson);
  ASSERT_EQ(shots.size(), 3) << "The question, the experiment and the answer.";
  EXPECT_EQ(*shots[0].caption.picture, bytes);
  EXPECT_THAT(shots[0].caption.text, HasSubstr("**B** That"));
  EXPECT_EQ(shots[1].seconds, 2) << "Five steps at 2.5 a second.";
  EXPECT_THAT(shots[2].caption.text, HasSubstr("The answer is B"));
}

TEST(Classroom, ARunOfALessonEndsWithTheCopyThatTheWindowWouldHave) {
  const std::string steps =
      "compare = { cell.drug.j_fi = 0.5 }\nclick = { action = 'stimulate', x = 2, y = 2, radius = 2 }\nplay "
      "= 9\n"
      "[[steps]]\ntext = 'Again.'\nskip = 3\ncompare = { cell.drug.j_so = 0.5 }\nplay = 9";
  const Experiment lesson = lessonWith(steps);
  Session session(lesson, nullptr);
  for (const LessonStep& step : lesson.scenario.steps) {
    session.advanceBy(step.skip);
    applyStep(step, session);
    session.advanceBy(step.play);
  }
  const auto copy = startRun(copyToCompare(prepareToRun(lesson.scenario)), nullptr);
  copy->advanceTo(21);
  EXPECT_EQ(copy->stateChecksum(), session.copy()->run().stateChecksum());
}

TEST(Classroom, AnyBytesSurviveBase64) {
  EXPECT_EQ(toBase64("Ma"), "TWE=");
  EXPECT_TRUE(rc::check([](const std::vector<char>& bytes) {
    RC_ASSERT(fromBase64(toBase64({bytes.data(), bytes.size()})).value_or("?") ==
              std::string(bytes.begin(), bytes.end()));
  }));
}

}  // namespace
}  // namespace rotorlab
