#pragma once

#include <QObject>
#include "app/window/guide/lesson_controller.h"

class QBoxLayout;
class QMainWindow;
class QSplitter;

namespace rotorlab {

class ChartPanel;
class GuidePane;
class LessonEditor;
class ParameterPanel;
class PlayBar;
class QuickControls;
class ScenePair;
class SolidControls;

/// Arranges the window's panes in one of three ways: with all controls, in the simple view, or for a
/// projector.
class WindowLayout : public QObject {
  Q_OBJECT

 public:
  struct Panes {
    ScenePair* scenes;
    ChartPanel* charts;
    GuidePane* guide;
    QuickControls* quick;
    ParameterPanel* parameters;
    LessonEditor* editor;
    QWidget* source;
    SolidControls* solidControls;
    QWidget* treeControls;
    QWidget* comparison;
    QWidget* toolOptions;
    QWidget* timeline;
    PlayBar* playBar;
    std::vector<QWidget*> bars;  ///< Only the view with all controls has these.
  };

  WindowLayout(QMainWindow& window, RunController& controller, const LessonController& lesson, Panes panes);

  bool isSimple() const { return isSimple_; }
  bool isPresenting() const { return isPresenting_; }
  bool isEditing() const;
  bool showsAllControls() const { return !isSimple_ && !isPresenting_; }
  void setSimple(bool isSimple);
  void setPresenting(bool isPresenting);
  void setEditing(bool isEditing);
  /// Whether the options of the tool are shown even with few controls.
  void setToolNeedsOptions(bool needsOptions);
  /// The widths of the columns in the view with all controls.
  QByteArray saveColumns() const;
  void restoreColumns(const QByteArray& state);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 signals:
  void changed();

 private:
  /// Where the charts are, and how much room they and the guide take.
  struct Plan {
    enum class Place : std::uint8_t { UnderScene, BesideScene, UnderGuide };
    Place place = Place::UnderScene;
    bool inColumn = false;
    int chartPercent = 0;
    int guidePercent = 0;  ///< 0 leaves it to the user.

    bool operator==(const Plan&) const = default;
  };

  Plan planForAllControls() const;
  Plan planForFewControls() const;
  void apply();
  void placeCharts();

  QMainWindow* window_;
  RunController* controller_;
  const LessonController* lesson_;
  Panes panes_;
  QSplitter* columns_;
  QSplitter* middle_;
  QBoxLayout* side_;
  QWidget* viewRow_;
  bool isSimple_ = false;
  bool isPresenting_ = false;
  bool wantsEditor_ = false;
  bool toolNeedsOptions_ = false;
  std::optional<Plan> plan_;
  QByteArray fullColumns_;  ///< Empty while they are on show.
};

}  // namespace rotorlab
