#include <algorithm>

#include "core/radiative/solver/host_sweeps.h"

namespace rotorlab {
namespace {

class HostTransferSolver final : public TransferSolver {
 public:
  HostTransferSolver(Lattice lattice, std::vector<Ray> rays)
      : lattice_(std::move(lattice)),
        rays_(std::move(rays)),
        voxels_(lattice_.grid.nodeCount()),
        arrays_(stored::count, std::vector<double>(voxels_)),
        residual_(voxels_) {}

  void setMedium(std::shared_ptr<const Medium> medium, Tracing tracing) override {
    if (!medium_ || tracing != tracing_ || medium->extinction != medium_->extinction ||
        medium->bands != medium_->bands)
      couplings_.clear();
    medium_ = std::move(medium);
    tracing_ = tracing;
    sunlight_.assign(voxels_, 0);
    if (medium_->sunlight.empty()) return;
    sunlight_ = sweepOnHost(lattice_, medium_->extinction, sunlight_, {sunRay(*medium_)}, tracing,
                            [&](const Ray& /*ray*/, std::size_t column) { return medium_->sunlight[column]; })
                    .excess;
  }

  void write(std::size_t array, const std::vector<double>& values) override { arrays_[array] = values; }
  std::vector<double> read(std::size_t array) override { return arrays_[array]; }

  Tally solveFormally() override {
    const Swept swept = sweep(rays_, false);
    const double continuum = medium_->continuumShare();
    const double share = 1 / static_cast<double>(lattice_.planeSize());
    Tally tally{std::vector<PlaneTally>(lattice_.heights.size()), swept.flux};
    for (std::size_t voxel = 0; voxel < voxels_; ++voxel) {
      const double fromContinuum = continuum * (medium_->thermal[voxel] - source()[voxel]);
      const double excess = swept.excess[voxel] + sunlight_[voxel] + fromContinuum;
      const double epsilon = medium_->epsilon[voxel];
      const double extinction = medium_->extinction[voxel];
      const double s = source()[voxel];
      const double j = arrays_[stored::meanIntensity][voxel] = s + excess;
      residual_[voxel] = (1 - epsilon) * excess + epsilon * (medium_->thermal[voxel] - s);

      const std::size_t k = voxel / lattice_.planeSize();
      const bool isThick = extinction * lattice_.thicknessOf(static_cast<int>(k)) > thickCell;
      const double absorbed = extinction * (excess - (isThick ? 0 : residual_[voxel]) - fromContinuum);
      PlaneTally& plane = tally.planes[k];
      plane = {plane.meanIntensity + share * j,
               plane.source + share * s,
               plane.sunlight + share * sunlight_[voxel],
               plane.absorbed + share * absorbed,
               plane.exchanged + share * std::abs(absorbed),
               std::min(plane.lowestIntensity, j),
               std::max(plane.highestIntensity, j),
               std::max(plane.largestSource, std::abs(s))};
    }
    return tally;
  }

  void correct(Splitting splitting, std::size_t slot) override {
    std::vector<double>& correction = arrays_[stored::correctionIn(slot)];
    correction = splitting == Splitting::Nothing ? residual_ : jacobiSweep(std::vector<double>(voxels_));
    for (int sweep = 1; splitting == Splitting::Neighbours && sweep < jacobiSweeps; ++sweep)
      correction = jacobiSweep(correction);
    for (std::size_t voxel = 0; voxel < voxels_; ++voxel) source()[voxel] += correction[voxel];
    arrays_[stored::sourceIn(slot)] = source();
  }

  CorrectionFit compare(std::size_t slot, const std::vector<std::size_t>& earlier,
                        double leastScale) override {
    CorrectionFit result{0, LinearSystem(earlier.size())};
    std::vector<double> differences(earlier.size());
    for (std::size_t voxel = 0; voxel < voxels_; ++voxel) {
      double scale = leastScale;
      forEachNeighbour(voxel, [&](std::size_t /*index*/, std::size_t other) {
        scale = std::max(scale, std::abs(source()[other]));
      });
      const double own = arrays_[stored::correctionIn(slot)][voxel] / scale;
      result.change = std::isnan(own) ? HUGE_VAL : std::max(result.change, std::abs(own));
      for (std::size_t i = 0; i < earlier.size(); ++i)
        differences[i] = own - arrays_[stored::correctionIn(earlier[i])][voxel] / scale;
      for (std::size_t i = 0; i < earlier.size(); ++i) {
        result.system.right[i] += differences[i] * own;
        for (std::size_t j = 0; j < earlier.size(); ++j)
          result.system.at(i, j) += differences[i] * differences[j];
      }
    }
    return result;
  }

  void mix(const std::vector<std::size_t>& earlier, const std::vector<double>& shares) override {
    for (std::size_t voxel = 0; voxel < voxels_; ++voxel) {
      double move = 0;
      for (std::size_t i = 0; i < earlier.size(); ++i)
        move += shares[i] * (arrays_[stored::sourceIn(earlier[i])][voxel] - source()[voxel]);
      source()[voxel] += move;
    }
  }

