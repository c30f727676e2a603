#include "core/psystem/system/system.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace rotorlab::psystem {
namespace {

/// Sorts x{2} before x{10}.
std::string sortingKey(const std::string& name) {
  constexpr std::size_t longestNumber = 20;
  std::string key;
  for (std::size_t at = 0; at < name.size();) {
    const std::size_t figures = std::min(name.find_first_not_of("0123456789", at), name.size()) - at;
    if (figures > 0) key.append(longestNumber - std::min(figures, longestNumber), '0');
    key += name.substr(at, std::max<std::size_t>(figures, 1));
    at += std::max<std::size_t>(figures, 1);
  }
  return key;
}

}  // namespace

const char* signOf(Charge charge) {
  return std::array{"", "+", "-"}.at(static_cast<std::size_t>(charge));
}

Id tidy(Multiset& stocks) {
  if (!std::ranges::is_sorted(stocks, {}, &Stock::object)) std::ranges::sort(stocks, {}, &Stock::object);
  std::size_t kept = 0;
  for (const Stock stock : stocks) {
    if (stock.count == 0) continue;
    if (kept == 0 || stocks[kept - 1].object != stock.object) {
      stocks[kept++] = stock;
      continue;
    }
    stocks[kept - 1].count += stock.count;
    if (stocks[kept - 1].count < stock.count) return stock.object;
  }
  stocks.resize(kept);
  return none;
}

Count countIn(const Multiset& stocks, Id object) {
  const auto found = std::ranges::lower_bound(stocks, object, {}, &Stock::object);
  return found != stocks.end() && found->object == object ? found->count : 0;
}

void linkUp(Configuration& configuration) {
  std::vector<Id> open;
  for (Id index = 0; index < configuration.size(); ++index) {
    open.resize(configuration[index].depth);
    configuration[index].parent = open.empty() ? none : open.back();
    configuration[index].size = 1;
    open.push_back(index);
  }
  for (std::size_t index = configuration.size(); index-- > 1;)
    configuration[configuration[index].parent].size += configuration[index].size;
}

std::vector<Count> packed(const Multiset& environment, const Configuration& configuration) {
  std::vector<Count> numbers;
  const auto append = [&](const Multiset& stocks) {
    numbers.push_back(stocks.size());
    for (const Stock stock : stocks) numbers.insert(numbers.end(), {stock.object, stock.count});
  };
  std::size_t length = 1 + 2 * environment.size();
  for (const Compartment& membrane : configuration) length += 5 + 2 * membrane.contents.size();
  numbers.reserve(length);
  append(environment);
  for (const Compartment& membrane : configuration) {
    numbers.insert(numbers.end(),
                   {membrane.depth, membrane.label, static_cast<Count>(membrane.charge), membrane.lineage});
    append(membrane.contents);
  }
  return numbers;
}

std::pair<Multiset, Configuration> unpacked(const std::vector<Count>& numbers) {
  auto next = numbers.begin();
  const auto takeMultiset = [&] {
    Multiset stocks(*next++);
    for (Stock& stock : stocks) stock = {static_cast<Id>(*next++), *next++};
    return stocks;
  };
  Multiset environment = takeMultiset();
  Configuration configuration;
  while (next != numbers.end()) {
    configuration.push_back({.depth = static_cast<Id>(*next++),
                             .label = static_cast<Id>(*next++),
                             .charge = static_cast<Charge>(*next++),
                             .lineage = *next++,
                             .contents = takeMultiset()});
  }
  linkUp(configuration);
  return {std::move(environment), std::move(configuration)};
}

Id System::objectNamed(const std::string& name) const {
  const auto found = std::ranges::find(objects, name);
  return found == objects.end() ? none : static_cast<Id>(found - objects.begin());
}

std::string System::listOf(const Multiset& stocks) const {
  std::string text;
  for (const Stock stock : stocks) {
    text.append(text.empty() ? "" : ", ").append(objects[stock.object]);
    if (stock.count != 1) text.append("*").append(std::to_string(stock.count));
  }
  return text;
}

