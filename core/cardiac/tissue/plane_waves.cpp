#include "core/cardiac/tissue/plane_waves.h"

#include <fmt/ranges.h>

#include <numbers>
#include <numeric>

#include "core/mesh/element_shape.h"
#include "core/support/memo.h"

namespace rotorlab {
namespace {

/// Two neighbours, and their conductance for a diffusion of 1 in all directions, and along the fibre only.
struct NeighbourPair {
  glm::dvec3 offset{0};
  double isotropic = 0;
  double alongFibre = 0;
};

struct SampledElement {
  double volume = 1;
  std::array<glm::dvec3, 3> ways{};  ///< Along, and twice across. Those that it lacks are zero.
  std::vector<NeighbourPair> pairs;
};

/// Towards the axis that lies most nearly at right angles to the fibre.
glm::dvec3 acrossOf(glm::dvec3 fibre) {
  const glm::dvec3 sizes = glm::abs(fibre);
  glm::dvec3 axis(0);
  axis[std::ranges::min({0, 1, 2}, {}, [&](int own) { return sizes[own]; })] = 1;
  return glm::normalize(axis - glm::dot(axis, fibre) * fibre);
}

SampledElement sampleOfGrid(const Domain& domain, glm::dvec3 fibre) {
  const auto axes = static_cast<int>(domain.dimensions());
  const double spacing = domain.grid.spacing;
  const glm::dmat3 steps(spacing);
  SampledElement sample{1, {axes == 1 ? glm::dvec3(1, 0, 0) : fibre}};
  if (axes > 1) sample.ways[1] = axes == 2 ? glm::dvec3(-fibre.y, fibre.x, 0) : acrossOf(fibre);
  if (axes == 3) sample.ways[2] = glm::cross(fibre, sample.ways[1]);
  for (int k = 0; k < axes; ++k) {
    sample.pairs.push_back({steps[k], 1 / (spacing * spacing), fibre[k] * fibre[k] / (spacing * spacing)});
    for (int l = 0; l < k; ++l) {
      for (const double sign : {-1.0, 1.0})
        sample.pairs.push_back(
            {steps[k] + sign * steps[l], 0, sign * fibre[k] * fibre[l] / (2 * spacing * spacing)});
    }
  }
  return sample;
}

SampledElement sampleOfMesh(const Domain& domain, std::size_t index, glm::dvec3 fibre) {
  const Element& element = domain.mesh->elements[index];
  const ElementShape shape(*domain.mesh, element);
  SampledElement sample{domain.sections[index].bulk * shape.measure, {fibre}};
  if (element.size() == 3)
    sample.ways[1] = glm::normalize(glm::cross(areaVectorOf(*domain.mesh, element), fibre));
  if (element.size() == 4) sample.ways = {fibre, acrossOf(fibre), glm::cross(fibre, acrossOf(fibre))};
  for (std::size_t a = 0; a < element.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      sample.pairs.push_back(
          {cornerOf(*domain.mesh, element, a) - cornerOf(*domain.mesh, element, b),
           -sample.volume * glm::dot(shape.gradients[a], shape.gradients[b]),
           -sample.volume * glm::dot(shape.gradients[a], fibre) * glm::dot(shape.gradients[b], fibre)});
    }
  }
  return sample;
}

/// It conducts alike in all directions, so any within it will do.
SampledElement sampleWithoutFibre(const Domain& domain, std::size_t index) {
  const Element& element = domain.mesh->elements[index];
  SampledElement sample = sampleOfMesh(
      domain, index, glm::normalize(centreOf(*domain.mesh, element) - cornerOf(*domain.mesh, element, 0)));
  for (NeighbourPair& pair : sample.pairs) pair.alongFibre = 0;
  return sample;
}

/// A very obtuse element has large conductances of both signs, which cancel where it lies, but not in a pool.
bool isVeryObtuse(const SampledElement& element) {
  double net = 0;
  double gross = 0;
  for (const NeighbourPair& pair : element.pairs) {
    net += pair.isotropic * glm::dot(pair.offset, pair.offset);
    gross += std::abs(pair.isotropic) * glm::dot(pair.offset, pair.offset);
  }
  return gross > 10 * net;
}

std::vector<SampledElement> sampleOfRegion(const Coupling& coupling, Label region) {
  constexpr std::size_t most = 30'000;
  const Domain& domain = coupling.domain();
  const RegionMap& regions = *coupling.regions();
  const bool lacksFibres =
      domain.mesh && std::ranges::all_of(domain.fibres, [](Direction fibre) { return fibre == Direction{}; });
  const auto isPlain = [&](std::size_t index) {
    return regions.elementConducts(index) &&
           (lacksFibres || domain.fibres.empty() || domain.fibres[index] != Direction{}) &&
           (!domain.mesh || domain.sections[index].stiffness == domain.sections[index].bulk);
  };
  std::vector<std::uint32_t> own;
  for (const bool takesAll : {false, true}) {
    for (std::uint32_t index = 0; index < regions.labels().size(); ++index) {
      if ((takesAll || regions.labels()[index] == region) && isPlain(index)) own.push_back(index);
    }
    if (!own.empty()) break;
  }
  std::vector<SampledElement> sample;
  for (std::size_t rank = 0; rank < std::min(own.size(), most); ++rank) {
    // Steps of the golden ratio spread evenly, and fall in with no pattern of the numbering.
    const double share = std::fmod(static_cast<double>(rank) * std::numbers::phi, 1);
    const std::size_t index =
        own[own.size() <= most ? rank : static_cast<std::size_t>(share * static_cast<double>(own.size()))];
    const glm::dvec3 fibre = glm::normalize(vectorOf(coupling.conductionOf(index).fibre));
    if (lacksFibres) {
      sample.push_back(sampleWithoutFibre(domain, index));
    } else {
      sample.push_back(domain.mesh ? sampleOfMesh(domain, index, fibre) : sampleOfGrid(domain, fibre));
    }
  }
  if (!std::ranges::all_of(sample, isVeryObtuse)) std::erase_if(sample, isVeryObtuse);
  return sample;
}

/// Calls visit(pair, distance along the wave, 1 / the volume of the sample).
template <typename Visit>
void forEachPairSeen(const std::vector<SampledElement>& sample, std::size_t way, const Visit& visit) {
  double volume = 0;
  for (const SampledElement& element : sample)
    volume += element.ways[way] == glm::dvec3(0) ? 0 : element.volume;
  for (const SampledElement& element : sample) {
    if (element.ways[way] == glm::dvec3(0)) continue;
    for (const NeighbourPair& pair : element.pairs)
      visit(pair, std::abs(glm::dot(pair.offset, element.ways[way])), 1 / volume);
  }
}

/// Shares a pair out between the two nearest whole distances, so that its second and fourth moments stay as
/// they are. The first is the diffusion, and the second the leading error.
void deposit(std::vector<double>& shares, double distance, double amount) {
  const double below = std::clamp(std::floor(distance), 1.0, static_cast<double>(shares.size()) - 1);
  const double upper = std::clamp((distance * distance - below * below) / (2 * below + 1), 0.0, 1.0);
  shares[static_cast<std::size_t>(below) - 1] += amount * (1 - upper);
  shares[static_cast<std::size_t>(below)] += amount * upper;
}

}  // namespace

