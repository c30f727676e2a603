#include "core/cardiac/conduction/network.h"

#include <algorithm>
#include <utility>

#include "core/cardiac/anatomy/domain_fields.h"
#include "core/cardiac/anatomy/selection.h"
#include "core/cardiac/conduction/network_scenery.h"
#include "core/cardiac/conduction/purkinje_tree.h"
#include "core/geometry/vectors.h"

namespace rotorlab {
namespace {

using Tract = ConductionNetwork::Tract;

/// Where a fascicle of a bundle branch ends, and by how many ms it is later than the first.
struct Root {
  double apicobasal = 0;
  double rotation = 0;  ///< In degrees from the middle of the septum towards the front.
  bool isSeptal = false;
  double delay = 0;
};

// These were fitted, so that the ECG of a normal beat is normal.
constexpr std::array<Root, 3> leftRoots = {
    {{0.5, 20, true, 1}, {0.48, -97, false, 22}, {0.69, 96, false, 6}}};
constexpr std::array<Root, 3> rightRoots = {
    {{0.68, 5, true, 9}, {0.28, 35, false, 22}, {0.83, -8, false, 12}}};

constexpr double sampleGap = 2.5;
constexpr double atrialSpeed = 1.7;
constexpr double atrialRefractory = 200;
constexpr double purkinjeRefractory = 330;

class NetworkBuilder {
 public:
  NetworkBuilder(const Domain& domain, const VentricleFrame& frame)
      : domain_(&domain),
        frame_(frame),
        surface_(sampleSurface(domain, std::max(sampleGap, 1.5 * domain.grid.spacing))),
        sides_(fieldAtSites(domain, "ventricle")) {}

  const std::vector<SurfaceNode>& surface() const { return surface_; }

  ConductionNetwork build(const std::string& origin) {
    const std::array walls = {endocardiumOf(1, origin), endocardiumOf(2, origin)};
    const Root top{0.88, -8, true};
    const std::array starts = {nearestTo(walls[0], top), nearestTo(walls[1], top)};
    const glm::dvec3 crest =
        vectorOf(frame_.basal) * 5.0 +
        (vectorOf(walls[0].samples()[starts[0]].place) + vectorOf(walls[1].samples()[starts[1]].place)) / 2.0;
    const glm::dvec3 avNode =
        domain_->atria ? vectorOf(domain_->atria->avNode) : crest + 10.0 * vectorOf(frame_.basal);
    // The entry recovers quickly, so that the AV node itself decides which waves get through.
    network_.avEntry = network_.addStation(pointOf(avNode + 4.0 * vectorOf(frame_.basal)), 60);
    network_.avExit = network_.addStation(pointOf(avNode), 200);
    network_.fibres.push_back({{network_.avEntry, network_.avExit}, Tract::AvNode});
    const std::size_t fork =
        addPath(network_.avExit, {pointOf((avNode + crest) / 2.0), pointOf(crest)}, Tract::His, 18);
    addVentricle(walls[0], fork, starts[0], Tract::LeftBundle, leftRoots);
    addVentricle(walls[1], fork, starts[1], Tract::RightBundle, rightRoots);
    if (domain_->atria) {
      addAtria(*domain_->atria);
    } else {
      network_.sinusNode = network_.addStation(network_.stations[network_.avEntry].place, atrialRefractory);
      network_.fibres.push_back({{network_.sinusNode, network_.avEntry}, Tract::Unseen, 40});
    }
    return std::move(network_);
  }

 private:
  Endocardium endocardiumOf(int ventricle, const std::string& origin) const {
    std::vector<SurfaceNode> own;
    std::ranges::copy_if(surface_, std::back_inserter(own), [&](const SurfaceNode& sample) {
      return sample.ventricle == ventricle && sample.isEndocardial && sample.apicobasal < 0.94;
    });
    if (own.size() < 30)
      throw InputError(origin,
                       "the conduction system finds too little endocardium to grow on. It needs human-sized "
                       "ventricles whose field 'transmural' is 0 inside and 1 outside.");
    return {std::move(own), std::max(sampleGap, 1.5 * domain_->grid.spacing)};
  }

  std::size_t nearestTo(const Endocardium& wall, const Root& root) const {
    const auto misfit = [&](const SurfaceNode& sample) {
      const Point own = frame_.fromDomain(pointOf(vectorOf(sample.place) - vectorOf(frame_.base)));
      const Point outwards = frame_.fromDomain(sample.outwards);
      // On the right, the septum and the free wall lie at the same angles, and face opposite ways.
      const bool isOnOtherWall =
          sample.ventricle == 2 && (own.x * outwards.x + own.y * outwards.y > 0) != root.isSeptal;
      const double turn = std::remainder(glm::degrees(std::atan2(own.y, own.x)) - root.rotation, 360);
      return std::hypot(sample.apicobasal - root.apicobasal, turn / 180) + (isOnOtherWall ? 1 : 0);
    };
    return static_cast<std::size_t>(std::ranges::min_element(wall.samples(), {}, misfit) -
                                    wall.samples().begin());
  }

  /// A little above the surface, so that it shows.
  Point liftedPlaceOf(const SurfaceNode& sample) const {
    return pointOf(vectorOf(sample.place) + (0.5 + 0.3 * domain_->grid.spacing) * vectorOf(sample.outwards));
  }

  /// Returns the last station. The time is shared out by length.
  std::size_t addPath(std::size_t from, const std::vector<Point>& places, Tract tract, double transit) {
    const std::size_t first = network_.fibres.size();
    double whole = 1e-9;
    for (const Point place : places) {
      const double length = glm::distance(vectorOf(network_.stations[from].place), vectorOf(place)) + 0.01;
      const std::size_t next = network_.addStation(place, purkinjeRefractory);
      network_.fibres.push_back({{std::exchange(from, next), next}, tract, length});
      whole += length;
    }
    for (auto& fibre : std::span(network_.fibres).subspan(first)) fibre.transit *= transit / whole;
    return from;
  }

