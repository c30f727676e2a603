#include "app/ui/solid_controls.h"

#include <QCheckBox>
#include <QComboBox>
#include <QSlider>
#include <QVBoxLayout>

#include "app/ui/qt_text.h"

namespace rotorlab {

SolidControls::SolidControls(QWidget& scene, Session& session) : QFrame(&scene) {
  constexpr double cutPositions = 200;
  setObjectName("solid-controls");
  setAttribute(Qt::WA_NoMousePropagation);
  setCursor(Qt::ArrowCursor);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(8, 6, 8, 8);
  column->setSizeConstraint(QLayout::SetFixedSize);
  const auto add = [column]<typename Control>(Control* control, const char* name, const std::string& help) {
    control->setObjectName(name);
    control->setAccessibleName(qt(help));
    control->setToolTip(tooltip(help));
    control->setFocusPolicy(Qt::TabFocus);
    column->addWidget(control);
    return control;
  };
  auto* through = add(new QCheckBox, "through", "Look through the surface at what moves inside.");
  auto* grain = add(new QCheckBox, "grain", "Draw the direction of the grain on the surface and on the cut.");
  auto* cut = add(new QComboBox, "cut", "Cut the body open. Drag a corner of the cut to move it.");
  auto* cutAt = add(new QSlider(Qt::Horizontal), "cut-at", "Where the cut is.");
  cut->addItems({"No cut", "Cut across x", "Cut across y", "Cut across z"});
  cutAt->setRange(0, static_cast<int>(cutPositions));

  connect(through, &QCheckBox::clicked, this,
          [&session](bool on) { session.changeView([on](View& view) { view.seesThrough = on; }); });
  connect(grain, &QCheckBox::clicked, this,
          [&session](bool on) { session.changeView([on](View& view) { view.showsGrain = on; }); });
  connect(cut, &QComboBox::activated, this,
          [&session](int index) { session.changeView([index](View& view) { view.cutAxis = index - 1; }); });
  connect(cutAt, &QSlider::valueChanged, this, [&session](int position) {
    session.changeView([position](View& view) { view.cutAt = position / cutPositions; });
  });
  connect(&session, &Session::opened, this, [=, this](const Opening& opening) {
    const Description& description = opening.experiment.description();
    through->setText(qt(description.interiorLabel));
    grain->setText(qt(description.grainLabel));
    setVisible(description.grid.isSolid());
  });
  connect(&session, &Session::viewChanged, this, [=](const View& view) {
    const QSignalBlocker quiet(cutAt);
    through->setChecked(view.seesThrough);
    grain->setChecked(view.showsGrain);
    cut->setCurrentIndex(view.cutAxis + 1);
    cutAt->setVisible(view.cutAxis >= 0);
    cutAt->setValue(static_cast<int>(std::lround(view.cutAt * cutPositions)));
  });
  move(10, 38);
  hide();
}

}  // namespace rotorlab
