#include "core/psystem/formula.h"

#include <fmt/core.h>
#include <rapidcheck.h>

#include "tests/support/p_systems.h"

namespace rotorlab {
namespace {

using Clauses = std::vector<std::vector<int>>;

bool satisfies(const std::set<int>& literals, const Clauses& clauses) {
  return std::ranges::all_of(clauses, [&](const auto& clause) {
    return std::ranges::any_of(clause, [&](int literal) { return literals.contains(literal); });
  });
}

int solutionsByBruteForce(int variables, const Clauses& clauses) {
  int count = 0;
  for (int bits = 0; bits < 1 << variables; ++bits) {
    std::set<int> literals;
    for (int variable = 1; variable <= variables; ++variable)
      literals.insert((bits >> (variable - 1) & 1) != 0 ? variable : -variable);
    count += satisfies(literals, clauses) ? 1 : 0;
  }
  return count;
}

TEST(Formula, IsDecidedAsByBruteForce) {
  const std::shared_ptr<Device> device = testDevice();
  EXPECT_TRUE(rc::check([&] {
    const int variables = *rc::gen::inRange(1, 8);
    Clauses clauses(*rc::gen::inRange(0U, 16U));
    std::string text = fmt::format("p cnf {} {}\n", variables, clauses.size());
    for (std::vector<int>& clause : clauses) {
      for (int left = *rc::gen::element(1, 2, 2, 3, 3, 3, 4); left > 0; --left) {
        clause.push_back(*rc::gen::resize(100, rc::gen::inRange(1, variables + 1)) *
                         *rc::gen::element(1, -1));
        text += fmt::format("{} ", clause.back());
      }
      text += "0\n";
    }
    const auto run = startRun(
        systemOf("a.cnf", text, *rc::gen::element("choice.mode=ordered", "choice.mode=random")), device);
    run->advanceTo(1000);
    const int solutions = solutionsByBruteForce(variables, clauses);
    RC_ASSERT(textResultOf(*run, "answer") == (solutions > 0 ? "yes" : "no"));
    RC_ASSERT(numberOf(*run, "solutions") == solutions);
    if (solutions == 0) return;
    std::set<int> named;
    for (const std::string& literal : split(textResultOf(*run, "assignment"), ' '))
      named.insert(std::stoi(literal));
    RC_ASSERT(std::ssize(named) == variables && satisfies(named, clauses));
  }));
}

TEST(Formula, IsReadAsPeopleWriteIt) {
  const Clauses expected = {{1, -2}, {2, 3, -1}};
  for (const char* text :
       {"c a comment\np cnf 3 2\n1 -2 0\n2 3 -1 0\n", "P CNF  3\t2 \n 1 -2 0 2\nc between\n+3\n\n-1",
        "p cnf 3 2\n1 -2 0\n2 3 -1 0\n%\n0\n\n", "p cnf 3 2\n1 -2 0 c why\n2 3 -1 0\n0\n"})
    EXPECT_EQ(psystem::parseDimacs(text, "a.cnf").clauses, expected) << text;
  const auto run = startRun(systemOf("a.cnf", "p cnf 2 2\n1 0\n0\n"), nullptr);
  run->advanceTo(100);
  EXPECT_EQ(textResultOf(*run, "answer"), "no") << "An empty clause is false.";
}

TEST(Formula, WhatIsWrongIsSaidWithItsPlace) {
  for (const auto& [text, expected] : {std::pair{"1 2 0", "1:1: a header"},
                                       {"p cnf 2 1\n1 -3 0", "2:3: the header has 2 variables"},
                                       {"p cnf 2 3\n1 0", "1:1: the header promises 3"},
                                       {"p cnf 2 1\n1, 2 0", "2:1: expected a whole number"},
                                       {"p wcnf 2 1", "1:3: the format 'wcnf'"}})
    EXPECT_THAT(refusalOf([source = text] { systemOf("a.cnf", source); }),
                HasSubstr(std::string("a.cnf:") + expected));
}

TEST(Formula, OneThatIsTooLargeIsToldWhatWouldFitAndThatDoes) {
  EXPECT_THAT(refusalOf([] { systemOf("a.cnf", "p cnf 2000000000 1\n1 0"); }),
              AllOf(HasSubstr("would need about 10^"), HasSubstr("variables would fit")));
  const std::string refusal = refusalOf(
      [] { startRun(experimentOf("sat-random", "sat.variables=22 limits.memory=0.1"), testDevice()); });
  EXPECT_THAT(refusal, AllOf(HasSubstr("22 variables make 2^22 membranes"), HasSubstr("there are 0.1 GB"),
                             HasSubstr(" 16 variables would fit")));
  const auto run = startRun(experimentOf("sat-random", "sat.variables=16 limits.memory=0.1"), testDevice());
  run->advanceTo(1000);
  EXPECT_TRUE(run->isOver());
}

}  // namespace
}  // namespace rotorlab