  /// It stimulates only muscle of its own kind, atrial or ventricular. Scar and border zone get none.
  void addJunction(std::size_t station, Point place, double radius, bool isAtrial) {
    radius = std::max(radius, 1.45 * domain_->grid.spacing);
    std::vector<std::int32_t> nodes = Selection::stroke(*domain_, place, place, radius).nodes(*domain_);
    std::erase_if(nodes, [&](std::int32_t node) {
      bool fits = false;
      domain_->forEachElementAt(static_cast<std::size_t>(node), [&](std::size_t site, int /*corner*/) {
        const Label own = domain_->labels[site];
        fits = fits || (isLiving(own) && own != label::border && (sides_[site] < 0.5) == isAtrial);
      });
      return !fits;
    });
    if (nodes.empty()) return;
    const std::int32_t sensed = std::ranges::min(nodes, {}, [&](std::int32_t node) {
      return glm::distance(vectorOf(domain_->positionOf(static_cast<std::size_t>(node))), vectorOf(place));
    });
    network_.stations[station].junction = static_cast<int>(network_.junctions.size());
    network_.junctions.push_back({station, sensed, std::move(nodes)});
  }

  void addVentricle(const Endocardium& wall, std::size_t fork, std::size_t start, Tract bundle,
                    std::span<const Root> roots) {
    constexpr double trunkTime = 6;
    constexpr double fascicleTime = 12;
    const Endocardium::Paths shortest = wall.pathsFrom({start}, 1);
    std::vector<std::size_t> ends;
    std::vector<std::vector<std::size_t>> paths;
    for (const Root& root : roots) paths.push_back(shortest.to(ends.emplace_back(nearestTo(wall, root))));
    const auto placesOf = [&](std::span<const std::size_t> path) {
      std::vector<Point> places;
      for (const std::size_t sample : path) places.push_back(liftedPlaceOf(wall.samples()[sample]));
      return places;
    };
    // The trunk runs down the septum for the first part of the way to the first root.
    const std::vector<std::size_t> trunk(paths[0].begin(), paths[0].begin() + (std::ssize(paths[0]) + 2) / 3);
    const std::size_t split = addPath(fork, placesOf(trunk), bundle, trunkTime);
    const Endocardium::Paths onwards = wall.pathsFrom({trunk.back()}, 1);
    std::map<std::size_t, std::size_t> stationOf;
    for (std::size_t i = 0; i < roots.size(); ++i)
      stationOf[ends[i]] =
          addPath(split, placesOf(onwards.to(ends[i])), bundle, fascicleTime + roots[i].delay);

    const PurkinjeTree tree = growPurkinjeTree(wall, ends);
    const auto stationAt = [&](std::size_t sample) {
      if (!stationOf.contains(sample))
        stationOf[sample] = network_.addStation(liftedPlaceOf(wall.samples()[sample]), purkinjeRefractory);
      return stationOf[sample];
    };
    for (const auto [from, to] : tree.fibres) {
      network_.fibres.push_back(
          {{stationAt(from), stationAt(to)},
           Tract::Purkinje,
           glm::distance(vectorOf(wall.samples()[from].place), vectorOf(wall.samples()[to].place))});
    }
    for (const std::size_t sample : tree.junctions)
      addJunction(stationAt(sample), wall.samples()[sample].place, 2, false);
  }

  void addAtria(const AtrialLandmarks& atria) {
    constexpr std::size_t stepsBetweenJunctions = 5;
    network_.sinusNode = network_.addStation(atria.sinusNode, atrialRefractory);
    addJunction(network_.sinusNode, atria.sinusNode, 4.5, true);
    addJunction(network_.avEntry, network_.stations[network_.avEntry].place, 5, true);
    for (const std::vector<Point>& bundle : atria.bundles) {
      std::size_t last = network_.sinusNode;
      for (std::size_t step = 1; step < bundle.size(); ++step) {
        const double length = glm::distance(vectorOf(bundle[step - 1]), vectorOf(bundle[step]));
        last = addPath(last, {bundle[step]}, Tract::Atrial, length / atrialSpeed);
        network_.stations[last].refractory = atrialRefractory;
        if ((bundle.size() - 1 - step) % stepsBetweenJunctions == 0)
          addJunction(last, bundle[step], 3.5, true);
      }
    }
    for (const auto& [ends, tract] : {std::pair{atria.accessoryPathways[0], Tract::LeftAccessory},
                                      {atria.accessoryPathways[1], Tract::RightAccessory}}) {
      const std::size_t above = network_.addStation(ends[0], 250);
      const std::size_t below = addPath(above, {ends[1]}, tract, 5);
      network_.stations[below].refractory = 250;
      addJunction(above, ends[0], 3.5, true);
      addJunction(below, ends[1], 3.5, false);
    }
  }

  const Domain* domain_;
  VentricleFrame frame_;
  std::vector<SurfaceNode> surface_;
  std::vector<float> sides_;
  ConductionNetwork network_;
};

}  // namespace

ConductionNetwork growConductionNetwork(Domain& domain, const VentricleFrame& frame,
                                        const std::string& origin) {
  NetworkBuilder builder(domain, frame);
  ConductionNetwork network = builder.build(origin);
  addWires(domain.scenery, network);
  addChamberLabels(domain, builder.surface());
  addTractLabels(domain, network);
  return network;
}

}  // namespace rotorlab
