#include <fmt/core.h>
#include <rapidcheck.h>

#include <regex>

#include "core/psystem/cooperative_choice.h"
#include "core/psystem/psystem_problem.h"
#include "core/support/files.h"
#include "core/support/resources.h"
#include "tests/support/damage.h"
#include "tests/support/p_systems.h"

namespace rotorlab {
namespace {

Experiment cooperativeOf(const std::string& model, const std::string& body, const std::string& changes = {}) {
  return systemOf("a.pli", "@model<" + model + ">\ndef main() {\n" + body + "\n}\n", changes);
}

std::unique_ptr<Run> steppedBy(Tick steps, Experiment experiment) {
  auto run = startRun(std::move(experiment), testDevice());
  run->advanceTo(steps);
  return run;
}

std::string csvOf(Run& run, const std::string& name) {
  for (const DataTable& table : tablesOf(run)) {
    if (table.name == name) return formatCsv(table.columns, table.rows);
  }
  return "no such table";
}

TEST(Probabilistic, SharesObjectsOutAsTheDcbaDoes) {
  std::map<std::string, int> outcomes;
  for (int seed = 0; seed < 600; ++seed) {
    const auto run = steppedBy(1, cooperativeOf("probabilistic",
                                                "@mu=[a*90, b*72, c*66, d*30]'1; [a*4,b*4,c*2 --> x]'1 :: 1; "
                                                "[a*4,d --> y]'1 :: 1; [b*5,d*2 --> z]'1 :: 1;",
                                                fmt::format("choice.seed={}", seed)));
    const std::string skin = textResultOf(*run, "skin");
    ++outcomes[skin.substr(skin.find('x'))];
  }
  EXPECT_EQ(outcomes.size(), 2);
  EXPECT_NEAR(outcomes["x*10, y*12, z*6"], 400, 40);
  EXPECT_NEAR(outcomes["x*11, y*11, z*5"], 200, 40);
}

TEST(Probabilistic, AnEnsembleHasTheMeanAndSpreadOfAMultinomial) {
  const auto run =
      startRun(cooperativeOf("probabilistic",
                             "@mu=[a*10000]'1; [a --> b]'1 :: 0.1; [a --> c]'1 :: 0.6; [a --> #]'1 :: 0.3;",
                             "ensemble.runs=1000"),
               nullptr);
  const Table series = samplesUntil(*run, 5);
  EXPECT_NEAR(series.at("mean_b").back(), 1000, 4);
  EXPECT_NEAR(series.at("sd_b").back(), 30, 2.5);
  EXPECT_NEAR(series.at("mean_c").back(), 6000, 6);
  EXPECT_NEAR(series.at("sd_c").back(), std::sqrt(2400), 4);
  EXPECT_EQ(numberOf(*run, "runs_halted"), 1000);
  EXPECT_THAT(csvOf(*run, "ensemble"), testing::MatchesRegex("object,mean,sd\nb,[0-9.,]+\nc,[0-9.,]+\n"));
  EXPECT_EQ(plotsOf(*run).back().curves.at(1).spread.back(), series.at("sd_b").back());
}

TEST(Probabilistic, AnEnsembleIsItsSeedsRunOneByOneAndGoesOnFromASnapshot) {
  const std::vector events = {eventAt(9, "add", "x=4 object=hunter count=7"),
                              eventAt(12, "add", "x=2 object=grazer count=-100000")};
  double sum = 0;
  for (int seed = 5; seed < 8; ++seed)
    sum +=
        samplesUntil(
            *startRun(experimentOf("ecosystem", fmt::format("ensemble.runs=1 choice.seed={}", seed), events),
                      nullptr),
            30)
            .at("count_hunters")
            .back();
  const auto run =
      steppedBy(10, experimentOf("ecosystem", "ensemble.runs=3 choice.seed=5 output.trace=on", events));
  const auto moment = run->save();
  EXPECT_NEAR(samplesUntil(*run, 30).at("mean_hunters").back(), sum / 3, 1e-9);
  const std::string whole = run->stateChecksum() + csvOf(*run, "trace");
  run->restore(moment);
  run->advanceTo(30);
  EXPECT_EQ(run->stateChecksum() + csvOf(*run, "trace"), whole);
}

TEST(Probabilistic, EnvironmentsHaveTheirOwnObjectsAndRulesAndPassObjectsOn) {
  const auto run = startRun(
      cooperativeOf("probabilistic",
                    "@mu=[]'p; @mu(p) += [[]'1]'{k},{k} : 101<=k<=102; @ms(1) = a*2; @ms(1,102) += a;"
                    "[a]'1,102 --> b +[]'1,102 :: 1; [[b]'102 []'101]'p --> [[]'102 [c]'101]'p :: 1; c*3 "
                    "[a]'1 --> -[d]'1 :: 1;",
                    "measure.objects=a@101;b+c+d"),
      nullptr);
  const Table series = samplesUntil(*run, 10);
  EXPECT_EQ(textResultOf(*run, "configuration"), "[[-[a, d]'1]'101 [+[]'1]'102]'p");
  EXPECT_THAT(series.at("count_a@101"), testing::ElementsAre(2, 2, 2, 1));
  EXPECT_THAT(series.at("count_b+c+d"), testing::ElementsAre(0, 3, 3, 1));
}

TEST(Probabilistic, StopsAtTwoChargesAndSaysWhenItScalesProbabilities) {
  EXPECT_THAT(
      failureOf([] {
        steppedBy(1,
                  cooperativeOf("probabilistic", "@mu=[[a,b]'2]'1; [a]'2 --> +[] :: 1; [b]'2 --> -[] :: 1;"));
      }),
      AllOf(HasSubstr("Step 1 was not taken"), HasSubstr("[a]'2 --> +[]'2"), HasSubstr("[b]'2 --> -[]'2")));
  const auto run = steppedBy(1, cooperativeOf("probabilistic", "@mu=[a*5]'1; [a --> b]'1 :: 0.4;"));
  EXPECT_THAT(noticesOf(*run), HasSubstr("sum to 0.4"));
  EXPECT_EQ(textResultOf(*run, "skin"), "b*5");
}

TEST(Transition, WritesAnyNumberInBinary) {
  EXPECT_TRUE(rc::check([] {
    const int number = *rc::gen::resize(100, rc::gen::inRange(1, 100'000));
    std::vector<std::string> bits;
    for (int bit = 0; bit < 17; ++bit) {
      if ((number >> bit & 1) == 1) bits.push_back(fmt::format("bit{{{}}}", bit));
    }
    RC_ASSERT(textResultOf(*steppedBy(100, experimentOf("p-binary", fmt::format("let.n={}", number))),
                           "configuration") == "[[" + join(bits, ", ") + "]'digits]'work");
  }));
}

TEST(Transition, NoRuleCanBeAddedToAStepAndNoObjectIsUsedTwice) {
  EXPECT_TRUE(rc::check([] {
    const auto someOf = [](int least) {
      return fmt::format("a*{}, b*{}, c*{}", *rc::gen::inRange(least, 4), *rc::gen::inRange(0, 3),
                         *rc::gen::inRange(0, 3));
    };
    std::string body = fmt::format("@mu=[{}, {}, {}, a*9 []'2]'1;", someOf(0), someOf(0), someOf(0));
    for (int rule = 0; rule < 4; ++rule) body += fmt::format("[{} --> z]'1;", someOf(1));
    const Experiment experiment =
        cooperativeOf(*rc::gen::element("transition", "probabilistic"), body,
                      fmt::format("choice.seed={}", *rc::gen::arbitrary<std::uint16_t>()));
    const auto& problem = dynamic_cast<const psystem::PSystemProblem&>(*experiment.problem);
    const psystem::System& system = problem.book().system();
    const psystem::CooperativeChoice choice(problem.setupOnHost(), system.start, 1);
    psystem::Multiset all = choice.left[0].contents;
    for (const auto& use : choice.uses) {
      for (const psystem::Stock stock : system.cooperativeRules[use.application.rule].taken)
        all.push_back({stock.object, stock.count * use.application.times});
    }
    psystem::tidy(all);
    RC_ASSERT(all == system.start[0].contents);
    for (const psystem::CooperativeRule& rule : system.cooperativeRules)
      RC_ASSERT(std::ranges::any_of(rule.taken, [&](psystem::Stock stock) {
        return psystem::countIn(choice.left[0].contents, stock.object) < stock.count;
      }));
  }));
}

TEST(Transition, DissolvesNestedMembranesAtOnceAndTracesIt) {
  const auto run = steppedBy(
      9, cooperativeOf("transition",
                       "@mu=[[a [b*4 [k]'4]'3]'2]'1; [a --> @d]'2; [b*2 --> c,@d]'3; [c*2]'1 --> yes [];",
                       "output.trace=on"));
  EXPECT_EQ(textResultOf(*run, "answer"), "yes");
  EXPECT_EQ(csvOf(*run, "configuration"), "membrane,parent,label,charge,objects\n0,,1,0,\n1,0,4,0,k\n");
  EXPECT_EQ(csvOf(*run, "trace"),
            "step,membrane,label,times,rule\n1,1,2,1,[a]'2 --> [@d]'2\n1,2,3,2,\"[b*2]'3 --> [c, "
            "@d]'3\"\n2,0,1,1,[c*2]'1 --> yes []'1\n");
}

TEST(TissueSystem, TheEnvironmentNeverRunsOutAndADividingCellDoesNothingElse) {
  const std::string rules = "[s]'1 --> [l]'1 [r]'1; [a]'1 <--> [b*2]'0; [#]'2 <--> [a]'0;";
  const auto divided =
      steppedBy(1, cooperativeOf("tissue_division", "@mu=[[a*3,s]'1 []'2]'0; @ms(0)=b;" + rules));
  EXPECT_EQ(textResultOf(*divided, "configuration"), "[[a*3, l]'1 [a*3, r]'1 []'2]'0");
  divided->advanceTo(9);
  EXPECT_EQ(textResultOf(*divided, "configuration"), "[[b*6, l]'1 [b*6, r]'1 [a*6]'2]'0");
  const auto separated = steppedBy(
      1, cooperativeOf("tissue_separation", "@mu=[[a*3,c,s]'1 []'2]'0; @ms1 += c; @ms2 += a;" + rules));
  EXPECT_EQ(textResultOf(*separated, "configuration"), "[[c, l]'1 [a*3, r]'1 []'2]'0");
}

TEST(ActiveMembranes, HaveATraceColumnsAndAFileOfTheirConfigurationOnEveryDevice) {
  for (const auto& device : {testDevice(), std::shared_ptr<Device>()}) {
    const auto run = startRun(experimentOf("p-rules", "output.trace=on measure.objects=cargo"), device);
    EXPECT_THAT(samplesUntil(*run, 3).at("count_cargo"), testing::ElementsAre(1, 1, 1, 2));
    EXPECT_EQ(csvOf(*run, "trace"),
              "step,membrane,label,times,rule\n1,1,2,2,[seed --> key]'2\n2,2,3,1,key []'3 --> "
              "+[split]\n3,2,3,1,'+[split]'3 --> -[left]-[right]\n");
  }
  const auto large = steppedBy(100, experimentOf("sat-random", "sat.variables=8"));
  EXPECT_EQ(std::ranges::count(csvOf(*large, "configuration"), '\n'), 1 + 257);
  const auto limited =
      steppedBy(100, experimentOf("sat-random", "sat.variables=8 limits.table=100 output.trace=on"));
  EXPECT_EQ(std::ranges::count(csvOf(*limited, "configuration"), '\n'), 1);
  EXPECT_THAT(noticesOf(*limited),
              AllOf(HasSubstr("configuration.csv is left empty"), HasSubstr("The trace ends")));
}

TEST(CooperativeFiles, WhatIsWrongIsSaidWithItsPlace) {
  const std::vector<std::array<const char*, 3>> cases = {
      {"probabilistic", "[a --> b]'1 :: 1.5;", "3:16: a probability must be from 0 to 1"},
      {"probabilistic", "[a --> b,@d]'1 :: 1;", "3:1: @d can stand only in a transition"},
      {"probabilistic", "@mu=[[]'2]'1; [[a]'2 --> [b]'3]'1 :: 1;", "3:15: no membrane has the label 3"},
      {"probabilistic", "(1) [a --> b]'1;", "3:1: priorities"},
      {"probabilistic", "[a --> b]'1 : 0.3;", "3:18: a range has ended too soon"},
      {"transition", "@ms(1,101) = a;", "3:6: a second label names an environment"},
      {"transition", "[# --> b]'1;", "3:1: a rule must take at least one object"},
      {"transition", "[a --> [b]'2]'1;", "3:1: a child that gets objects"},
      {"transition", "[a --> b]'1 :: 0.5;", "3:13: probabilities belong"},
      {"transition", "[a]'1 <--> [b]'2;", "3:7: <--> belongs"},
      {"transition", "let n = random(0);", "3:9: random(n) needs"},
      {"tissue_division", "[a --> b]'1;", "3:1: a rule of a tissue swaps"},
      {"tissue_division", "@mu=[a []'1]'0; [#]'1 <--> [a]'0;",
       "3:17: this rule takes only objects that never run out"},
      {"tissue_separation", "@mu=[[]'1]'0;", "5:1: the program never says which objects"}};
  for (const auto& entry : cases)
    EXPECT_THAT(refusalOf([&] { cooperativeOf(entry[0], entry[1]); }),
                HasSubstr(std::string("a.pli:") + entry[2]));
  EXPECT_THAT(refusalOf([] { experimentOf("ecosystem", "measure.objects=hunterr"); }), HasSubstr("'hunter'"));
}

TEST(CooperativeFiles, UsualSlipsAreShownTheRightForm) {
  for (const auto& [model, body, advice] : std::vector<std::array<const char*, 3>>{
           {"transition", "@ms(1) = 7*a;", "as in a*7."},
           {"transition", "@mu = []'1\n[a --> b]'1;", "missing at the end of line 3."},
           {"probabilistic", "[a --> b]'1 :: 0,3;", "has a point"},
           {"tissue_division", "[a]'1 <-> [b]'2;", "with two dashes"}})
    EXPECT_THAT(refusalOf([model = model, body = body] { cooperativeOf(model, body); }), HasSubstr(advice));
  EXPECT_THAT(refusalOf([] { experimentOf("ecosystem", "measure.objects=grass@land,101"); }),
              HasSubstr("write a@101"));
}

TEST(CooperativeFiles, RulesThatNeverApplyAreNamed) {
  const auto warningsOf = [](const std::string& rules, const char* model = "transition") {
    return noticesOf(*steppedBy(0, cooperativeOf(model, "@mu=[[a, c{1} [[]'5]'4]'2 []'3]'1;\n" + rules)));
  };
  EXPECT_THAT(warningsOf("[c{i} --> b]'2 : 2<=i<=1;"), HasSubstr("a.pli:4:18: the range of i is empty"));
  EXPECT_THAT(warningsOf("[a []'3 --> [a]'3]'2;"),
              HasSubstr("a.pli:4:1: no membrane with the label 2 has one with the label 3"));
  EXPECT_THAT(warningsOf("[a --> b]'2; [B --> a]'2;"), HasSubstr("a.pli:4:14: this rule takes B,"));
  EXPECT_THAT(warningsOf("[a --> b]'2 :: 0.3; [c{1} --> a]'2 :: 0.7;", "probabilistic"),
              AllOf(HasSubstr("sum to 0.3"), HasSubstr("sum to 0.7")));
  EXPECT_EQ(
      warningsOf("let n = 1; [a []'5 --> b [a]'5]'2; [b, c{i} --> a]'2 : 1<=i<=3; [a --> b]'2 : 2<=i<=n;"),
      "");
}

TEST(Transition, CountsWhatTheSkinSentOutInEveryRun) {
  Experiment experiment =
      cooperativeOf("transition", "@mu=[a*2, b*3]'1; [b]'1 --> a []'1;", "ensemble.runs=3");
  experiment.scenario.parameters["measure.objects"] = {"all=a in=a@1 out=a@environment"};
  const auto run = steppedBy(1, prepare(experiment.scenario));
  const auto restored = steppedBy(0, run->experiment());
  restored->restore(run->save());
  restored->keepPace(2);
  const Table samples = tableOf(run->experiment().description().columns, restored->takeSamples());
  for (const std::string kind : {"count_", "mean_"})
    EXPECT_THAT((std::array{samples.at(kind + "all").back(), samples.at(kind + "in").back(),
                            samples.at(kind + "out").back()}),
                testing::ElementsAre(5, 2, 3))
        << kind;
}

TEST(TissueSystem, CountsItsEnvironmentOnce) {
  Experiment experiment = cooperativeOf("tissue_division", "@mu=[[a*5, b*3]'1]'0; [a, b]'1 <--> [#]'0;");
  experiment.scenario.parameters["measure.objects"] = {"a out=a@environment"};
  const Table samples = samplesUntil(*steppedBy(0, prepare(experiment.scenario)), 1);
  EXPECT_EQ(samples.at("count_a").back(), 5);
  EXPECT_EQ(samples.at("count_out").back(), 3);
}

TEST(CooperativeFiles, DamagedTextIsRefusedWithItsPlaceOrRuns) {
  const std::regex located(R"(a\.pli:\d+:\d+: [^]*|.*unknown [^]*|no error)");
  for (const auto& [name, given] : {std::pair{"ecosystem", "let.hunters=1 let.regrowth=0.5 let.boldness=0.5"},
                                    {"binary", "let.n=5"},
                                    {"lock", ""}}) {
    EXPECT_TRUE(rc::check([&, file = name, changes = given] {
      const std::string text = damaged(resource(fmt::format("resources/systems/{}.pli", file)));
      RC_ASSERT(std::regex_match(
          refusalOf([&] { failureOf([&] { steppedBy(4, systemOf("a.pli", text, changes)); }); }), located));
    }));
  }
}

std::unique_ptr<Run> publishedAfter(Tick steps, const std::string& file, const std::string& changes = {}) {
  Scenario scenario = loadScenario(corpus() / "plingua/other-models" / file);
  scenario.parameters.merge(settingsFrom(changes));
  return steppedBy(steps, prepare(scenario));
}

TEST(CooperativeFiles, ThePublishedTransitionSystemMakesSquares) {
  if (corpus().empty()) GTEST_SKIP() << "ROTORLAB_CORPUS is not set.";
  std::set<int> roots;
  for (int seed = 0; seed < 30; ++seed) {
    const auto run = publishedAfter(100, "transition.pli", fmt::format("choice.seed={}", seed));
    const int n = *roots.insert(static_cast<int>(numberOf(*run, "steps")) / 2).first;
    EXPECT_EQ(numberOf(*run, "steps"), 2 * n + 1);
    EXPECT_THAT(textResultOf(*run, "configuration"),
                HasSubstr(n == 1 ? "[c]'4" : fmt::format("[c*{}]'4", n * n)));
  }
  EXPECT_GE(roots.size(), 3);
}

TEST(CooperativeFiles, ThePublishedTissueAndEcosystemsRun) {
  if (corpus().empty()) GTEST_SKIP() << "ROTORLAB_CORPUS is not set.";
  const auto tissue = publishedAfter(100, "sat_tissue_cell_division0.pli");
  EXPECT_THAT((std::array{textResultOf(*tissue, "answer"), textResultOf(*tissue, "steps"),
                          textResultOf(*tissue, "cells")}),
              testing::ElementsAre("yes", "57", "17"));
  EXPECT_THAT(textResultOf(*publishedAfter(100, "graph.pli"), "skin"), testing::Not(HasSubstr("es{")));
  for (const char* file : {"Avian_Scavengers.pli", "bv_model_bwmc12.pli", "tritrophic.pli"})
    EXPECT_EQ(numberOf(*publishedAfter(40, file), "steps"), 40) << file;
}

}  // namespace
}  // namespace rotorlab
