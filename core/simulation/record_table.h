#pragma once

#include <tuple>

#include "core/simulation/snapshot.h"

namespace rotorlab {

/// Saves a list of structs in a snapshot as a table of plain numbers, with a named column for each member.
///
///     const auto table = recordTable("points", {"x_mm"}, [](auto& point) { return std::tie(point.x); });
///     table.put(snapshot, points);
///     points = table.get<Point>(snapshot);
template <typename Number, typename Members>
struct RecordTable {
  std::string name;
  std::vector<std::string> columns;
  Members members;

  template <typename Record>
  void put(Snapshot& snapshot, const std::vector<Record>& records) const {
    std::vector<Number> numbers;
    numbers.reserve(records.size() * columns.size());
    for (const Record& record : records) {
      std::apply([&](const auto&... member) { (numbers.push_back(static_cast<Number>(member)), ...); },
                 members(record));
    }
    snapshot.put(name, numbers, {.columns = columns});
  }

  template <typename Record>
  std::vector<Record> get(const Snapshot& snapshot) const {
    const std::vector<Number> numbers = snapshot.get<Number>(name);
    std::vector<Record> records(numbers.size() / columns.size());
    auto next = numbers.begin();
    for (Record& record : records) {
      std::apply(
          [&]<typename... Member>(Member&... member) { ((member = static_cast<Member>(*next++)), ...); },
          members(record));
    }
    return records;
  }

  /// For checkpoint format 1, which stored the bytes of the structs. `OldRecord` has the layout of that time.
  template <typename OldRecord>
  void upgrade(Snapshot& snapshot) const {
    put(snapshot, snapshot.formatOneRecords<OldRecord>(name));
  }

  /// The same, for a struct that was a `Number` for each column and nothing else.
  void upgradeNumbers(Snapshot& snapshot) const {
    snapshot.put(name, snapshot.formatOneRecords<Number>(name), {.columns = columns});
  }
};

/// `members` ties the members of a record, in the order of the columns.
template <typename Number = double, typename Members>
RecordTable<Number, Members> recordTable(std::string name, std::vector<std::string> columns,
                                         Members members) {
  return {std::move(name), std::move(columns), members};
}

}  // namespace rotorlab
