#include "core/support/text.h"

#include <rapidcheck.h>

#include <bit>
#include <cmath>

#include "core/support/base64.h"
#include "core/support/files.h"
#include "tests/support/fixtures.h"

namespace rotorlab {
namespace {

using namespace std::string_literals;

TEST(Text, NumbersReadBackExactly) {
  EXPECT_TRUE(rc::check([](std::uint64_t bits) {
    const auto number = std::bit_cast<double>(bits * 0x9E3779B97F4A7C15);
    RC_PRE(std::isnormal(number));
    RC_ASSERT(parseNumber(formatExact(number)) == std::optional(number));
  }));
}

TEST(Text, ADecimalCommaIsReadUnlessItCouldSeparateThousands) {
  EXPECT_EQ(parseNumber("0,25"), 0.25);
  EXPECT_EQ(parseNumber("0,125"), 0.125);
  EXPECT_EQ(parseNumber(" -1,5e3 "), -1500);
  EXPECT_EQ(parseNumber("+,5"), 0.5);
  EXPECT_EQ(parseNumber("1234,567"), 1234.567);
  EXPECT_EQ(parseNumber("1,500e1"), 15);
  for (const char* text : {"1,500", "+12,000", "-999,999", "1,2,3", "1.000,5", ",", "1,5 mm", "1,0e999"})
    EXPECT_EQ(parseNumber(text), std::nullopt) << text;
  EXPECT_THAT(whyNotANumber("1,500"), HasSubstr("ambiguous"));
  for (const char* text : {"", "nan", "inf", "1e999", "1.2.3", "4 mm"})
    EXPECT_EQ(parseNumber(text), std::nullopt) << text;
}

TEST(Files, EveryCommonEncodingGivesTheSameText) {
  const std::string clean = "µ\nb";
  EXPECT_EQ(decodeText("\xEF\xBB\xBF\xC2\xB5\r\nb"), clean);
  EXPECT_EQ(decodeText("\xB5\rb"), clean);
  EXPECT_EQ(decodeText("\xFF\xFE\xB5\0\n\0b\0"s), clean);
  EXPECT_EQ(decodeText("\xFE\xFF\0\xB5\0\n\0b"s), clean);
  EXPECT_EQ(decodeText("\xB5\0\r\0\n\0b\0"s), clean);
  EXPECT_EQ(decodeText("\0\xB5\0\r\0\n\0b"s), clean);
  EXPECT_EQ(decodeText("\xFF\xFE\x3D\xD8\0\xDE"s), "\U0001F600");
}

TEST(Files, DamagedTextIsNotPassedOffAsWhole) {
  EXPECT_THAT(decodeText("a\0\0\0\0b"s), HasSubstr("\0"s));
  const TemporaryFolder folder;
  writeFile(folder / "cut.toml", "\xFF\xFEz\0z"s);
  EXPECT_THAT(refusalOf([&] { readTextFile(folder / "cut.toml"); }),
              AllOf(HasSubstr("cut.toml"), HasSubstr("damaged")));
}

TEST(Base64, PaddingAndWhiteSpaceAreOptional) {
  EXPECT_EQ(fromBase64("TW\r\n E"), "Ma");
  EXPECT_EQ(fromBase64(""), "");
  EXPECT_EQ(fromBase64("TW?="), std::nullopt);
}

TEST(Files, AnUnfinishedFileLeavesTheOldOneAlone) {
  const TemporaryFolder folder;
  writeFile(folder / "result", "good");
  {
    const PendingFile pending(folder / "result");
    writeFile(pending.temporaryPath(), "half");
  }
  EXPECT_EQ(readFile(folder / "result"), "good");
  EXPECT_EQ(folder.names(), std::vector<std::string>{"result"});
}

}  // namespace
}  // namespace rotorlab