  std::vector<double> moment(int axis) override {
    if (axis == 3) return sunlight_;
    std::vector<Ray> rays = rays_;
    for (Ray& ray : rays)
      ray.weight *=
          std::array{ray.direction.x, ray.direction.y, ray.direction.z}.at(static_cast<std::size_t>(axis));
    return sweep(rays, true).excess;
  }

  std::vector<double> approximateOperator() override { return couplings(); }

  std::vector<float> emergentImage(Point direction, const Band& band) override {
    return imageOnHost(lattice_, *medium_, band, medium_->sourceIn(band, source()), direction);
  }

  std::shared_ptr<const Field> field(Shown shown) override {
    const std::vector<double>& values =
        shown == Shown::Extinction ? medium_->extinction
                                   : arrays_[shown == Shown::Source ? stored::source : stored::meanIntensity];
    std::vector<float> result(values.begin(), values.end());
    for (std::size_t voxel = 0; shown == Shown::OverThermal && voxel < voxels_; ++voxel)
      result[voxel] = static_cast<float>(medium_->thermal[voxel] > 0 ? values[voxel] / medium_->thermal[voxel]
                                                                     : std::nan(""));
    return std::make_shared<HostField>(std::move(result));
  }

  Statistics statistics() const override {
    return {.stateBytes = voxels_ * sizeof(double),
            .solverBytes = (stored::count + 27 + 7) * voxels_ * sizeof(double),
            .method = "host solver, double precision"};
  }

 private:
  std::vector<double>& source() { return arrays_[stored::source]; }

  /// Summed over the bands.
  Swept sweep(const std::vector<Ray>& rays, bool isForFlux) {
    Swept sum{std::vector<double>(voxels_)};
    for (const Band& band : medium_->bands) {
      const Swept swept = sweepOnHost(
          lattice_, medium_->extinctionIn(band), medium_->sourceIn(band, source()), rays, tracing_,
          [&](const Ray& ray, std::size_t column) { return incomingOf(*medium_, ray.direction, column); });
      for (std::size_t voxel = 0; voxel < voxels_; ++voxel)
        sum.excess[voxel] += (isForFlux ? band.fluxWeight() : band.weight) * swept.excess[voxel];
      for (std::size_t end = 0; end < 2; ++end) sum.flux[end] += band.fluxWeight() * swept.flux[end];
    }
    return sum;
  }

  const std::vector<double>& couplings() {
    if (!couplings_.empty()) return couplings_;
    couplings_.resize(27 * voxels_);
    std::ranges::fill(std::span(couplings_).subspan(13 * voxels_, voxels_), medium_->continuumShare());
    for (const Band& band : medium_->bands) {
      const std::vector<double> own = operatorOnHost(lattice_, medium_->extinctionIn(band), rays_, tracing_);
      for (std::size_t i = 0; i < own.size(); ++i) couplings_[i] += band.weight * band.lineShare * own[i];
    }
    return couplings_;
  }

  template <typename Visit>
  void forEachNeighbour(std::size_t voxel, const Visit& visit) const {
    const NodeIndex at = lattice_.grid.indexOf(voxel);
    for (int index = 0; index < 27; ++index) {
      const int plane = at.z + index / 9 - 1;
      if (plane >= 0 && plane < lattice_.grid.nz)
        visit(static_cast<std::size_t>(index),
              lattice_.voxelAt(at.x + index % 3 - 1, at.y + index / 3 % 3 - 1, plane));
    }
  }

  /// Jacobi iteration for eps x + (1 - eps) (1 - Lambda*) x = residual.
  std::vector<double> jacobiSweep(const std::vector<double>& guess) {
    const std::vector<double>& weights = couplings();
    std::vector<double> next(voxels_);
#pragma omp parallel for
    for (std::size_t voxel = 0; voxel < voxels_; ++voxel) {
      double loss = weights[13 * voxels_ + voxel] * guess[voxel];
      double diagonal = 0;
      forEachNeighbour(voxel, [&](std::size_t index, std::size_t other) {
        loss += weights[index * voxels_ + voxel] * (guess[voxel] - guess[other]);
        diagonal += weights[index * voxels_ + voxel];
      });
      const double epsilon = medium_->epsilon[voxel];
      next[voxel] = guess[voxel] + (residual_[voxel] - epsilon * guess[voxel] - (1 - epsilon) * loss) /
                                       (epsilon + (1 - epsilon) * diagonal);
    }
    return next;
  }

  Lattice lattice_;
  std::vector<Ray> rays_;
  std::size_t voxels_;
  std::vector<std::vector<double>> arrays_;
  std::vector<double> residual_;
  std::vector<double> sunlight_;
  std::vector<double> couplings_;  ///< Empty until they are needed.
  std::shared_ptr<const Medium> medium_;
  Tracing tracing_ = Tracing::Planes;
};

}  // namespace

std::unique_ptr<TransferSolver> makeHostTransferSolver(Lattice lattice, std::vector<Ray> rays) {
  return std::make_unique<HostTransferSolver>(std::move(lattice), std::move(rays));
}

}  // namespace rotorlab
