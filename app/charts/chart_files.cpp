#include "app/charts/chart_files.h"

#include <fmt/format.h>
#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>
#include <QSvgGenerator>

#include "app/qt/qt_text.h"
#include "core/support/files.h"
#include "core/support/text.h"
#include "core/support/version.h"

namespace rotorlab {
namespace {

/// A table with one row for each point, so that charts of any kind fit in it.
struct PointTable {
  std::string csv = "chart,curve,run,x,y,value\n";
  const char* run = "";

  void add(const std::string& chart, const std::string& curve, double x, double y,
           const std::string& value = {}) {
    if (std::isfinite(y))
      csv += fmt::format("{},{},{},{:.9g},{:.9g},{}\n", csvCell(chart), csvCell(curve), run, x, y, value);
  }

  void add(const std::string& name, const Plot& plot) {
    const std::string title = fmt::format("{}: {} against {}", name, plot.y.title, plot.x.title);
    for (const Curve& curve : plot.curves) {
      for (std::size_t i = 0; i < curve.x.size(); ++i) add(title, curve.label, curve.x[i], curve.y[i]);
      for (std::size_t i = 0; i < curve.spread.size(); ++i)
        add(title, curve.label + " spread", curve.x[i], curve.spread[i]);
    }
    const Raster raster = plot.raster.value_or(Raster());
    for (std::size_t i = 0; i < raster.values.size(); ++i) {
      const auto [row, column] = std::div(static_cast<int>(i), raster.width);
      add(title, raster.info.label, std::lerp(raster.low.x, raster.high.x, (column + 0.5) / raster.width),
          std::lerp(raster.low.y, raster.high.y, (row + 0.5) / raster.height),
          fmt::format("{:.7g}", raster.values[i]));
    }
  }
};

std::string pointsAsCsv(const ChartBoard& board) {
  const ChartBoard::Record& record = board.record();
  PointTable table;
  for (const ChartBoard::Entry& entry : board.entries()) {
    for (std::size_t side = 0; side < 2 && board.shows(entry); ++side) {
      table.run = side == 0 ? "original" : "copy";
      const Series& samples = record.samples[side];
      for (const std::size_t column : entry.columns) {
        for (std::size_t row = 0; row < samples.rowCount(); ++row)
          table.add(entry.help, record.description.columns[column].key, samples.at(row, 0),
                    samples.at(row, column));
      }
      if (entry.columns.empty() && entry.plot < record.plots[side].size())
        table.add(entry.name, record.plots[side][entry.plot]);
    }
  }
  return table.csv;
}

std::string drawn(ChartBoard& board, QSize size, const std::string& extension) {
  QBuffer bytes;
  bytes.open(QIODevice::WriteOnly);
  const auto paintOn = [&](QPaintDevice& device) {
    QPainter painter(&device);
    board.paintInto(painter, size);
  };
  const QString maker = qt("Rotorlab " + programVersion());
  if (extension == ".svg") {
    QSvgGenerator svg;
    svg.setOutputDevice(&bytes);
    svg.setSize(size);
    svg.setViewBox(QRect({}, size));
    svg.setResolution(board.logicalDpiX());
    svg.setTitle(maker);
    svg.setDescription({});
    paintOn(svg);
  } else if (extension == ".pdf") {
    QPdfWriter pdf(&bytes);
    pdf.setCreator(maker);
    pdf.setResolution(board.logicalDpiX());
    pdf.setPageSize(
        QPageSize(QSizeF(size) / board.logicalDpiX(), QPageSize::Inch, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    paintOn(pdf);
  } else {
    QImage image(2 * size, QImage::Format_RGB32);
    image.setDevicePixelRatio(2);
    paintOn(image);
    image.save(&bytes, "PNG");
  }
  return bytes.data().toStdString();
}

}  // namespace

std::vector<std::string> chartExtensions() {
  return {".svg", ".pdf", ".csv", ".png"};
}

void saveCharts(ChartBoard::Record record, const std::string& name, const std::filesystem::path& file,
                QSize size) {
  ChartBoard board(std::move(record));
  if (!name.empty()) {
    std::vector<std::string> names;
    for (const ChartBoard::Entry& entry : board.entries()) {
      if (board.hasData(entry)) names.push_back(entry.name);
    }
    const std::optional<std::string> chosen = matchWord(name, names);
    if (!chosen) throw InputError(fmt::format("there is no chart '{}'. {}", name, suggestion(name, names)));
    for (const ChartBoard::Entry& entry : board.entries()) board.setWanted(entry.name, entry.name == *chosen);
  }
  board.setInColumn(true);
  size.rheight() *= static_cast<int>(std::max<std::size_t>(board.countShown(), 1));
  writeFile(file, extensionOf(file) == ".csv" ? pointsAsCsv(board) : drawn(board, size, extensionOf(file)));
}

}  // namespace rotorlab
