#include "core/psystem/formula.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>
#include <set>
#include <utility>

#include "core/psystem/plingua/plingua_syntax.h"
#include "core/support/random.h"
#include "core/support/resources.h"
#include "core/support/text.h"

namespace rotorlab::psystem {
namespace {

class DimacsReader {
 public:
  explicit DimacsReader(const std::string& origin) : at_{std::make_shared<std::string>(origin), 0} {}

  Formula read(const std::string& text) {
    for (const std::string& line : split(text, '\n')) {
      ++at_.line;
      rest_ = line_ = line;
      const std::string first = lowerCase(trim(line).substr(0, 1));
      if (first == "%") break;
      if (first == "p") readHeader();
      if (first != "p" && first != "c") readLiterals();
    }
    at_.column = 1;
    if (promised_ < 0)
      at_.refuse(
          "the file has no line such as 'p cnf 3 5', which gives the numbers of variables and clauses.");
    if (!clause_.empty()) formula_.clauses.push_back(clause_);
    // SATLIB ends some files with a lone 0, which is no empty clause.
    if (std::ssize(formula_.clauses) == promised_ + 1 && formula_.clauses.back().empty())
      formula_.clauses.pop_back();
    if (std::ssize(formula_.clauses) != promised_) {
      headerAt_.refuse(
          fmt::format("the header promises {} clauses, but the file has {}. It may be cut short, or a clause "
                      "may lack its closing 0.",
                      promised_, formula_.clauses.size()));
    }
    return formula_;
  }

 private:
  std::string_view word() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\x1a"), rest_.size()));
    at_.column = static_cast<int>(line_.size() - rest_.size()) + 1;
    const std::string_view found = rest_.substr(0, rest_.find_first_of(" \t\r\x1a"));
    rest_.remove_prefix(found.size());
    return found;
  }

  int numberIn(std::string_view text) const {
    int number = 0;
    const std::string_view bare = text.substr(text.starts_with('+') ? 1 : 0);
    const auto [end, error] = std::from_chars(bare.data(), bare.data() + bare.size(), number);
    if (error != std::errc() || end != bare.data() + bare.size() || number == std::numeric_limits<int>::min())
      at_.refuse(
          fmt::format("expected a whole number of at most nine digits, but found '{}'.", text.substr(0, 30)));
    return number;
  }

  void readHeader() {
    word();
    headerAt_ = at_;
    if (promised_ >= 0) at_.refuse("the file has a second header.");
    if (const std::string format = lowerCase(word()); format != "cnf")
      at_.refuse(fmt::format("the format '{}' is not supported. The header must begin 'p cnf'.",
                             format.substr(0, 30)));
    formula_.variables = numberIn(word());
    promised_ = numberIn(word());
    if (formula_.variables < 0 || promised_ < 0)
      headerAt_.refuse("the numbers of variables and clauses cannot be negative.");
  }

  void readLiterals() {
    for (std::string_view text = word(); !text.empty() && text != "c"; text = word()) {
      if (promised_ < 0)
        at_.refuse("a header such as 'p cnf 3 5' must come before the clauses. A comment begins with c.");
      const int literal = numberIn(text);
      if (std::abs(literal) > formula_.variables)
        at_.refuse(fmt::format("the header has {} variables, but this is number {}.", formula_.variables,
                               std::abs(literal)));
      if (literal != 0) clause_.push_back(literal);
      if (literal == 0) formula_.clauses.push_back(std::exchange(clause_, {}));
    }
  }

  Position at_;
  Position headerAt_;
  std::string_view line_;
  std::string_view rest_;
  Formula formula_;
  std::ptrdiff_t promised_ = -1;
  std::vector<int> clause_;
};

std::string sizeText(double log2Bytes) {
  return log2Bytes > 60 ? fmt::format("10^{:.0f} GB", (log2Bytes - 30) * std::log10(2.0))
                        : fmt::format("{:.3g} GB", std::exp2(log2Bytes) / 1e9);
}

}  // namespace

// Each division puts the + daughter, for true, before the other.
std::string Formula::assignmentOf(std::uint64_t inner) const {
  std::vector<std::string> literals;
  for (int variable = 1; variable <= variables; ++variable)
    literals.push_back(std::to_string((inner >> (variables - variable) & 1U) == 0 ? variable : -variable));
  return join(literals, " ");
}

Formula parseDimacs(const std::string& text, const std::string& origin) {
  return DimacsReader(origin).read(text);
}

Formula randomFormula(int variables, int clauses, int width, double seed) {
  Random random(seed);
  Formula formula{variables};
  std::vector<int> pool(static_cast<std::size_t>(variables));
  std::iota(pool.begin(), pool.end(), 1);
  for (int i = 0; i < clauses; ++i) {
    std::vector<int>& clause = formula.clauses.emplace_back();
    for (std::size_t drawn = 0; std::cmp_less(drawn, std::min(width, variables)); ++drawn) {
      std::swap(pool[drawn],
                pool[static_cast<std::size_t>(random.between(static_cast<double>(drawn), variables))]);
      clause.push_back(random.between(0, 1) < 0.5 ? pool[drawn] : -pool[drawn]);
    }
  }
  return formula;
}

// After the last division, a membrane holds an object for half of the literals, and those of the last
// variable. Two generations are in memory, with an eighth to spare, and each membrane has about 300 bytes of
// records.
void requireRoomFor(const Formula& formula, double bytes, const std::string& origin) {
  double literals = 0;
  for (const std::vector<int>& clause : formula.clauses) literals += static_cast<double>(clause.size());
  const int variables = formula.familyVariables();
  const double log2Each = std::log2(2 * 8 * 1.125 * (literals / 2 + literals / variables + 4) + 300);
  if (variables + log2Each <= std::log2(bytes) && variables <= 30) return;
  throw InputError(
      origin, fmt::format("{} variables make 2^{} membranes, which would need about {}, and there are {}. "
                          "With as many literals, {} variables would fit.",
                          variables, variables, sizeText(variables + log2Each), sizeText(std::log2(bytes)),
                          std::clamp(std::floor(std::log2(bytes) - log2Each), 0.0, 30.0)));
}

System systemFor(const Formula& formula) {
  std::string main = fmt::format("def main() {{ call family({}, {}); @ms(2) += #", formula.familyVariables(),
                                 formula.familyClauses());
  int number = 0;
  for (const std::vector<int>& clause :
       formula.clauses.empty() ? std::vector<std::vector<int>>{{1, -1}} : formula.clauses) {
    ++number;
    for (const int literal : std::set(clause.begin(), clause.end()))
      main += fmt::format(", {}{{{},{}}}", literal < 0 ? "nx" : "x", number, std::abs(literal));
  }
  return expand(parseProgram("the SAT family", [&](const std::string& /*name*/) {
    return resource("resources/systems/sat.pli") + main + "; }";
  }));
}

}  // namespace rotorlab::psystem
