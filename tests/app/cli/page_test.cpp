#include "core/support/files.h"
#include "lib/catalog/scenarios.h"
#include "lib/formats/web_page.h"
#include "tests/support/fixtures.h"
#include "tests/support/program.h"

#include <rapidcheck/gtest.h>

namespace rotorlab {

// What a browser makes of a page is tested in tests/page.
namespace {

using testing::AllOf;
using testing::HasSubstr;

TEST(Page, ReopensAsTheLessonAndEachPartOfACourseByItsNumber) {
  const TemporaryFolder folder;
  const std::string page = folder / "a.html";
  ASSERT_EQ(runRotorlab({"page", "lesson-ring", "lesson-threshold", "--no-clips", "--set",
                         "cell.drug.INa=0.9", "--out", page})
                .status,
            0);
  for (const auto& [suffix, name] : {std::pair{"", "lesson-ring"}, {"#2", "lesson-threshold"}}) {
    ASSERT_EQ(
        runRotorlab({"pack", name, "--set", "cell.drug.INa=0.9", "--out", folder / "direct.toml"}).status, 0);
    ASSERT_EQ(runRotorlab({"pack", page + suffix, "--out", folder / "reopened.toml"}).status, 0);
    EXPECT_EQ(readFile(folder / "reopened.toml"), readFile(folder / "direct.toml"));
  }
  EXPECT_THAT(loadScenario(page).notices, testing::ElementsAre(HasSubstr("a.html#2")));
  EXPECT_THAT(runRotorlab({"lesson", page + "#3"}).err, AllOf(HasSubstr("a.html"), HasSubstr("1 to 2")));
  EXPECT_THAT(runRotorlab({"page", page, "--plan", "--out", folder / "b.html"}).out,
              AllOf(HasSubstr("ring"), HasSubstr("Threshold")));
  EXPECT_EQ(runRotorlab({"page", page, "--out", page}).status, 2);
}

TEST(Page, SaysBeforehandWhatIsLiveAndWhatIsLeftOut) {
  const TemporaryFolder folder;
  const Outcome plan =
      runRotorlab({"page", "cable-ring", "scroll-wave", "slab", "--plan", "--out", folder / "a.html"});
  EXPECT_THAT(plan.out,
              AllOf(HasSubstr("'Reentry in a ring' runs live"), HasSubstr("cannot run tissue in 3D"),
                    HasSubstr("only cardiac tissue"), HasSubstr(" MB")));
  EXPECT_THAT(plan.err, HasSubstr("leaves out the space-time chart"));
  EXPECT_FALSE(std::filesystem::exists(folder / "a.html"));
  EXPECT_THAT(
      runRotorlab({"page", "spiral", "--controls", "tissue.dx", "--plan", "--out", folder / "a.html"}).err,
      HasSubstr("no control for tissue.dx"));
  EXPECT_EQ(runRotorlab({"page", "spiral", "--controls", "nonsense", "--out", folder / "a.html"}).status, 2);
}

TEST(Page, IsNoLargerThanItsEstimateAndNotMuchSmaller) {
  const TemporaryFolder folder;
  const Outcome made = runRotorlab({"page", "human-spiral", "--until", "600", "--out", folder / "a.html"});
  const double estimate = 1e6 * std::stod(made.out.substr(made.out.find("about ") + 6));
  EXPECT_THAT(static_cast<double>(readFile(folder / "a.html").size()) / estimate,
              AllOf(testing::Gt(0.5), testing::Lt(1.1)));
}

TEST(Page, WithoutFfmpegOnlyLivePartsAreMade) {
  const TemporaryFolder folder;
  const Environment bare = {{"PATH", folder / "nothing"}};
  const Outcome live = runRotorlab({"page", "lesson-ring", "--out", folder / "a.html"}, bare);
  EXPECT_EQ(live.status, 0);
  EXPECT_THAT(live.err, HasSubstr("no clips"));
  const std::string before = readFile(folder / "a.html");
  EXPECT_THAT(runRotorlab({"page", "slab", "--out", folder / "a.html"}, bare).err,
              HasSubstr("Clips need the program ffmpeg"));
  EXPECT_EQ(readFile(folder / "a.html"), before);
}

TEST(Page, OneThatIsForeignOrCutShortIsRefusedByName) {
  const TemporaryFolder folder;
  writeFile(folder / "other.html", "<p>Hello</p>");
  EXPECT_THAT(runRotorlab({"lesson", folder / "other.html"}).err,
              HasSubstr("other.html: this page carries no scenario"));
  writeFile(folder / "cut.html", "\n" + elementWith({{"A", "format = 2"}}).substr(0, 70));
  EXPECT_THAT(runRotorlab({"lesson", folder / "cut.html"}).err,
              HasSubstr("cut.html:2: the scenario in this page is damaged or cut short"));
}

RC_GTEST_PROP(Page, CarriesAnyTextWithoutEndingItsElement, ()) {
  std::string text;
  for (const std::string& piece : *rc::gen::container<std::vector<std::string>>(rc::gen::element<std::string>(
           "</script>", "<!--", "\"", "\\", "\r\n", "é", "\\u003c", "id=\"rotorlab-scenarios\"", "a")))
    text += piece;
  const TemporaryFolder folder;
  const std::string element = elementWith({{text, text}});
  RC_ASSERT(std::ranges::count(element, '<') == 2);
  writeFile(folder / "a.html", element);
  RC_ASSERT(scenariosInPage(folder / "a.html").at(0).text == text);
}

}  // namespace

}  // namespace rotorlab
