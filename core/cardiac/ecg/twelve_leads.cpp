#include "core/cardiac/ecg/twelve_leads.h"

#include <utility>

#include "core/geometry/vectors.h"
#include "core/simulation/record_table.h"

namespace rotorlab {
namespace {

/// As on a clinic's sheet.
constexpr std::size_t millisecondsKept = 10'000;

auto placeTable() {
  return recordTable("twelve_leads/electrodes", {"x_mm", "y_mm", "z_mm"},
                     [](auto& place) { return std::tie(place.x, place.y, place.z); });
}

auto recentTable() {
  return recordTable(
      "twelve_leads/recent", {"I_mV", "II_mV", "V1_mV", "V2_mV", "V3_mV", "V4_mV", "V5_mV", "V6_mV"},
      [](auto& leads) { return std::apply([](auto&... lead) { return std::tie(lead...); }, leads); });
}

}  // namespace

std::vector<ColumnInfo> TwelveLeads::columns() {
  std::vector<ColumnInfo> columns;
  columns.reserve(leadNames.size());
  for (const std::string name : leadNames)
    columns.push_back({.key = name + "_mV", .label = name, .table = "ecg"});
  // On the paper a P wave is two millimetres long, which is too little to teach from.
  ColumnInfo& second = columns.at(1);
  second.chart = "Lead II (mV)";
  second.chartRange = {-0.5, 1};
  second.startsHidden = true;
  return columns;
}

std::array<PlotOutput, 2> TwelveLeads::plots() {
  return {{{.name = "12 leads",
            .help = "The ECG. Click it to take the heart to that moment, or drag across it to measure.",
            .form = PlotOutput::Form::Ecg,
            .share = 28},
           {.name = "Body surface",
            .help = "The potential on the skin, unrolled. Drag an electrode to move it.",
            .form = PlotOutput::Form::Raster,
            .share = 18,
            .isOptional = true,
            .needs = "ecg.map",
            .dragAction = "move-electrode"}}};
}

void TwelveLeads::moveElectrode(std::size_t electrode, Point place) {
  if (vectorOf(std::exchange(electrodes_.at(electrode), place)) == vectorOf(place)) return;
  fields_.at(electrode).clear();
  weighed_.reset();
}

void TwelveLeads::record(Tick tick, const Observation& /*observation*/, Sample& sample) {
  // The weights add up to 0, so taking off the usual rest only saves rounding.
  constexpr float usualRest = -85;
  if (const std::shared_ptr<const RegionMap>& regions = tissue().coupling().regions(); weighed_ != regions) {
    completeLeadFields(fields_, *body_, electrodes_, domain());
    recorder_->setEightLeads(leadWeightsOf(fields_, *body_, regions));
    weighed_ = regions;
  }
  const EightLeads leads = recorder_->readEightLeads(*tissue().array(tissue_array::potential), usualRest);
  // Adding 0 turns -0 into 0.
  for (const double lead : twelveLeadsOf(leads)) sample.leads.push_back(lead + 0.0);
  if (tick % clock().ticksIn(1) != 0) return;
  if (recent_.size() > millisecondsKept) recent_.erase(recent_.begin());
  recent_.push_back(leads);
}

Plot TwelveLeads::paper() const {
  Plot plot{.x = {"Time (ms)"}, .y = {"ECG (mV)"}, .text = readEcg(recent_).text()};
  for (const char* name : leadNames) plot.curves.push_back({name});
  double time = std::floor(tissue().now() + 1e-6) - static_cast<double>(recent_.size());
  for (const EightLeads& sample : recent_) {
    ++time;
    const std::array leads = twelveLeadsOf(sample);
    for (std::size_t lead = 0; lead < leads.size(); ++lead) {
      plot.curves[lead].x.push_back(time);
      plot.curves[lead].y.push_back(leads[lead]);
    }
  }
  return plot;
}

Plot TwelveLeads::bodySurface() {
  if (!mapsSkin_) return {};
  const std::shared_ptr<const RegionMap>& regions = tissue().coupling().regions();
  if (std::exchange(mapped_, regions) != regions || !map_) map_.emplace(*body_, regions);
  Plot plot{.x = {"Round the body, to the left (°)"},
            .y = {"Height (mm)"},
            .raster = map_->rasterOf(tissue().array(tissue_array::potential)->values(), electrodes_)};
  for (std::size_t i = 0; i < electrodes_.size(); ++i) {
    const Body::OnSkin spot = body_->onSkin(electrodes_[i]);
    plot.handles.push_back({electrodeNames[i], spot.angle, spot.height});
  }
  return plot;
}

Results TwelveLeads::results() const {
  const EcgReading reading = readEcg(recent_);
  return {{"ecg/rate_bpm", reading.rate}, {"ecg/pr_ms", reading.pr},
          {"ecg/qrs_ms", reading.qrs},    {"ecg/qt_ms", reading.qt},
          {"ecg/axis_deg", reading.axis}, {"ecg/irregularity_percent", reading.irregularity}};
}

void TwelveLeads::save(Snapshot& snapshot) const {
  placeTable().put(snapshot, std::vector(electrodes_.begin(), electrodes_.end()));
  recentTable().put(snapshot, recent_);
}

void TwelveLeads::restore(const Snapshot& snapshot) {
  const std::vector<Point> places = placeTable().get<Point>(snapshot);
  for (std::size_t i = 0; i < electrodes_.size(); ++i) moveElectrode(i, places.at(i));
  recent_ = recentTable().get<EightLeads>(snapshot);
}

}  // namespace rotorlab
