#include "core/psystem/system.h"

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

Id System::objectNamed(const std::string& name) const {
  const auto found = std::ranges::find(objects, name);
  return found == objects.end() ? none : static_cast<Id>(found - objects.begin());
}

std::string System::textOf(const Multiset& stocks, std::size_t most) const {
  std::vector<std::pair<std::string, const Stock*>> sorted;
  for (const Stock& stock : stocks) sorted.emplace_back(sortingKey(objects[stock.object]), &stock);
  std::ranges::sort(sorted);
  sorted.resize(std::min(sorted.size(), most));
  std::string text;
  for (const auto& [key, stock] : sorted)
    text += (text.empty() ? "" : ", ") + objects[stock->object] +
            (stock->count == 1 ? "" : fmt::format("*{}", stock->count));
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