PlaneWaves::PlaneWaves(const Coupling& coupling, Label region, const CellType& cells,
                       const Parameters& parameters)
    : cells_(&cells), scheme_(parameters.text("solver.scheme")), speed_(cells, cells.constants(parameters)) {
  constexpr double nodesInAnEdge = 4;
  constexpr std::size_t longestReach = 16;
  const std::vector<SampledElement> sample = sampleOfRegion(coupling, region);
  for (std::size_t way = 0; way < pools_.size(); ++way) {
    double squaredEdge = 0;
    forEachPairSeen(sample, way, [&](const NeighbourPair& pair, double distance, double scale) {
      squaredEdge += scale * pair.isotropic * std::pow(distance, 4);
    });
    if (!(squaredEdge > 0)) continue;
    Pool& pool = pools_[way];
    pool = {std::sqrt(squaredEdge) / nodesInAnEdge, std::vector<double>(longestReach),
            std::vector<double>(longestReach)};
    forEachPairSeen(sample, way, [&](const NeighbourPair& pair, double distance, double scale) {
      deposit(pool.isotropic, distance / pool.spacing, scale * pair.isotropic * distance * distance);
      deposit(pool.alongFibres, distance / pool.spacing, scale * pair.alongFibre * distance * distance);
    });
  }
}

double PlaneWaves::trueSpeed(double diffusion) {
  return speed_.at(0, 0) * std::sqrt(diffusion / CablePlan::diffusion);
}

double PlaneWaves::speed(Way way, Diffusion diffusion, double step, double coarsening, bool isKept) {
  const double first = speedIn(pools_[way == Way::Along ? 0 : 1], diffusion, step, coarsening, isKept);
  if (way == Way::Along || pools_[2].spacing == 0) return first;
  return std::sqrt(first * speedIn(pools_[2], diffusion, step, coarsening, isKept));
}

std::pair<double, double> PlaneWaves::speedsAcross(Diffusion diffusion, double step) {
  return std::minmax({speedIn(pools_[1], diffusion, step, 1, true),
                      speedIn(pools_[pools_[2].spacing > 0 ? 2 : 1], diffusion, step, 1, true)});
}

double PlaneWaves::speedIn(const Pool& pool, Diffusion diffusion, double step, double coarsening,
                           bool isKept) {
  std::vector<double> shares(pool.isotropic.size());
  for (std::size_t k = 0; k < shares.size(); ++k)
    shares[k] =
        diffusion.across * pool.isotropic[k] + (diffusion.along - diffusion.across) * pool.alongFibres[k];
  const double whole = std::reduce(shares.begin(), shares.end());
  if (!(whole > 0)) return 0;
  // On a grid, most distances do not occur. Leaving them out often makes it the plain cable.
  std::size_t stride = 0;
  for (std::size_t k = 0; k < shares.size(); ++k)
    stride = std::abs(shares[k]) > 1e-3 * whole ? std::gcd(stride, k + 1) : stride;
  std::vector<double> kept;
  for (std::size_t k = stride - 1; k < shares.size(); k += stride) kept.push_back(shares[k]);
  while (std::abs(kept.back()) <= 1e-3 * whole) kept.pop_back();
  const double sum = std::reduce(kept.begin(), kept.end());
  for (double& share : kept) share /= sum;

  const double scale = std::sqrt(whole / CablePlan::diffusion);
  const double spacing = pool.spacing * static_cast<double>(stride) * coarsening / scale;
  const auto compute = [&] { return std::vector{speed_.at(spacing, step, kept)}; };
  const auto key = [&] {
    return fmt::format("plane wave {} {} {} {} {}", cells_->model().fingerprint(constants()), scheme_,
                       spacing, step, fmt::join(kept, " "));
  };
  return scale * (isKept ? remembered(key(), compute) : compute()).at(0);
}

}  // namespace rotorlab
