#include <algorithm>

#include "gpu/psystem/records.h"

namespace rotorlab::psystem {
namespace {

constexpr cl_uint renamed = 1U << 30;
constexpr cl_uint vanishes = 2U << 30;
constexpr cl_uint lookUp = 3U << 30;

template <typename List>
cl_uint lengthOf(const List& list) {
  return static_cast<cl_uint>(list.size());
}

class TableWriter {
 public:
  TableWriter(const Rulebook& book, bool isRandom) : book_(&book), isRandom_(isRandom) {}

  void addPage(const Rulebook::Page& page) {
    const cl_uint firstSendIn = append(page.sendIns);
    const Id lowest = page.entries.empty() ? 0 : page.entries.begin()->first;
    const std::size_t span = page.entries.empty() ? 0 : page.entries.rbegin()->first - lowest + 1;
    const bool isDirect = span <= 16 * page.entries.size() + 64;
    std::vector<cl_uint> slots(isDirect ? span : page.entries.size());
    std::vector<cl_uint> keys;
    for (const auto& [object, entry] : page.entries) {
      slots[isDirect ? object - lowest : keys.size()] = slotFor(entry);
      if (!isDirect) keys.push_back(object);
    }
    pages.insert(pages.end(), {append(slots), lengthOf(slots), isDirect ? lowest : none, append(keys),
                               firstSendIn, firstSendIn + lengthOf(page.sendIns)});
  }

  std::vector<cl_uint> pages;
  std::vector<cl_uint> numbers;
  std::vector<cl_uint> entries;

 private:
  cl_uint append(const std::vector<cl_uint>& list) {
    numbers.insert(numbers.end(), list.begin(), list.end());
    return lengthOf(numbers) - lengthOf(list);
  }

  /// Most objects just turn into one other object or into nothing, and then need no entry in the table.
  cl_uint slotFor(const Rulebook::Entry& entry) {
    const std::span<const Id> usable =
        std::span(entry.evolutions)
            .first(isRandom_ ? entry.evolutions.size() : std::min<std::size_t>(entry.evolutions.size(), 1));
    if (usable.size() == 1 && entry.blockers.empty() && !book_->rule(usable[0]).recharges()) {
      const Multiset& products = book_->rule(usable[0]).products;
      if (products.empty()) return vanishes;
      if (products.size() == 1 && products[0].count == 1) return renamed | products[0].object;
    }
    std::size_t room = usable.empty() ? 1 : 0;
    for (const Id rule : usable) room += book_->rule(rule).products.size();
    entries.insert(entries.end(), {append(entry.evolutions), append(entry.blockers), lengthOf(numbers),
                                   static_cast<cl_uint>(std::min(room, book_->system().objects.size()))});
    return lookUp | (lengthOf(entries) / 4 - 1);
  }

  const Rulebook* book_;
  bool isRandom_;
};

}  // namespace

RuleTables::RuleTables(const cl::CommandQueue& queue, const Rulebook& book, bool isRandom) {
  TableWriter writer(book, isRandom);
  for (const Rulebook::Page& page : book.pages()) writer.addPage(page);
  pages = Buffer<cl_uint>::of(queue, writer.pages);
  numbers = Buffer<cl_uint>::of(queue, writer.numbers);
  entries = Buffer<cl_uint>::of(queue, writer.entries);

  std::vector<cl_uint> ruleWords;
  std::vector<cl_ulong> productWords;
  for (const Rule& rule : book.system().rules) {
    const cl_uint first = lengthOf(productWords) / 2;
    for (const Stock product : rule.products)
      productWords.insert(productWords.end(),
                          {product.count, std::bit_cast<cl_ulong>(std::array{product.object, Id{0}})});
    const cl_uint second = rule.recharges() ? 1 : static_cast<cl_uint>(rule.charges[1]);
    ruleWords.insert(ruleWords.end(),
                     {static_cast<cl_uint>(rule.kind), rule.object, rule.made[0], rule.made[1],
                      static_cast<cl_uint>(rule.charges[0]), second, first, lengthOf(productWords) / 2});
  }
  rules = Buffer<cl_uint>::of(queue, ruleWords);
  products = Buffer<cl_ulong>::of(queue, productWords);
}

}  // namespace rotorlab::psystem
