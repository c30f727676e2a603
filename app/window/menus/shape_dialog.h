#pragma once

#include <QDialog>
#include <QTimer>

#include "core/simulation/scenario.h"

class QFormLayout;
class QLabel;
class QPushButton;
class QScrollArea;

namespace rotorlab {

struct ShapePreview;

/// Shows what a mesh or an image holds and what running it would take, and lets the user settle its unit, its
/// method and its tags before anything large is built. The file is read on another thread.
class ShapeDialog : public QDialog {
  Q_OBJECT
 public:
  /// `scenario` is the one that the file implies.
  ShapeDialog(QWidget& window, Scenario scenario);

  /// With the user's choices.
  Scenario scenario() const;
  /// While this is held, the file need not be read again.
  std::shared_ptr<const void> readFile() const;

 protected:
  /// Dragging the picture turns it.
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  struct Work;

  void startPreview();
  void takePreview();
  void showPreview();
  void showPicture(const QImage& picture);
  QWidget* editorOf(const std::string& key);
  void addTags(QFormLayout& form);

  Scenario scenario_;
  Settings choices_;
  std::shared_ptr<Work> work_;  ///< Null unless a preview is being made.
  std::shared_ptr<const ShapePreview> preview_;
  QPointF turn_;
  QPointF pointer_;
  QTimer poll_;
  QLabel* picture_;
  QScrollArea* details_;
  QLabel* status_;
  QPushButton* open_ = nullptr;
};

}  // namespace rotorlab
