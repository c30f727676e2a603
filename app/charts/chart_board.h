#pragma once

#include <QWidget>
#include <array>
#include <map>

#include "app/playback/report.h"

class QBoxLayout;

namespace rotorlab {

/// The latest samples of a run, in a chart for each kind of column, and the simulation's own plots. Those of
/// a copy that is compared with it are dashed.
class ChartBoard : public QWidget {
  Q_OBJECT
 public:
  /// All that the charts show.
  struct Record {
    Description description;
    std::vector<ColumnInfo> columnsOfCopy;
    std::array<Series, 2> samples;
    std::array<std::vector<Plot>, 2> plots;
    std::map<std::string, bool> wanted;  ///< By name, for the charts that the user has switched.
    View view;
    ChartNotes notes;
    bool isSimple = false;  ///< Unless the view names others, only the main chart is shown.
  };

  struct Entry {
    std::string name;
    std::string help;
    QWidget* widget = nullptr;
    std::vector<std::size_t> columns;  ///< The columns of the series that it shows; empty for a plot.
    std::size_t plot = 0;              ///< Which of the plots it shows.
    bool startsHidden = false;
    bool isOptional = false;
    std::string needs;  ///< See PlotOutput.
    bool hasHadData = false;
    std::string label;  ///< Its name for the user.
  };

  ChartBoard();
  /// Makes a board that is never on screen, for pictures and files.
  explicit ChartBoard(Record record);

  void begin(const Description& description);
  void compareWith(std::vector<ColumnInfo> columnsOfCopy);
  void take(const std::array<RunUpdate, 2>& updates, bool samplesStartAnew);
  void setView(const View& view) { record_.view = view; }
  void setWanted(const std::string& name, bool isWanted) { record_.wanted[name] = isWanted; }
  void setInColumn(bool inColumn);
  void setSimple(bool isSimple) { record_.isSimple = isSimple; }
  void setCurveWidth(double width) { curveWidth_ = width; }
  /// For a movie. From now on no axis shrinks, and no chart or curve's name goes away, so a board that has
  /// been shown the whole run once holds still.
  void holdStill() { holdsStill_ = true; }
  /// Redraws the charts with the data that take() has added.
  void refresh();

  const Record& record() const { return record_; }
  const std::vector<Entry>& entries() const { return entries_; }
  bool hasData(const Entry& entry) const;
  bool shows(const Entry& entry) const;
  std::size_t countShown() const;
  /// Whether all that are shown are traces, which can share a time axis.
  bool showsOnlyTraces() const;
  /// Those that are shown, as View::charts names them.
  std::string namesShown() const;
  /// An ECG needs more room than other charts.
  bool showsEcg() const;
  /// Gives each chart that is shown at least the room for its axes and legend. Returns the size in logical
  /// pixels that the board then needs.
  QSize reserveRoom();
  /// Paints the board at the painter's origin. The size is in logical pixels.
  void paintInto(QPainter& painter, QSize size);

 signals:
  void timeClicked(double time);
  void acted(const rotorlab::Event& event);

 private:
  void build();
  /// Lets the mouse act in the plots that can take it.
  void listenTo(QWidget& widget, const PlotOutput& spec);
  void addTraces();
  void showPlot(const Entry& entry);
  void style();

  QBoxLayout* line_;
  Record record_;
  std::vector<Entry> entries_;
  bool plotsAreStale_ = true;
  bool isOnScreen_ = true;
  bool holdsStill_ = false;
  double curveWidth_ = 1.5;
};

/// All that the aids write into the first chart.
ChartNotes notesOf(const std::vector<Aid>& aids);

}  // namespace rotorlab
