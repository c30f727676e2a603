#include "core/support/emphasis.h"
#include <rapidcheck.h>
#include <regex>
#include "tests/support/fixtures.h"

namespace rotorlab {

namespace {

TEST(Emphasis, AsterisksRoundWordsAreTheOnlyMarkup) {
  EXPECT_EQ(htmlOf("A *slow*, **wide** and ***late*** beat.\n\nNext\nline"),
            "<p>A <i>slow</i>, <b>wide</b> and <b><i>late</i></b> beat.</p><p>Next<br>line</p>");
  for (const char* plain :
       {"2*3*4", "seed*2, key*3", "a * b * c", "*open", "**uneven*", "*two\nlines*", "****"})
    EXPECT_EQ(inlineHtmlOf(plain), plain);
  EXPECT_EQ(inlineHtmlOf("*<img src=x>* &amp;"), "<i>&lt;img src=x&gt;</i> &amp;amp;");
}

TEST(Emphasis, AnyTextKeepsItsLettersAndMakesNoOtherTag) {
  EXPECT_TRUE(rc::check([] {
    const auto text = *rc::gen::container<std::string>(rc::gen::elementOf(std::string("*** ab<>&\n")));
    std::string kept;
    for (const TextSpan& span : spansOf(text)) kept += span.text;
    const auto withoutAsterisks = [](std::string own) {
      std::erase(own, '*');
      return own;
    };
    RC_ASSERT(withoutAsterisks(kept) == withoutAsterisks(text));
    RC_ASSERT(std::regex_replace(htmlOf(text), std::regex("</?[pbi]>|<br>"), "").find_first_of("<>") ==
              std::string::npos);
  }));
}

}  // namespace

}  // namespace rotorlab
