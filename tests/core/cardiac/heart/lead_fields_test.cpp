#include "core/cardiac/ecg/lead_fields.h"

#include <fmt/core.h>
#include <rapidcheck.h>

#include <numbers>

#include "core/cardiac/anatomy/domain_fields.h"
#include "core/support/files.h"
#include "tests/support/heart.h"
#include "tests/support/meshes.h"

namespace rotorlab {
namespace {

std::vector<float> weightsIn(const Body& body, const Experiment& experiment) {
  LeadFields fields;
  completeLeadFields(fields, body, body.electrodes, problemOf(experiment).domain());
  return leadWeightsOf(fields, body, couplingAtStart(experiment).regions());
}

EightLeads leadsOf(const std::vector<float>& weights,
                   const std::function<double(std::size_t node)>& potentialAt) {
  EightLeads leads{};
  for (std::size_t node = 0; node < weights.size() / leads.size(); ++node) {
    const double potential = potentialAt(node);
    for (std::size_t lead = 0; lead < leads.size(); ++lead)
      leads[lead] += weights[leads.size() * node + lead] * potential;
  }
  return leads;
}

TEST(LeadFields, ADipoleInASphereGivesTheExactPotential) {
  constexpr double radius = 80;
  const glm::dvec3 middle(3);
  const Experiment cube = tissueOf("tissue.width=6 tissue.height=6 tissue.depth=6 tissue.dx=1");
  Body body{.heart = pointOf(middle),
            .centre = pointOf(middle),
            .left = {1, 0, 0},
            .head = {0, 0, 1},
            .conductivity = 0.2,
            .alongFibres = 0.15,
            .acrossFibres = 0.15};
  const Mesh sphere = movedBy(trianglesOfSphere(radius, 3), [&](glm::dvec3 place) { return place + middle; });
  body.skin.points = sphere.points;
  for (const Element& face : sphere.elements)
    body.skin.triangles.push_back({face.node(0), face.node(1), face.node(2)});
  body.torso = std::make_shared<Torso>(body.skin, body.heart, 2);
  std::array<double, electrodeNames.size()> exact{};
  // A potential that falls by 1 mV a mm along x is a dipole of the conductivity times the volume.
  const double atPole = 3 * 0.15 * 216 / (4 * std::numbers::pi * 0.2 * radius * radius);
  for (std::size_t i = 0; i < exact.size(); ++i) {
    const auto turn = static_cast<double>(i);
    const glm::dvec3 direction =
        glm::normalize(glm::dvec3(std::cos(2.4 * turn), std::sin(2.4 * turn), 0.1 * turn - 0.4));
    body.electrodes[i] = pointOf(middle + radius * direction);
    exact[i] = atPole * direction.x;
  }
  const Domain& domain = problemOf(cube).domain();
  const std::vector<float> weights = weightsIn(body, cube);
  const auto falling = [&](std::size_t node) { return -domain.positionOf(node).x; };
  EXPECT_THAT(leadsOf(weights, falling),
              testing::Pointwise(testing::DoubleNear(0.05 * atPole), leadsOfElectrodes(exact)));
  EXPECT_THAT(leadsOf(weights, [](std::size_t /*node*/) { return 100; }),
              testing::Each(testing::DoubleNear(0, 1e-6)));

  std::vector<float> potentials(domain.nodeCount());
  for (std::size_t node = 0; node < potentials.size(); ++node)
    potentials[node] = static_cast<float>(falling(node));
  const Raster map =
      BodySurfaceMap(body, couplingAtStart(cube).regions()).rasterOf(potentials, body.electrodes);
  const auto [lowest, highest] = std::ranges::minmax_element(map.values);
  EXPECT_NEAR(*highest - *lowest, 2 * atPole, 0.1 * atPole);
  EXPECT_NEAR((highest - map.values.begin()) % map.width * 360.0 / map.width - 180, 90, 15);
}

TEST(LeadFields, PublicVentriclesInTheirTorsoGiveTheReferenceEcg) {
  if (corpus().empty()) GTEST_SKIP() << "ROTORLAB_CORPUS is not set.";
  const std::string folder = corpus() / "hearts";
  const Experiment experiment = tissueOfFile(
      folder + "/ventricles.vtu",
      fmt::format(
          "tissue.method=elements tissue.refine=0 ecg.torso={0}/torso.ply ecg.electrodes={0}/electrodes.csv",
          folder));
  const Domain& domain = problemOf(experiment).domain();
  const std::vector<float> weights = weightsIn(*problemOf(experiment).setup()->body, experiment);
  const std::vector<double> fired = fieldAtNodes(domain, "activation_ms");
  const std::vector<double> depth = fieldAtNodes(domain, "transmural");
  const std::vector<double> height = fieldAtNodes(domain, "apicobasal");
  std::array<double, leadNames.size()> errors{};
  std::array<double, leadNames.size()> sizes{};
  for (const std::string& row : split(readTextFile(folder + "/ecg-reference.csv"), '\n')) {
    if (!row.starts_with("normal,")) continue;
    const std::vector<std::string> cells = split(row, ',');
    const double time = std::stod(cells[1]);
    // The action potential from which the reference was computed.
    const std::array leads = twelveLeadsOf(leadsOf(weights, [&](std::size_t node) {
      const double duration = 290 - 30 * depth[node] - 20 * (1 - height[node]);
      return 105 * (1 + std::tanh((time - fired[node]) / 2)) *
             (1 + std::tanh((fired[node] + duration - time) / 25)) / 4;
    }));
    for (std::size_t lead = 0; lead < leads.size(); ++lead) {
      errors[lead] += std::pow(leads[lead] - std::stod(cells[2 + lead]), 2);
      sizes[lead] += std::pow(std::stod(cells[2 + lead]), 2);
    }
  }
  for (std::size_t lead = 0; lead < errors.size(); ++lead) {
    RecordProperty(leadNames[lead], std::to_string(std::sqrt(errors[lead] / sizes[lead])));
    EXPECT_LT(std::sqrt(errors[lead] / sizes[lead]), 0.08) << leadNames[lead];
  }
}

TEST(ElectrodeFile, IsReadHoweverASpreadsheetSavedIt) {
  EXPECT_TRUE(rc::check([] {
    const std::string gap = *rc::gen::element<std::string>(",", ", ", ";", "\t");
    const bool nameIsLast = *rc::gen::arbitrary<bool>();
    const auto rowOf = [&](const std::string& name, const std::vector<std::string>& rest) {
      return nameIsLast ? join(rest, gap) + gap + name + "\n" : name + gap + join(rest, gap) + "\n";
    };
    std::string text =
        nameIsLast || *rc::gen::arbitrary<bool>() ? rowOf("Name", {"X (mm)", "y_mm", "z"}) : "";
    const int base = *rc::gen::inRange(-300, 300);
    for (std::size_t i = electrodeNames.size(); i-- > 0;) {
      const std::string name = *rc::gen::arbitrary<bool>() ? lowerCase(electrodeNames[i])
                                                           : fmt::format("\"{}\"", electrodeNames[i]);
      text += rowOf(name, {std::to_string(base), std::to_string(i), gap == ";" ? "2,5" : "2.5"}) +
              *rc::gen::element<std::string>("", "\n");
    }
    const ElectrodePlaces places = parseElectrodes(text + rowOf("RL", {"0", "0", "0"}), "e.csv");
    for (std::size_t i = 0; i < places.size(); ++i)
      RC_ASSERT(vectorOf(places[i]) == glm::dvec3(base, i, 2.5));
  }));
}

TEST(ElectrodeFile, AFaultIsNamedWithItsLine) {
  for (const auto& [text, message] : {std::pair{"RA,1,2,3\n", "LA is missing"},
                                      {"RA,1,2,3\nRA,1,2,3", "e.csv:2: RA is given twice"},
                                      {"RA,1,x,3", "e.csv:1: RA"},
                                      {"V7,1,2,3", "'V7' is no electrode"},
                                      {"RA,1,5,2,5,3,5", "e.csv:1: a row needs"}})
    EXPECT_THAT(refusalOf([text = text] { parseElectrodes(text, "e.csv"); }), HasSubstr(message));
}

TEST(EcgReading, FindsTheIntervalsOfADrawnBeat) {
  const auto triangle = [](int time, int from, int until, double height) {
    return height * std::max(0.0, 1 - std::abs(2.0 * time - from - until) / (until - from));
  };
  std::vector<EightLeads> samples(2400);
  for (std::size_t time = 0; time < samples.size(); ++time) {
    const auto phase = static_cast<int>(time % 800);
    // I and II are alike at an axis of 30°.
    samples[time].fill(0.2 + triangle(phase, 100, 190, 0.12) + triangle(phase, 260, 350, 1.2) +
                       triangle(phase, 480, 660, 0.25));
  }
  const EcgReading reading = readEcg(samples);
  EXPECT_EQ(reading.rate, 75);
  EXPECT_NEAR(reading.pr, 160, 3);
  EXPECT_NEAR(reading.qrs, 90, 4);
  EXPECT_NEAR(reading.qt, 400, 3);
  EXPECT_EQ(reading.axis, 30);
  EXPECT_EQ(readEcg(std::vector<EightLeads>(500)).text(), "Rate –   PR –   QRS –   QT –   Axis –");
}

}  // namespace
}  // namespace rotorlab
