#include "core/cardiac/measure/space_time.h"

#include "core/geometry/vectors.h"
#include "core/simulation/agenda.h"

namespace rotorlab {

double SpaceTime::length() const {
  return glm::distance(vectorOf(from_), vectorOf(to_));
}

double SpaceTime::timeOfFirstColumn() const {
  const std::size_t columns = values_.size() / pointsAlongLine;
  return lastTime_ - millisecondsAColumn * (static_cast<double>(columns) - 1);
}

void SpaceTime::drawLine(Point from, Point to) {
  if (vectorOf(from) == vectorOf(to) && !readsArrays())
    tissue().notify(
        "A line without length records nothing. Give it a second end, with x2 and y2 or by dragging.");
  setEnds(from, to);
}

void SpaceTime::setEnds(Point from, Point to) {
  from_ = from;
  to_ = to;
  values_.clear();
  nodes_.clear();
  for (std::size_t i = 0; i < pointsAlongLine && readsArrays(); ++i)
    nodes_.push_back(domain().nodeNear(
        pointOf(glm::mix(vectorOf(from_), vectorOf(to_), (static_cast<double>(i) + 0.5) / pointsAlongLine))));
}

void SpaceTime::record(Tick tick, const Observation& /*observation*/, Sample& /*sample*/) {
  if (tick == 0 || !readsArrays() || tick % clock().ticksIn(millisecondsAColumn) != 0) return;
  const std::shared_ptr<const Field> potential = tissue().array(tissue_array::potential);
  const std::span<const float> values = potential->values();
  for (const std::int32_t node : nodes_)
    values_.push_back(node < 0 ? NAN : values[static_cast<std::size_t>(node)]);
  if (values_.size() > columnsKept * pointsAlongLine)
    values_.erase(values_.begin(), values_.begin() + pointsAlongLine);
  lastTime_ = clock().timeAt(tick);
}

void SpaceTime::erase(const Selection& selection) {
  if (selection.contains(domain(), from_) || selection.contains(domain(), to_)) setEnds({}, {});
}

void SpaceTime::drawInto(Overlay& overlay) const {
  if (!readsArrays()) return;
  overlay.trails.push_back({{from_, to_}, neutralColour, false});
  overlay.markers.push_back({Marker::Shape::Dot, from_, 0, neutralColour, "0 mm"});
}

Plot SpaceTime::plot(const FieldInfo& potential) const {
  if (values_.empty()) return {};
  const double start = timeOfFirstColumn() - millisecondsAColumn / 2.0;
  Raster raster{columnsKept,
                pointsAlongLine,
                std::vector<float>(columnsKept * pointsAlongLine, NAN),
                {start, 0},
                {start + millisecondsAColumn * columnsKept, length()},
                potential};
  raster.info.label = "Vm";
  std::size_t at = 0;
  for (const float value : values_) {
    raster.values[at % pointsAlongLine * columnsKept + at / pointsAlongLine] = value;
    ++at;
  }
  return {.x = {"Time (ms)"}, .y = {"Along (mm)"}, .raster = std::move(raster)};
}

void SpaceTime::planResults(const Agenda& agenda) {
  isPlanned_ = agenda.has("line");
}

void SpaceTime::addTables(std::vector<DataTable>& tables) {
  if (!isPlanned_) return;
  DataTable table{"space_time", {{"time_ms"}, {"along_mm"}, {"Vm_mV"}}, Series(3)};
  for (std::size_t at = 0; at < values_.size(); ++at) {
    const auto [column, point] = std::div(static_cast<int>(at), pointsAlongLine);
    table.rows.addRow({timeOfFirstColumn() + millisecondsAColumn * column,
                       length() * (point + 0.5) / pointsAlongLine, values_[at]});
  }
  tables.push_back(std::move(table));
}

void SpaceTime::save(Snapshot& snapshot) const {
  snapshot.put("space_time/line", std::vector{from_.x, from_.y, from_.z, to_.x, to_.y, to_.z, lastTime_},
               {.columns = {"x_mm", "y_mm", "z_mm", "x2_mm", "y2_mm", "z2_mm", "last_time_ms"}});
  snapshot.put("space_time/Vm", std::vector(values_.begin(), values_.end()),
               {.unit = "mV", .shape = {values_.size() / pointsAlongLine, pointsAlongLine}});
}

void SpaceTime::restore(const Snapshot& snapshot) {
  const std::vector<double> line = snapshot.get<double>("space_time/line");
  lastTime_ = line.at(6);
  setEnds({line[0], line[1], line[2]}, {line[3], line[4], line[5]});
  const std::vector<float> kept = snapshot.get<float>("space_time/Vm");
  values_.assign(kept.begin(), kept.end());
}

}  // namespace rotorlab
