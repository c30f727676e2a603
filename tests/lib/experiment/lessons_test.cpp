#include <rapidcheck.h>

#include "core/simulation/lesson_plan.h"
#include "core/support/base64.h"
#include "core/support/files.h"
#include "core/support/resources.h"
#include "lib/catalog/scenarios.h"
#include "lib/catalog/simulations.h"
#include "lib/lesson/lesson_check.h"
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

INSTANTIATE_TEST_SUITE_P(Classroom, Lesson,
                         testing::Values("threshold", "spiral", "fibrillation", "scar", "stopping", "dye",
                                         "scattering", "sat"),
                         [](const auto& named) { return named.param; });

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
  EXPECT_THAT(refusal("highlight = 'tissue.difusion'"), HasSubstr("tissue.diffusion"));
}

TEST(Classroom, ADamagedLessonIsReadOrRefusedByName) {
  const std::string clean = resource("resources/scenarios/lesson-sat.toml");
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

TEST(Classroom, AnyBytesSurviveBase64) {
  EXPECT_EQ(toBase64("Ma"), "TWE=");
  EXPECT_TRUE(rc::check([](const std::vector<char>& bytes) {
    RC_ASSERT(fromBase64(toBase64({bytes.data(), bytes.size()})).value_or("?") ==
              std::string(bytes.begin(), bytes.end()));
  }));
}

}  // namespace
}  // namespace rotorlab
