#include <fmt/core.h>

#include "core/psystem/system/chance.h"
#include "tests/support/p_systems.h"

namespace rotorlab {
namespace {

/// The steps to halting and the last configuration, which the host and the device must agree on.
std::string outcomeOf(const std::string& body, const std::string& changes = {}) {
  std::set<std::string> outcomes;
  for (const auto& device : {testDevice(), std::shared_ptr<Device>()}) {
    const auto run = startRun(programOf(body, changes), device);
    run->advanceTo(50);
    outcomes.insert(std::string(
        trim(fmt::format("{}: {} {}", textResultOf(*run, "steps"), textResultOf(*run, "configuration"),
                         textResultOf(*run, "environment")))));
  }
  return join({outcomes.begin(), outcomes.end()}, " or ");
}

TEST(PSystem, PassesTheConformanceCases) {
  const std::vector<std::array<const char*, 2>> cases = {
      {"@mu=[[]'2]'1; @ms(2)=a,x*2; [a]'2 --> +[b]-[c]; [x --> y*3]'2;", "1: [+[b, y*6]'2 -[c, y*6]'2]'1"},
      {"@mu=[[]'2]'1; @ms(2)=a,x; [a]'2 --> b; [x --> y]'2; [x --> z]'1;", "1: [b, y]'1"},
      {"@mu=[[]'2]'1; @ms(2)=a*3; [a]'2 --> []b;", "3: [b*3 []'2]'1"},
      {"@mu=[[]'2]'1; @ms(2)=a,x; [a]'2 --> +[]b; [x --> y]'2; +[x --> w]'2; +[y --> z]'2;",
       "2: [b +[z]'2]'1"},
      {"@mu=[[]'2 []'2 []'2]'1; @ms(1)=a*2; a[]'2 --> +[b];", "1: [+[b]'2 +[b]'2 []'2]'1"},
      {"@mu=[[[[]'4]'3]'2]'1; @ms(2)=a; @ms(3)=a,x; @ms(4)=k; [a]'2 --> p; [a]'3 --> q; [k]'4 --> []r;",
       "1: [p, q, r, x []'4]'1"},
      {"@mu=[[[]'3]'2]'1; @ms(2)=a; @ms(3)=x; [a]'2 --> +[b]-[c]; [x --> y]'3;",
       "1: [+[b [y]'3]'2 -[c [y]'3]'2]'1"},
      {"@mu=[]'1; @ms(1)=a,b,c; [a]'1 --> []a; [b]'1 --> x; [c]'1 --> [y][z]; a[]'1 --> [w];",
       "1: [b, c]'1 a"},
      {"@mu=[[[]'3]'2]'1; @ms(2)=a,b; [a]'2 --> +[]a; b[]'3 --> -[c];", "1: [a +[-[c]'3]'2]'1"},
      {"@mu=[[]'2]'1; @ms(2)=a*3; [a]'2 --> []c; [a --> b]'2;", "1: [c [b*2]'2]'1"},
      {"@mu=[[]'2]'1; @ms(2)=a*3; [a --> b]'2; [a]'2 --> []c;", "1: [[b*3]'2]'1"},
      {"@mu=[]'1; @ms(1)=a*10; [a --> c]'1; [a --> b]'1;", "1: [c*10]'1"},
      {"@mu=[[]'2]'1; @ms(1)=a*3; a[]'2 --> [c]; [a --> b]'1;", "1: [b*2 [c]'2]'1"},
      {"@mu=[[[]'3]'2]'1; @ms(2)=a; @ms(3)=x; [a]'2 --> [b][c]; [x]'3 --> [y][z];",
       "1: [[b [y]'3 [z]'3]'2 [c [y]'3 [z]'3]'2]'1"},
      {"@mu=[[[]'3]'2]'1; @ms(2)=a,b; [a]'2 --> p; b[]'3 --> +[c];", "1: [p +[c]'3]'1"},
      {"@mu=[[[]'3]'2]'1; @ms(2)=a; @ms(3)=x,k; [a]'2 --> [b][c]; [x]'3 --> y;",
       "1: [[b, k, y]'2 [c, k, y]'2]'1"},
      {"@mu=[+[]'2]'1; @ms(2)=a; +[a]'2 --> []b;", "1: [b []'2]'1"},
      {"@mu=[[]'2]'1; @ms(2)=a*3,k; [a]'2 --> +[]'2; [k]'2 --> -[]z;", "1: [z -[]'2]'1"}};
  for (const auto& [body, expected] : cases) EXPECT_EQ(outcomeOf(body), expected) << body;
}

TEST(PSystem, RechargesByItsFirstRuleAndMayDivideOnlyLeaves) {
  EXPECT_EQ(outcomeOf("@mu=[]'1; @ms(1)=a,b,c; [c --> d]'1; [b]'1 --> -[]; [a]'1 --> +[];"), "1: -[d]'1");
  EXPECT_EQ(outcomeOf("@mu=[[[]'3]'2]'1; @ms(2)=a; [a]'2 --> [b][c];", "choice.division=elementary"),
            "0: [[a []'3]'2]'1");
}

TEST(PSystem, ACountThatOverflowsStopsAndKeepsTheLastConfiguration) {
  for (const auto& device : {testDevice(), std::shared_ptr<Device>()}) {
    const auto run = startRun(programOf("@mu=[]'1; @ms(1)=a; [a --> a*2000000000]'1;"), device);
    EXPECT_THAT(failureOf([&] { run->advanceTo(9); }),
                AllOf(HasSubstr("Step 3"), HasSubstr("of a in membrane 0"), HasSubstr("overflow")));
    EXPECT_EQ(run->tick(), 2);
    EXPECT_EQ(textResultOf(*run, "configuration"), "[a*4000000000000000000]'1");
  }
}

TEST(PSystem, AStepThatWouldNotFitStopsAndKeepsTheLastConfiguration) {
  for (const auto& device : {testDevice(), std::shared_ptr<Device>()}) {
    const auto run = startRun(experimentOf("p-test", "limits.memory=0.02"), device);
    const std::string failure = failureOf([&] { run->advanceTo(20); });
    EXPECT_THAT(failure, AllOf(HasSubstr(fmt::format("Step {} was not taken", run->tick() + 1)),
                               HasSubstr("at most 0.02 GB")));
    EXPECT_EQ(fieldOf(*run, 0).values->size(), (1U << run->tick()) + 1);
  }
}

TEST(PSystem, PhiloxGivesItsPublishedVectors) {
  EXPECT_EQ(philox({}, {}), (Words{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}));
  EXPECT_EQ(philox({0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, {0xa4093822, 0x299f31d0}),
            (Words{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}));
}

TEST(PSystem, RandomChoiceIsFairAndFollowsItsSeed) {
  const std::string coins = "@mu=[]'1; @ms(1)=a*4000; [a --> heads]'1; [a --> tails]'1;";
  const std::string tossed = outcomeOf(coins, "choice.mode=random");
  EXPECT_NEAR(std::stoi(tossed.substr(tossed.find('*') + 1)), 2000, 130);
  EXPECT_THAT(tossed, testing::Not(HasSubstr(" or ")));
  EXPECT_NE(outcomeOf(coins, "choice.mode=random choice.seed=2"), tossed);

  const auto run = startRun(
      programOf("@mu=[]'1; @mu(1)+=[]'2 : 1<=i<=2000; @ms(1)=a*1000; a[]'2 --> +[];", "choice.mode=random"),
      testDevice());
  run->advanceTo(5);
  const std::vector<float> charges = potentialsOf(*run);
  EXPECT_EQ(std::ranges::count(charges, 1), 1000);
  EXPECT_NEAR(static_cast<double>(std::count(charges.begin(), charges.begin() + 1001, 1)), 500, 50);
}

TEST(PSystem, NestsThousandsDeep) {
  const auto run = startRun(programOf("@mu=[]'0; @mu({h-1})+=[]'{h} : 1<=h<=3000; @ms(3000)=a; [a]'{h} --> a "
                                      ": 2<=h<=3000; @ms(1)=d; [d]'1 --> [][];"),
                            testDevice());
  run->advanceTo(10);
  EXPECT_EQ(numberOf(*run, "membranes"), 1 + 2 * 2990);
}

TEST(PSystem, TheScenariosEndAsTheirTextsSay) {
  for (const auto& [name, answer, steps, membranes] : {std::tuple{"p-rules", "yes", 6, 2},
                                                       {"sat-satisfiable", "yes", 42, 33},
                                                       {"sat-unsatisfiable", "no", 51, 65},
                                                       {"p-deep", "none", 11, 1}}) {
    const auto run = startRun(experimentOf(name), testDevice());
    run->advanceTo(100);
    EXPECT_EQ(textResultOf(*run, "answer"), answer) << name;
    EXPECT_EQ(run->tick(), steps) << name;
    EXPECT_EQ(numberOf(*run, "membranes"), membranes) << name;
    EXPECT_EQ(noticesOf(*run), "") << name;
    if (membranes == 33) {
      EXPECT_EQ(textResultOf(*run, "assignment"), "1 -2 3 -4 5");
      EXPECT_EQ(numberOf(*run, "solutions"), 1);
    }
  }
}

TEST(PSystem, APickedMembraneIsFollowedAndTellsWhatItDid) {
  const auto run = startRun(experimentOf("p-rules", "", {eventAt(0, "inspect", "x=2")}), testDevice());
  run->advanceTo(1);
  const Run::Moment moment = run->save();
  run->advanceTo(3);
  const std::string text = plotsOf(*run).at(2).text;
  EXPECT_THAT(text,
              AllOf(HasSubstr("label 3, charge -"), HasSubstr("Objects: cargo, left"),
                    HasSubstr("step 3: \n  +[split]'3 --> -[left]-[right]"), HasSubstr("Step 3: first of")));
  run->advanceTo(4);
  EXPECT_EQ(plotsOf(*run).at(2).text, "");
  EXPECT_THAT(plotsOf(*run).at(2).prompt, HasSubstr("Click a membrane"));
  run->restore(moment);
  run->advanceTo(3);
  EXPECT_EQ(plotsOf(*run).at(2).text, text);
}

TEST(PSystem, AnEarlyOrDoubleAnswerIsReported) {
  const auto run = startRun(programOf("@mu=[]'1; @ms(1)=a,b; [a]'1 --> []YES; [b]'1 --> []no;"), nullptr);
  run->advanceTo(9);
  EXPECT_EQ(textResultOf(*run, "answer"), "both");
  EXPECT_THAT(noticesOf(*run), HasSubstr("came out in step 1, but the system halted after step 2"));
}

}  // namespace
}  // namespace rotorlab