std::string System::textOf(const Multiset& stocks, std::size_t most) const {
  std::vector<std::pair<std::string, const Stock*>> sorted;
  for (const Stock& stock : stocks) sorted.emplace_back(sortingKey(objects[stock.object]), &stock);
  std::ranges::sort(sorted);
  sorted.resize(std::min(sorted.size(), most));
  Multiset inOrder(sorted.size());
  std::ranges::transform(sorted, inOrder.begin(), [](const auto& entry) { return *entry.second; });
  const std::string text = listOf(inOrder);
  return stocks.size() > most ? fmt::format("{} and {} more", text, stocks.size() - most) : text;
}

std::string System::textOf(const Rule& rule) const {
  const auto made = [&](std::size_t side) { return rule.made[side] == none ? "" : objects[rule.made[side]]; };
  const auto bracketed = [](Charge charge, const std::string& inside) {
    return fmt::format("{}[{}]", signOf(charge), inside);
  };
  const std::string& object = objects[rule.object];
  const std::string label = "'" + labels[rule.label];
  const std::string left = bracketed(rule.charge, object) + label + " --> ";
  switch (rule.kind) {
    case Kind::SendIn:
      return object + " " + bracketed(rule.charge, "") + label + " --> " +
             bracketed(rule.charges[0], made(0));
    case Kind::SendOut: return left + bracketed(rule.charges[0], "") + made(0);
    case Kind::Dissolution: return left + (rule.made[0] == none ? "#" : made(0));
    case Kind::Division:
      return left + bracketed(rule.charges[0], made(0)) + bracketed(rule.charges[1], made(1));
    case Kind::Evolution: break;
  }
  if (rule.recharges()) return left + bracketed(rule.charges[0], textOf(rule.products));
  return bracketed(rule.charge, object + " --> " + (rule.products.empty() ? "#" : textOf(rule.products))) +
         label;
}

std::string System::textOf(const CooperativeRule& rule) const {
  const std::string where = rule.environment == none ? "" : "," + labels[rule.environment];
  const auto inBrackets = [&](Charge charge, const std::string& inside, Id label) {
    return fmt::format("{}[{}]'{}{}", signOf(charge), inside, labels[label], where);
  };
  const auto beside = [](const std::string& first, const std::string& second) {
    return first.empty() || second.empty() ? first + second : first + " " + second;
  };
  std::string taken = textOf(rule.taken);
  std::string made = textOf(rule.made);
  if (rule.dissolves) made += made.empty() ? "@d" : ", @d";
  if (isTissue(model) && !rule.madeInSister)
    return inBrackets({}, taken, rule.label) + " <--> " + inBrackets({}, made, rule.elsewhere.at(0).label);
  std::string after = rule.madeInSister ? inBrackets({}, textOf(*rule.madeInSister), rule.label) : "";
  for (const CooperativeRule::Elsewhere& other : rule.elsewhere) {
    std::string& list = model == Model::Transition ? made : after;
    list = beside(list, inBrackets({}, textOf(other.made), other.label));
    if (model == Model::Transition) taken = beside(taken, inBrackets({}, textOf(other.taken), other.label));
  }
  return fmt::format(
      "{}{} --> {}{}", rule.priority == 0 ? "" : fmt::format("({}) ", rule.priority),
      beside(textOf(rule.takenOutside), inBrackets(rule.charge, taken, rule.label)),
      beside(beside(textOf(rule.madeOutside), inBrackets(rule.chargeAfter, made, rule.label)), after),
      model == Model::Probabilistic ? fmt::format(" :: {:.6g}", rule.probability) : "");
}

std::string System::textOf(const Configuration& configuration) const {
  std::string text;
  std::vector<Id> open;
  const auto closeDownTo = [&](std::size_t depth) {
    for (; open.size() > depth; open.pop_back()) text += "]'" + labels[open.back()];
  };
  for (const Compartment& membrane : configuration) {
    closeDownTo(membrane.depth);
    text += fmt::format("{}{}[{}", text.empty() || text.back() == '[' ? "" : " ", signOf(membrane.charge),
                        textOf(membrane.contents));
    open.push_back(membrane.label);
  }
  closeDownTo(0);
  return text;
}

}  // namespace rotorlab::psystem
