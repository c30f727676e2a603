#include "core/simulation/snapshot.h"

#include "tests/support/fixtures.h"

namespace rotorlab {
namespace {

TEST(Snapshot, KeepsTheTypeOfNumbersAndConvertsOnRequest) {
  constexpr std::int64_t tooLongForADouble = (std::int64_t{1} << 60) + 1;
  Snapshot snapshot;
  snapshot.put("ticks", std::vector{tooLongForADouble});
  snapshot.put("small", std::vector<std::int16_t>{-3, 4});
  snapshot.put("flags", std::vector<bool>{true, false});
  EXPECT_EQ(snapshot.get<std::int64_t>("ticks").at(0), tooLongForADouble);
  EXPECT_EQ(snapshot.get<double>("small"), (std::vector<double>{-3, 4}));
  EXPECT_EQ(snapshot.get<int>("flags"), (std::vector{1, 0}));
  EXPECT_EQ(snapshot.bytes(), 8 + 4 + 2);
  snapshot.erase("small");
  EXPECT_FALSE(snapshot.contains("small"));
  EXPECT_THAT(failureOf([&] { snapshot.get<int>("small"); }), HasSubstr("'small'"));
}

TEST(Snapshot, NarrowsDoublesOnlyIfNothingIsLost) {
  Snapshot snapshot;
  snapshot.put("exact", std::vector{0.5, 3.0});
  EXPECT_EQ(snapshot.bytes(), 8);
  std::vector<double> inexact = {0.5, 0.1};
  const void* memory = inexact.data();
  snapshot.put("inexact", std::move(inexact));
  EXPECT_EQ(snapshot.get<double>("inexact"), (std::vector{0.5, 0.1}));
  EXPECT_EQ(snapshot.arrays().at("inexact").bytes().data(), memory) << "It was copied.";
}

TEST(Snapshot, RefusesNumbersThatDoNotFitTheirLayout) {
  const std::vector<int> three = {1, 2, 3};
  EXPECT_THROW(Snapshot().put("a", three, {.shape = {2, 2}}), std::logic_error);
  EXPECT_THROW(Snapshot().put("a", three, {.columns = {"x", "y"}}), std::logic_error);
}

TEST(Snapshot, ReadsTheRawBytesOfFormatOne) {
  using Pair = std::array<std::uint8_t, 2>;
  Snapshot snapshot;
  snapshot.put("raw", std::vector<std::uint8_t>{1, 2, 3, 4, 5, 6});
  snapshot.put("narrowed", std::vector{0.5, 3.0});
  EXPECT_EQ(snapshot.formatOneRecords<Pair>("raw").at(2), (Pair{5, 6}));
  EXPECT_EQ(snapshot.formatOneRecords<double>("narrowed"), (std::vector{0.5, 3.0}));
  EXPECT_THAT(failureOf([&] { snapshot.formatOneRecords<std::int32_t>("raw"); }), HasSubstr("wrong length"));
}

}  // namespace
}  // namespace rotorlab
