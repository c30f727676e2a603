#pragma once

#include "core/calcium/whole_cell/unit_lattice.h"
#include "core/simulation/parameter.h"

namespace rotorlab {

/// The constants of Zhong and Karma's cell, in µm, ms and µM. It holds nothing but doubles, since the kernels
/// read it as their struct Model.
struct ReleaseModel {
  struct Binding {
    double total = 0;
    double on = 0;
    double off = 0;

    /// `taken` is what a competing ion occupies.
    double rate(double free, double bound, double taken = 0) const {
      return on * (total - bound - taken) * free - off * bound;
    }
    double boundAt(double free) const { return total * free / (off / on + free); }
  };

  static constexpr int receptorsInUnit = 84;
  static constexpr int substeps = 10;
  static constexpr double picoamperesInRate = 0.19297;  ///< The current of 1 µM µm³/ms.

  static void declare(ParameterReader& reader);
  static ReleaseModel of(const Parameters& parameters);

  /// In voxels ATP binds at once, and so does calsequestrin in the junctional reticulum.
  double freeInVoxel(double withAtp) const;
  double freeInJunction(double total) const;
  double totalInJunction(double free) const { return free + calsequestrin * free / (calsequestrinK + free); }

  /// From the cytosol to the network reticulum, for each volume of cytosol.
  double uptake(double cytosol, double network) const;
  /// The amount that goes from the junctional reticulum to the cleft in a millisecond.
  double release(double open, double junctional, double cleft) const {
    return (openConductance * open + leakRate * cleftVolume) * (junctional - cleft);
  }

  /// For one receptor in each of its four states: the rate at which it opens or closes, and then that at
  /// which it binds or unbinds.
  std::array<double, 8> transitionRates(double cleft, double junctional) const;

  /// A value for each of unit_array, with the buffers in equilibrium and every receptor closed. The clock is
  /// 0.
  std::array<double, unit_array::count> unitAt(double cytosol, double load) const;
  /// What a value of an array has to be multiplied by to give an amount of calcium.
  double volumeOf(std::size_t array) const;

  /// ATP, the dye, EGTA, and the membrane's weak and strong sites.
  std::array<Binding, unit_array::perSpace - 1> spaceBuffers = {
      {{727, 0.15, 30}, {50, 0.08, 0.09}, {0, 0.0015, 0.0003}, {1276.8, 0.1, 1.3}, {456, 0.1, 0.03}}};
  /// Fast and slow troponin, calmodulin, the reticulum's sites, and myosin with calcium and with magnesium.
  std::array<Binding, unit_array::perVoxel - unit_array::firstFixed> fixedBuffers = {
      {{70, 0.0327, 0.0196},
       {134, 0.00254, 0.000033},
       {24, 0.0543, 0.238},
       {47, 0.1, 0.06},
       {140, 0.0138, 0.00046},
       {140, 1.57e-5, 5.7e-5}}};
  double magnesium = 1000;
  double calsequestrin = 14260;
  double calsequestrinK = 600;

  double voxelVolume = 0.095;
  double networkVolume = 0.003125;
  double cleftVolume = 0.00126;
  double submembraneVolume = 0.025;
  double junctionVolume = 0.03;

  // The rates of links, in 1/ms of the first compartment's volume. They are for free calcium.
  std::array<double, unit_array::MobileCount> mobility = {1, 1 / 2.148, 1 / 2.0, 1 / 2.593};
  std::array<double, 3> cytosolLinks = {1 / 2.269, 1 / 0.963, 1 / 0.963};
  std::array<double, 3> networkLinks = {1 / 4.2, 1 / 1.3, 1 / 1.3};
  double submembraneLink = 1 / 1.5;
  double cleftToSubmembrane = 1 / 0.01;
  double cleftToHome = 1 / 0.1;
  double submembraneToHome = 1 / 0.04;
  double junctionToHome = 1 / 8.5;

  double openConductance = 0.0015;
  double leakRate = 0.00212;
  double pumpRate = 200;
  double cooperativity = 7;

  double hasBath = 0;  ///< 1 or 0.
  std::array<double, unit_array::MobileCount> bath{};
};

}  // namespace rotorlab
