#include "gpu/psystem/generation.h"

#include <algorithm>

namespace rotorlab::psystem {
namespace {

/// A stretch of a generation's stocks, on the host.
struct Stretch {
  Stretch(const cl::CommandQueue& queue, const Generation& generation, std::size_t from, std::size_t count)
      : first(from),
        objects(generation.objects->read(queue, count, from)),
        lows(generation.lows->read(queue, count, from)),
        highs(generation.highs->read(queue, generation.extent.isWide ? count : 0, from)) {}

  Compartment membraneOf(const MembraneRecord& record) const {
    Compartment membrane{record.parent,
                         record.size,
                         record.depth,
                         record.page / chargeCount,
                         static_cast<Charge>(record.page % chargeCount),
                         record.lineage,
                         Multiset(record.length)};
    std::size_t at = record.first - first;
    for (Stock& stock : membrane.contents) {
      stock = {objects[at], lows[at] | (highs.empty() ? 0 : Count{highs[at]} << 32)};
      ++at;
    }
    return membrane;
  }

  std::size_t first;
  std::vector<cl_uint> objects;
  std::vector<cl_uint> lows;
  std::vector<cl_uint> highs;
};

}  // namespace

Generation::Extent Generation::extentOf(const Configuration& configuration) {
  Extent result{configuration.size()};
  for (const Compartment& membrane : configuration) {
    result.room += membrane.contents.size();
    result.parentRoom += membrane.size > 1 ? membrane.contents.size() : 0;
    result.isWide = result.isWide || std::ranges::any_of(membrane.contents,
                                                         [](Stock stock) { return stock.count >> 32 != 0; });
  }
  return result;
}

std::array<double, 2> Generation::bytesFor(const Extent& wanted) const {
  const auto count = static_cast<double>(wanted.membranes);
  const auto room = static_cast<double>(wanted.room);
  return {membranes.bytesFor(count) + plans.bytesFor(count) + objects.bytesFor(room) + lows.bytesFor(room) +
              highs.bytesFor(wanted.isWide ? room : 0) +
              demands.bytesFor(static_cast<double>(wanted.parentRoom)),
          std::max(plans.bytesFor(count), objects.bytesFor(room))};
}

void Generation::reserve(const cl::CommandQueue& queue, const Extent& wanted) {
  extent = wanted;
  membranes.reserve(queue, wanted.membranes);
  plans.reserve(queue, wanted.membranes);
  objects.reserve(queue, wanted.room);
  lows.reserve(queue, wanted.room);
  highs.reserve(queue, wanted.isWide ? wanted.room : 0);
  demands.reserve(queue, wanted.parentRoom);
}

void Generation::widen(const cl::CommandQueue& queue) {
  highs.reserve(queue, extent.room);
  highs.clear(queue, extent.room);
  extent.isWide = true;
}

void Generation::write(const cl::CommandQueue& queue, const Configuration& configuration) {
  reserve(queue, extentOf(configuration));
  std::vector<MembraneRecord> records;
  std::array<std::vector<cl_uint>, 3> words;
  words.fill(std::vector<cl_uint>(extent.room));
  std::array<cl_uint, 2> next = {0, static_cast<cl_uint>(extent.parentRoom)};
  for (const Compartment& membrane : configuration) {
    cl_uint& at = next.at(membrane.size > 1 ? 0 : 1);
    records.push_back({membrane.parent, membrane.size,
                       membrane.label * chargeCount + static_cast<Id>(membrane.charge), membrane.depth, at,
                       static_cast<cl_uint>(membrane.contents.size()), membrane.lineage});
    for (const Stock stock : membrane.contents) {
      words[0][at] = stock.object;
      words[1][at] = static_cast<cl_uint>(stock.count);
      words[2][at++] = static_cast<cl_uint>(stock.count >> 32);
    }
  }
  membranes->write(queue, records);
  objects->write(queue, words[0]);
  lows->write(queue, words[1]);
  if (extent.isWide) highs->write(queue, words[2]);
}

Configuration Generation::read(const cl::CommandQueue& queue) const {
  const Stretch all(queue, *this, 0, extent.room);
  Configuration configuration;
  for (const MembraneRecord& record : membranes->read(queue, extent.membranes))
    configuration.push_back(all.membraneOf(record));
  return configuration;
}

Compartment Generation::membraneAt(const cl::CommandQueue& queue, Id index) const {
  const MembraneRecord record = membranes->read(queue, 1, index)[0];
  return Stretch(queue, *this, record.first, record.length).membraneOf(record);
}

RulesUsed Generation::rulesUsedOf(const cl::CommandQueue& queue, Id index) const {
  const MembraneRecord record = membranes->read(queue, 1, index)[0];
  const PlanRecord plan = plans->read(queue, 1, index)[0];
  RulesUsed rulesUsed{membraneAt(queue, index), plan.rule};
  const std::vector<cl_uint> taken = demands->read(queue, record.size > 1 ? record.length : 0, record.first);
  for (std::size_t i = 0; i < record.length; ++i)
    rulesUsed.before.contents[i].count -=
        taken.empty() ? static_cast<cl_uint>(record.first + i == plan.stock) : taken[i];
  return rulesUsed;
}

}  // namespace rotorlab::psystem
