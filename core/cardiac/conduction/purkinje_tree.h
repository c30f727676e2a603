#pragma once

#include "core/cardiac/anatomy/heart_surface.h"

namespace rotorlab {

/// The endocardium of one ventricle as a graph of nearby samples, on which fibres are laid.
class Endocardium {
 public:
  /// From each sample to the one before it on its path; a source is its own parent.
  struct Paths {
    std::vector<std::size_t> parents;
    std::vector<double> lengths;  ///< From the source; infinite if no path arrives.

    /// From the source to the sample.
    std::vector<std::size_t> to(std::size_t sample) const;
  };

  /// `samples` are about `gap` mm apart.
  Endocardium(std::vector<SurfaceNode> samples, double gap);

  const std::vector<SurfaceNode>& samples() const { return samples_; }

  /// With a `directness` of 1 the paths are the shortest. Below that they rather join one another, and so
  /// branch like a tree; at 0 their whole length is the least.
  Paths pathsFrom(const std::vector<std::size_t>& sources, double directness) const;

 private:
  std::vector<SurfaceNode> samples_;
  std::vector<std::vector<std::pair<std::size_t, double>>> neighbours_;
};

/// A network of Purkinje fibres, by the samples that they join.
struct PurkinjeTree {
  std::vector<std::array<std::size_t, 2>> fibres;
  std::vector<std::size_t> junctions;
};

/// Branches from the roots to junctions all over the endocardium but for its base, and joins neighbouring
/// twigs that are far apart along the tree.
PurkinjeTree growPurkinjeTree(const Endocardium& wall, const std::vector<std::size_t>& roots);

}  // namespace rotorlab
