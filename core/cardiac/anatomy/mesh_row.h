#pragma once

#include "core/cardiac/anatomy/conduction.h"
#include "core/cardiac/anatomy/domain.h"

namespace rotorlab {

/// One node's row of linear finite elements with a lumped mass. One object can assemble row after row.
class MeshRow {
 public:
  /// `conductionOf` gives nothing for an element that does not conduct.
  void assemble(const Domain& domain, std::size_t node,
                const std::function<std::optional<Conduction>(std::size_t element)>& conductionOf);

  /// To each of the node's neighbours: the stiffness matrix with its sign turned. Some may be negative.
  std::span<const double> conductances() const { return conductances_; }
  /// In mm³.
  double mass() const { return mass_; }
  /// The sum of the row's magnitudes if its elements conducted with 1 in every direction. Over the mass, it
  /// bounds how fast any pattern can decay, per unit of the largest diffusion (Gershgorin's theorem).
  double stiffness() const;

 private:
  std::vector<double> conductances_;
  std::vector<double> plain_;
  double mass_ = 0;
};

/// How fast the rows of a mesh are, as MeshRow::stiffness() over the mass, in 1/mm².
///
/// A few nodes between short edges can be thousands of times faster than the rest, and would set the time
/// step. Such a node is given just enough more mass to be no faster than a limit. The operator stays
/// symmetric and still conserves.
class RowRates {
 public:
  struct AddedMass {
    std::size_t nodes = 0;
    double share = 0;  ///< Of the whole mass.
    std::size_t worstNode = 0;
  };

  explicit RowRates(const Domain& domain);

  double fastest() const { return std::ranges::max(rates_); }
  /// The lowest limit that touches only outliers: at least three times the median, and no more than 2 % of
  /// the nodes or 1 % of the mass.
  double lowestLimit() const;
  AddedMass addedFor(double limit) const;

 private:
  std::vector<double> rates_;
  std::vector<double> masses_;
};

}  // namespace rotorlab
