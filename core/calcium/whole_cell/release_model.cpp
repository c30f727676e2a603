#include "core/calcium/whole_cell/release_model.h"

#include <algorithm>
#include <cmath>

namespace rotorlab {
namespace {

/// Solves free + capacity free / (k + free) = total, in the form that loses no digits.
double freeBeside(double total, double capacity, double k) {
  const double b = capacity + k - total;
  return 2 * k * total / (b + std::sqrt(b * b + 4 * k * total));
}

}  // namespace

void ReleaseModel::declare(ParameterReader& reader) {
  reader.beginGroup("Release of calcium");
  reader.declare(
      withSlider({"sr.load", "Load of the reticulum", "µM", 850.0, 50, 2000,
                  "Its free calcium at the start. A change during a run fills or drains it in proportion."},
                 500, 1100));
  reader.declare(withSlider({"ryr.cooperativity", "Cooperativity", "", 7.0, 1, 12,
                             "The Hill coefficient with which calcium in the cleft opens a receptor."},
                            2, 10));
  ParameterSpec bath =
      withSlider({"bath.calcium", "Calcium in the bath", "µM", 0.0, 0, 5,
                  "The cell's surface is open to a bath with this much free calcium. At 0 there is "
                  "no bath, and the cell is closed."},
                 0, 0.4);
  bath.gloss = [](double value) { return value == 0 ? "no bath: the cell is closed" : ""; };
  const double inBath = reader.number(bath);
  reader.declare(withSlider({"sr.pump", "Pump of the reticulum", "µM", 200.0, 0, 500,
                             "Its sites. The authors' stimulated cell has 200, and their calm one 140."},
                            0, 300));
  reader.declare({"calcium.rest", "Calcium at the start", "µM", inBath > 0 ? inBath : 0.14, 0.001, 5,
                  "Free in the cytosol. It follows the bath unless it is given."});
  reader.declare({"dye.total", "Dye", "µM", 50.0, 0, 500, "At 0 the line scan shows free calcium."});
  reader.declare({"egta.total", "EGTA", "µM", inBath > 0 ? 350.0 : 0.0, 0, 5000,
                  "A slow buffer. Unless it is given, only a cell that starts in a bath has any."});
}

ReleaseModel ReleaseModel::of(const Parameters& parameters) {
  using namespace unit_array;
  ReleaseModel model;
  model.spaceBuffers[Dye - 1].total = parameters.number("dye.total");
  model.spaceBuffers[Egta - 1].total = parameters.number("egta.total");
  model.pumpRate = parameters.number("sr.pump");
  model.cooperativity = parameters.number("ryr.cooperativity");
  model.bath[Free] = parameters.number("bath.calcium");
  model.hasBath = model.bath[Free] > 0 ? 1 : 0;
  for (std::size_t bound = Atp; bound < MobileCount; ++bound)
    model.bath[bound] = model.spaceBuffers[bound - 1].boundAt(model.bath[Free]);
  return model;
}

double ReleaseModel::freeInVoxel(double withAtp) const {
  const Binding& atp = spaceBuffers[0];
  return freeBeside(withAtp, atp.total, atp.off / atp.on);
}

double ReleaseModel::freeInJunction(double total) const {
  return freeBeside(total, calsequestrin, calsequestrinK);
}

// The authors' two-state cycle, multiplied out.
double ReleaseModel::uptake(double cytosol, double network) const {
  const double c2 = cytosol * cytosol;
  const double n2 = network * network;
  return pumpRate * (9.39607e-3 * c2 - 8.6295e-11 * n2) /
         (1 + 0.462509 * c2 + 3.01833e-8 * n2 + 1.4048e-10 * c2 * n2);
}

std::array<double, 8> ReleaseModel::transitionRates(double cleft, double junctional) const {
  constexpr double closing = 0.4;
  const double drive = std::pow(std::max(cleft, 1e-9) / 1.1, cooperativity);
  const double activation = drive / (1 + drive);
  const double ifFree = 0.2 * activation + 2e-6;
  const double ifBound = 0.004 * activation + 2e-9;
  const double binding = 1 / (1 + std::pow(31 * junctional / (13.3 * (calsequestrinK + junctional)), 24));
  const double unbinding = 1 / (350 + 4000 / (1 + std::pow(junctional / 670, 24)));
  return {ifFree, binding, closing, binding, ifBound, unbinding, closing, unbinding * ifFree / ifBound};
}

std::array<double, unit_array::count> ReleaseModel::unitAt(double cytosol, double load) const {
  using namespace unit_array;
  std::array<double, perSpace> space = {cytosol};
  for (std::size_t bound = Atp; bound < perSpace; ++bound)
    space[bound] = spaceBuffers[bound - 1].boundAt(cytosol);
  std::array<double, perVoxel> voxel = {cytosol, space[Atp], space[Dye], space[Egta], load};
  for (std::size_t bound = firstFixed; bound < myosinCalcium; ++bound)
    voxel[bound] = fixedBuffers[bound - firstFixed].boundAt(cytosol);
  const Binding& withCalcium = fixedBuffers[myosinCalcium - firstFixed];
  const Binding& withMagnesium = fixedBuffers[myosinMagnesium - firstFixed];
  const double calciumOdds = cytosol * withCalcium.on / withCalcium.off;
  const double magnesiumOdds = magnesium * withMagnesium.on / withMagnesium.off;
  voxel[myosinCalcium] = withCalcium.total * calciumOdds / (1 + calciumOdds + magnesiumOdds);
  voxel[myosinMagnesium] = withCalcium.total * magnesiumOdds / (1 + calciumOdds + magnesiumOdds);

  std::array<double, count> unit{};
  for (std::size_t array = 0; array < cleft; ++array) unit[array] = voxel[array / corners];
  std::ranges::copy(space, unit.begin() + cleft);
  std::ranges::copy(space, unit.begin() + submembrane);
  unit[junctionalTotal] = totalInJunction(load);
  const std::array<double, 8> rates = transitionRates(cytosol, load);
  unit[closedBound] = std::round(receptorsInUnit * rates[1] / (rates[1] + rates[5]));
  unit[closedFree] = receptorsInUnit - unit[closedBound];
  return unit;
}

double ReleaseModel::volumeOf(std::size_t array) const {
  using namespace unit_array;
  if (array > junctionalTotal || array / corners == myosinMagnesium) return 0;
  if (array == junctionalTotal) return junctionVolume;
  if (array >= cleft) return array >= submembrane ? submembraneVolume : cleftVolume;
  return array / corners == network ? networkVolume : voxelVolume;
}

}  // namespace rotorlab
