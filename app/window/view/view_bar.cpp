#include "app/window/view/view_bar.h"

#include <QComboBox>
#include <QMenu>

#include "app/qt/qt_text.h"
#include "app/qt/theme.h"
#include "app/window/common/actions.h"
#include "app/window/scene/scene_view.h"

namespace rotorlab {
namespace {

constexpr QSize swatchSize(32, 12);

QIcon swatchOf(const std::string& name) {
  const std::vector<Colour> colours = colourMap(name);
  QImage strip(static_cast<int>(colours.size()), 1, QImage::Format_RGB32);
  for (int x = 0; x < strip.width(); ++x)
    strip.setPixelColor(x, 0, toQt(colours[static_cast<std::size_t>(x)]));
  return QPixmap::fromImage(strip.scaled(swatchSize * 2));
}

}  // namespace

ViewBar::ViewBar(RunController& controller, SceneView& scene, QMenu& menu)
    : QToolBar("View"), controller_(&controller) {
  fields_ = addList("Field", "The variable that is drawn.");
  fields_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  fields_->setMinimumContentsLength(13);
  colours_ =
      addList("Colours", "The colour map. In ember, ocean and grey, lightness rises evenly with the value.");
  colours_->setIconSize(swatchSize);
  for (const std::string& name : colourMapNames()) colours_->addItem(swatchOf(name), qt(name));

  QAction* fit =
      makeAction(*this,
                 {"fit", "Fit to Window",
                  "Show the whole field. The wheel zooms, and the right button moves the view.", "0"},
                 [&scene] { scene.zoomBy(0); });
  QAction* marks = makeAction(*this, {"marks", "Rotors and Markers", "", "M"}, [this] {
    controller_->changeView([](View& view) { view.showsMarks = !view.showsMarks; });
  });
  marks->setCheckable(true);
  addAction(fit);
  menu.addActions({makeAction(*this, {"zoom-in", "Zoom In", "", "+"}, [&scene] { scene.zoomBy(1.5); }),
                   makeAction(*this, {"zoom-out", "Zoom Out", "", "-"}, [&scene] { scene.zoomBy(1 / 1.5); }),
                   fit, marks});

  connect(fields_, &QComboBox::activated, this, [this](int index) {
    controller_->changeView([&](View& view) {
      view.field = fields_->itemData(index).toUInt();
      view.range = {};
    });
  });
  connect(colours_, &QComboBox::textActivated, this, [this](const QString& name) {
    controller_->changeView([&](View& view) { view.colourMap = name.toStdString(); });
  });
  connect(&controller, &RunController::opened, this, [this](const RunSetup& setup) {
    fields_->clear();
    // Maps come before the many states of a cell.
    int index = 0;
    int maps = 0;
    for (const FieldInfo& field : setup.experiment.description().fields()) {
      fields_->insertItem(field.needs.empty() ? index : ++maps, qt(field.label), index);
      ++index;
    }
  });
  connect(&controller, &RunController::viewChanged, this, [this, marks](const View& view) {
    fields_->setCurrentIndex(fields_->findData(static_cast<int>(view.field)));
    colours_->setCurrentText(qt(view.colourMap));
    marks->setChecked(view.showsMarks);
  });
}

QComboBox* ViewBar::addList(const QString& name, const std::string& help) {
  auto* list = new QComboBox;
  list->setObjectName(name.toLower());
  list->setAccessibleName(name);
  list->setFocusPolicy(Qt::TabFocus);
  list->setToolTip(tooltip(help));
  addWidget(list);
  return list;
}

}  // namespace rotorlab
