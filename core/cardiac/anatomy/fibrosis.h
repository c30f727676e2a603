#pragma once

#include "core/cardiac/anatomy/domain.h"
#include "core/simulation/parameter.h"

namespace rotorlab {

/// Random patches that do not conduct.
class Fibrosis {
 public:
  Fibrosis() = default;
  /// Declares the parameters, and places the patches.
  Fibrosis(ParameterReader& reader, const Domain& domain);

  /// The labels with the patches turned to scar. Patches may be confined to the border zone, which can be
  /// painted.
  std::vector<Label> appliedTo(std::vector<Label> labels) const;

 private:
  std::vector<std::uint32_t> sites_;
  bool isEverywhere_ = true;
};

}  // namespace rotorlab
