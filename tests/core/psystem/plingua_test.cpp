#include <fmt/core.h>
#include <rapidcheck.h>

#include <regex>

#include "core/psystem/psystem_problem.h"
#include "core/support/files.h"
#include "tests/support/damage.h"
#include "tests/support/p_systems.h"

namespace rotorlab {
namespace {

/// The start, the rules and the warnings.
std::string listingOf(const Experiment& experiment) {
  const psystem::System& system =
      dynamic_cast<const psystem::PSystemProblem&>(*experiment.problem).book().system();
  std::string text = system.textOf(system.start);
  for (const psystem::Rule& rule : system.rules) text += "; " + system.textOf(rule);
  for (const std::string& warning : system.warnings) text += "; " + warning;
  return text;
}

TEST(PLingua, RangesModulesAndMultisetsMeanWhatTheyShould) {
  const std::vector<std::array<const char*, 2>> cases = {
      {"@mu=[]'1; [a{i,j} --> #]'1 : i<j<=3, 1<=i<=3;",
       "[]'1; [a{1,2} --> #]'1; [a{1,3} --> #]'1; [a{2,3} --> #]'1"},
      {"@mu=[]'1; [a{i,j} --> ]'1 : i<>j, 0<=i=<1, -1<j<2;", "[]'1; [a{1,0} --> #]'1; [a{0,1} --> #]'1"},
      {"@ms(1)=v{i} : 1<=i<=3; @mu=[b +[]'g{1+1}]'1; let w{i}=i*i : 1<=i<=3; @ms(g{2})+=v{i}*w{i}, z*0, "
       "c*(5/2) : 2<=i<=3;",
       "[b, v{3} +[c*4, v{2}*4, v{3}*9]'g{2}]'1; a.pli:3:1: this replaces the objects that an earlier @ms "
       "gave. Add to them with +=.; a.pli:3:97: the multiplicity 2.5 is rounded down to 2."},
      {"LET i=7; @MU=[]'1; { @ms(1)+=a{i}; } : 1<=i<=2;; @ms(1)+=b{i}, c{2^3^2}, d{-2^2}, e{-7%3}, f{@ceil "
       "@log 5};",
       "[a{1}, a{2}, b{7}, c{64}, d{4}, e{-1}, f{3}]'1"},
      {"@mu=[[]'2]'1; [a --> b,@d]'2; [a]'2 --> b; [a]'2 --> b +[]'2; a -[]'2 --> +[]; [a]'2 --> +[]-[#]; "
       "[a]'2 --> +[]#; [a]'2 --> [b,b]'2;",
       "[[]'2]'1; [a]'2 --> b; [a]'2 --> +[]b; a -[]'2 --> +[]; [a]'2 --> +[]-[]; [a]'2 --> +[]; [a --> "
       "b*2]'2"}};
  for (const auto& [body, expected] : cases) EXPECT_EQ(listingOf(programOf(body)), expected);
  EXPECT_THAT(listingOf(programOf("@mu=[]'1; @ms(9)=a;\n[a{i,j} --> #]'1 : 1<=i<=2, i<j<=2;\n[a]'1 --> b;")),
              AllOf(HasSubstr("[a{1,2} --> #]'1"), HasSubstr("a.pli:4:1: a range uses"),
                    HasSubstr("no membrane has the label 9"), HasSubstr("a.pli:5:1: the skin never")));
}

TEST(PLingua, TheDialectsDifferInArithmeticAndGlobals) {
  const std::string rest =
      "g = 1;\ndef Set(n) { let g = n; call set(n-1) : n<>2; } // done\ndef main() { call Set(3); @mu=[]'1; "
      "@ms(1)=a*(7/2*2), b{2^3}, c{g}; }";
  EXPECT_EQ(listingOf(systemOf("a.pli", "@variant<membrane_division>\n" + rest)), "[a*7, b{8}, c{1}]'1");
  EXPECT_EQ(
      listingOf(systemOf(
          "a.pli", "@model<membrane_division>\n@include \"../x/membrane_division_model.pli\"\n" + rest)),
      "[a*6, b{1}, c{2}]'1");
  EXPECT_EQ(listingOf(programOf("@mu=[]'1; @ms(1)=a*n, b*N, c*w{1};", "let.n=2 let.N=3 let.w{1}=4")),
            "[a*2, b*3, c*4]'1");
}

TEST(PLingua, ACommentThatRunsOnIntoTheNextIsPointedOut) {
  const std::string doubt = "this comment has another /* in it, so its own */ may be missing";
  EXPECT_THAT(
      listingOf(programOf("@mu=[]'1; /* one\n[a --> b]'1;\n/* two */ [b --> c]'1;")),
      AllOf(HasSubstr("[]'1; [b --> c]'1; "), HasSubstr("a.pli:3:11: " + doubt), HasSubstr("in line 5 is")));
  EXPECT_THAT(refusalOf([] { systemOf("a.pli", "/* one\ndef main() { /* two */"); }),
              AllOf(HasSubstr("a.pli:1:1: " + doubt), HasSubstr("no module main")));
  EXPECT_THAT(refusalOf([] { programOf("/* one\n@mu=[]'1; /* two */"); }),
              AllOf(HasSubstr("a.pli:3:1: " + doubt), HasSubstr("never says what the membranes are")));
  EXPECT_EQ(listingOf(programOf("@mu=[]'1; /* [a --> b]'1; */ /* one /* two */ // a; /*")), "[]'1");
}

TEST(PLingua, WhatIsWrongIsSaidWithItsPlace) {
  const std::vector<std::array<const char*, 2>> cases = {
      {"@mu=[]'1; [a,b --> c]'1;", "3:11: the left side of a rule must have exactly one object"},
      {"@mu=[]'1; [a]'1 --> []b,c;", "3:11: a rule that sends, dissolves or divides makes at most one"},
      {"@mu=[]'1; [a]'1 --> [b]'2;", "3:11: a rule cannot change a membrane's label"},
      {"[+[]'2 -[]'2]'1 --> [][];", "3:2: a rule cannot have brackets within"},
      {"(1) [a --> b]'1;", "3:1: priorities"},
      {"[a --> b]'1 :: 0.5;", "3:13: probabilities"},
      {"@ms(1) = a*2+1;", "3:13: expected ';'"},
      {"@ms(1) = a*-1;", "3:10: a multiplicity"},
      {"@ms(1) = a{7/2};", "3:12: an index must be a whole number"},
      {"@ms(1) = a*n;", "3:12: the variable 'n' has no value"},
      {"if (1) { }", "3:1: 'if' belongs to P-Lingua 5"},
      {"call nothing();", "3:1: there is no module"},
      {"call main();", "3:1: calls and ranges are nested"},
      {"@ms(1) += a : 1<=i<=1e12;", "3:15: the range of i has 1e+12 values"},
      {"{ } : 1<=i<=1e6, 1<=j<=1e6;", "3:1: the program is too large"},
      {"/* é */ @mu = []’1;", "3:17: expected ''' and the membrane's label"},
      {"/* open", "3:1: this comment is never closed"},
      {"", "5:1: the program never says what the membranes are"}};
  for (const auto& [body, expected] : cases)
    EXPECT_THAT(refusalOf([text = body] { programOf(text); }), HasSubstr(std::string("a.pli:") + expected));
  EXPECT_THAT(refusalOf([] { programOf("let x = " + std::string(100'000, '(')); }),
              HasSubstr("nested more than"));
  EXPECT_THAT(refusalOf([] { systemOf("a.pli", "@model<spiking_psystems> def main() { [a]'1 --> b; }"); }),
              HasSubstr("1:8: the model 'spiking_psystems' is not supported"));
}

TEST(PLingua, IncludesTravelWithTheScenarioAndMayNotFormACycle) {
  const TemporaryFolder folder;
  makeFolder(folder / "parts");
  writeFile(
      folder / "Main.PLI",
      "\xEF\xBB\xBF@include \"parts/tree.pli\"\r\n/* Guti\xC3\xA9rrez */\r\ndef main() { call tree(); }\r\n");
  writeFile(folder / "parts/tree.pli", "/* Guti\xE9rrez */ def tree() { @mu = [a]'1; }");
  const Scenario saved =
      parseScenario(formatScenario(prepare(loadScenario(folder / "Main.PLI")).resolved()), "elsewhere");
  EXPECT_EQ(listingOf(prepare(saved)), "[a]'1");
  writeFile(folder / "parts/tree.pli", "\n@include \"../Main.PLI\"");
  EXPECT_THAT(refusalOf([&] { prepare(loadScenario(folder / "Main.PLI")); }),
              HasSubstr("parts/tree.pli:2:10: the includes form a cycle"));
}

TEST(PLingua, DamagedTextIsReadOrRefusedWithItsPlace) {
  const std::regex located(R"(a\.(pli|cnf):\d+:\d+: [^]*|no error|.*variables would fit.)");
  for (const auto& [name, file] :
       {std::pair{"p-deep", "a.pli"}, {"p-rules", "a.pli"}, {"sat-unsatisfiable", "a.cnf"}}) {
    const std::string whole = loadScenario(name).files.begin()->second;
    EXPECT_TRUE(rc::check([&, fileName = file] {
      RC_ASSERT(std::regex_match(refusalOf([&] { systemOf(fileName, damaged(whole)); }), located));
    }));
  }
}

void expectAsPublished(const std::vector<std::string>& cells) {
  const std::string name = split(cells[1], '`')[1];
  const auto run = startRun(prepare(loadScenario(corpus() / "plingua" / name)), testDevice());
  run->advanceTo(1000);
  for (const auto& [key, cell] :
       {std::pair{"rules", 4U}, {"alphabet", 5U}, {"answer", 6U}, {"steps", 7U}, {"membranes", 8U}})
    EXPECT_EQ(textResultOf(*run, key), trim(cells[cell])) << name << " " << key;
  if (const int solutions = std::stoi(cells[10]); solutions > 2) {
    EXPECT_THAT(textResultOf(*run, "skin"), testing::EndsWith(fmt::format(" t*{}", solutions - 1))) << name;
  }
  EXPECT_LT(run->simulation().statistics().solverBytes, 1e9) << name;
}

TEST(PLingua, PublishedFilesGiveTheirKnownResults) {
  if (corpus().empty()) GTEST_SKIP() << "ROTORLAB_CORPUS is not set.";
  int count = 0;
  for (const std::string& line : split(readTextFile(corpus() / "plingua/EXPECTED.md"), '\n')) {
    if (!line.starts_with("| `sat_")) continue;
    expectAsPublished(split(line, '|'));
    ++count;
  }
  EXPECT_EQ(count, 22);

  const auto test = startRun(prepare(loadScenario(corpus() / "plingua/test32768.pli")), testDevice());
  test->advanceTo(4);
  EXPECT_EQ(numberOf(*test, "copies"), 16 * 32767);
  std::string queens = readTextFile(corpus() / "plingua/sat_5_queen_v2.pli");
  EXPECT_EQ(numberOf(*startRun(systemOf("a.pli", queens), nullptr), "rules"), 42731);
  queens = queens.substr(0, queens.rfind("def main")) +
           "def main() { call Sat(2,5); @ms(2) += x{1,1},y{2,5},x{2,2}; }";
  const auto small = startRun(systemOf("a.pli", queens), testDevice());
  small->advanceTo(100);
  EXPECT_THAT(
      (std::array{numberOf(*small, "steps"), numberOf(*small, "membranes"), numberOf(*small, "copies")}),
      testing::ElementsAre(34, 13, 259));
}

TEST(PLingua, PublishedFilesThatAreInvalidAreRefusedWithTheirPlace) {
  if (corpus().empty()) GTEST_SKIP() << "ROTORLAB_CORPUS is not set.";
  int count = 0;
  for (const auto& file : std::filesystem::directory_iterator(corpus() / "plingua/invalid")) {
    EXPECT_THAT(refusalOf([&] { prepare(loadScenario(file.path())); }),
                testing::MatchesRegex(file.path().filename().string() + ":[0-9]+:[0-9]+: .{20,}"));
    ++count;
  }
  EXPECT_EQ(count, 10);
}

}  // namespace
}  // namespace rotorlab
