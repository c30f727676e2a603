#include "app/window/view/solid_controls.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QMenu>
#include <QPushButton>
#include <QSlider>
#include <QWidgetAction>

#include "app/qt/qt_text.h"
#include "app/window/common/value_editor.h"
#include "core/simulation/named_views.h"

namespace rotorlab {
namespace {

bool showsMesh(const RunController& controller) {
  return controller.current() != nullptr &&
         controller.current()->experiment.description().find<MeshOutput>() != nullptr;
}

}  // namespace

SolidControls::SolidControls(RunController& controller) : controller_(&controller) {
  setObjectName("solid-controls");
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(10, 4, 10, 4);
  row->setSpacing(12);
  addNamedViews();
  details_ = new QWidget;
  auto* rest = new QHBoxLayout(details_);
  rest->setContentsMargins(0, 0, 0, 0);
  rest->setSpacing(12);
  row->addWidget(details_);
  addLooks();
  addCut();
  addInside();
  addNumbers();
  row->addStretch();
  connect(&controller, &RunController::opened, this,
          [this](const RunSetup& setup) { setVisible(showsSolid(setup.experiment.description())); });
  hide();
}

template <typename Control>
Control* SolidControls::add(Control* control, const QString& name, const std::string& help) {
  control->setObjectName(name);
  control->setAccessibleName(qt(help));
  control->setToolTip(tooltip(help));
  control->setFocusPolicy(Qt::TabFocus);
  (details_ != nullptr ? details_ : this)->layout()->addWidget(control);
  return control;
}

void SolidControls::addNamedViews() {
  auto* views =
      add(new QPushButton("Turn and Cut"), "named-views", "Turn the camera, and cut, to a usual view.");
  auto* labels = add(new QCheckBox("Labels"), "labels", "Name the parts that are in sight.");
  auto* menu = new QMenu(views);
  views->setMenu(menu);
  connect(labels, &QCheckBox::clicked, this,
          [this](bool on) { controller_->changeView([on](View& view) { view.showsLabels = on; }); });
  connect(controller_, &RunController::opened, this, [this, menu](const RunSetup& setup) {
    menu->clear();
    for (const NamedView& named : namedViewsOf(setup.experiment.description())) {
      menu->addAction(qt(named.label), this,
                      [this, settings = named.view] {
                        controller_->changeView([&](View& view) {
                          view =
                              changedView(view, settings, controller_->current()->experiment.description());
                        });
                      })
          ->setObjectName(qt("view-" + named.name));
    }
  });
  connect(controller_, &RunController::frameReady, this, [labels](const Frame& frame) {
    labels->setVisible(frame.solid && frame.solid->scenery && !frame.solid->scenery->labels.empty());
  });
  connect(controller_, &RunController::viewChanged, this,
          [labels](const View& view) { labels->setChecked(view.showsLabels); });
}

void SolidControls::addLooks() {
  auto* looks = add(new QComboBox, "look", "Look at the surface, or at what is behind it.");
  auto* fibres =
      add(new QCheckBox, "grain", "Draw the direction of the fibres on the surface and on the cut.");
  looks->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  connect(looks, &QComboBox::activated, this, [this, looks] {
    const bool isMesh = showsMesh(*controller_);
    controller_->changeView([looks, isMesh](View& view) {
      view.look = static_cast<View::Look>(looks->currentData().toInt());
      if (view.look != View::Look::Inside || view.levelCount > 0 || view.showsSlice != std::array<bool, 3>{})
        return;
      // A mesh has slices, but no isosurfaces.
      view.showsSlice.fill(isMesh);
      view.levelCount = isMesh ? 0 : 2;
    });
  });
  connect(fibres, &QCheckBox::clicked, this,
          [this](bool on) { controller_->changeView([on](View& view) { view.showsFibres = on; }); });
  connect(controller_, &RunController::opened, this, [=](const RunSetup& setup) {
    const Description& description = setup.experiment.description();
    looks->clear();
    looks->addItem("Surface", static_cast<int>(View::Look::Surface));
    if (const auto* interior = description.find<InteriorOutput>())
      looks->addItem(qt(interior->label), static_cast<int>(View::Look::Through));
    const bool isMesh = description.find<MeshOutput>() != nullptr;
    if (!isMesh || description.find<InteriorOutput>() != nullptr)
      looks->addItem("Inside", static_cast<int>(View::Look::Inside));
    const auto* grid = description.find<GridOutput>();
    fibres->setText(isMesh || (grid != nullptr && grid->hasFibres) ? "Fibres" : "");
  });
  connect(controller_, &RunController::viewChanged, this, [=](const View& view) {
    looks->setCurrentIndex(looks->findData(static_cast<int>(view.look)));
    fibres->setChecked(view.showsFibres);
    fibres->setVisible(view.look != View::Look::Inside && !fibres->text().isEmpty());
  });
}

void SolidControls::addCut() {
  constexpr double cutPositions = 200;
  auto* cut = add(new QComboBox, "cut", "Cut the body open. An oblique cut faces you as you look now.");
  auto* cutAt = add(new QSlider(Qt::Horizontal), "cut-at", "Where the cut is.");
  cut->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  connect(controller_, &RunController::opened, this, [cut](const RunSetup& setup) {
    cut->clear();
    cut->addItems({"No cut", "Cut across x", "Cut across y", "Cut across z", "Oblique cut"});
    // The cuts that anatomists make follow those along the axes.
    for (const NamedView& named : namedViewsOf(setup.experiment.description())) {
      if (named.view.contains("cut_yaw")) cut->addItem(qt(named.label), qt(named.name));
    }
  });
  cutAt->setRange(0, static_cast<int>(cutPositions));
  cutAt->setFixedWidth(100);
  connect(cut, &QComboBox::activated, this, [this, cut](int index) {
    if (const QString name = cut->itemData(index).toString(); !name.isEmpty()) {
      findChild<QAction*>("view-" + name)->trigger();
      return;
    }
    controller_->changeView([index](View& view) {
      view.cutAxis = index - 1;
      if (view.cutAxis != View::obliqueCut) return;
      view.cutYaw = view.yaw;
      view.cutPitch = view.pitch;
    });
  });
  connect(cutAt, &QSlider::valueChanged, this, [this](int position) {
    controller_->changeView([position](View& view) { view.cutAt = position / cutPositions; });
  });
  connect(controller_, &RunController::viewChanged, this, [this, cut, cutAt](const View& view) {
    const QSignalBlocker quiet(cutAt);
    cut->setVisible(view.look != View::Look::Inside);
    cut->setCurrentIndex(view.cutAxis + 1);
    for (const NamedView& named : namedViewsOf(controller_->current()->experiment.description())) {
      if (view.cutAxis == View::obliqueCut && named.view.contains("cut_yaw") &&
          named.view.at("cut_yaw").value == Value(view.cutYaw) &&
          named.view.at("cut_pitch").value == Value(view.cutPitch))
        cut->setCurrentIndex(cut->findData(qt(named.name)));
    }
    cutAt->setVisible(view.look != View::Look::Inside && view.cutAxis >= 0);
    cutAt->setValue(static_cast<int>(std::lround(view.cutAt * cutPositions)));
  });
}

void SolidControls::addInside() {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::string name(1, static_cast<char>('x' + axis));
    auto* slice = add(new QCheckBox(qt("Slice " + name)), qt("slice-" + name),
                      "Show a slice across " + name + ". Drag its blue dot to move it.");
    connect(slice, &QCheckBox::clicked, this, [this, axis](bool on) {
      controller_->changeView([=](View& view) { view.showsSlice[axis] = on; });
    });
    connect(controller_, &RunController::viewChanged, this, [=](const View& view) {
      slice->setChecked(view.showsSlice[axis]);
      slice->setVisible(view.look == View::Look::Inside);
    });
  }
  auto* levels = add(new QComboBox, "isosurfaces",
                     "Surfaces on which the field has one value. Drag their rings along the colour bar.");
  levels->addItems({"No isosurfaces", "1 isosurface"});
  for (std::size_t count = 2; count <= View::mostLevels; ++count)
    levels->addItem(QString("%1 isosurfaces").arg(count));
  connect(levels, &QComboBox::activated, this, [this](int count) {
    controller_->changeView([count](View& view) { view.levelCount = static_cast<std::size_t>(count); });
  });
  connect(controller_, &RunController::viewChanged, this, [this, levels](const View& view) {
    levels->setCurrentIndex(static_cast<int>(view.levelCount));
    levels->setVisible(view.look == View::Look::Inside && !showsMesh(*controller_));
  });
}

void SolidControls::addNumbers() {
  auto* logarithmic =
      add(new QCheckBox("Log scale"), "log", "Give each factor of ten the same length of the colour bar.");
  auto* numbers = add(new QPushButton("Ranges"), "ranges",
                      "Type the ends of the colour bar, and the places of slices and isosurfaces.");
  auto* menu = new QMenu(numbers);
  numbers->setMenu(menu);
  connect(menu, &QMenu::aboutToShow, this, [this, menu] { fillNumbers(*menu); });
  connect(logarithmic, &QCheckBox::clicked, this,
          [this](bool on) { controller_->changeView([on](View& view) { view.range.isLogarithmic = on; }); });
  connect(controller_, &RunController::frameReady, this, [this, logarithmic](const Frame& frame) {
    shown_ = frame.info;
    logarithmic->setChecked(shown_.isLogarithmic);
    logarithmic->setVisible(shown_.isLogarithmic || (shown_.minimum >= 0 && shown_.categories.empty()));
  });
}

void SolidControls::fillNumbers(QMenu& menu) {
  menu.clear();
  auto* form = new QWidget;
  auto* column = new QVBoxLayout(form);
  const auto addEditor = [&](const ParameterSpec& spec, double value,
                             const std::function<void(View&, double)>& edit) {
    auto* editor = new ValueEditor(spec, value, ValueEditor::Layout::Stacked);
    column->addWidget(editor);
    connect(editor, &ValueEditor::edited, this, [this, spec, edit](const Value& typed) {
      try {
        controller_->changeView([&](View& view) { edit(view, std::get<double>(checked(spec, {typed}))); });
      } catch (const InputError& error) {
        emit controller_->noticed({error.what(), true});
      }
    });
  };
  const View& now = controller_->current()->view;
  const Description& description = controller_->current()->experiment.description();
  const Parameters declared = viewParameters(settingsOf(now, description), description);
  addEditor(declared.spec("high"), shown_.maximum, [](View& view, double value) { view.range.high = value; });
  addEditor(declared.spec("low"), shown_.minimum, [](View& view, double value) { view.range.low = value; });
  for (std::size_t i = 0; i < now.shownLevels().size(); ++i) {
    ParameterSpec spec = declared.spec("low");
    spec.label = "Isosurface " + std::to_string(i + 1);
    spec.help = "Its value, which has to be on the colour bar.";
    addEditor(spec, shown_.valueAt(now.levels[i]), [this, i](View& view, double value) {
      view.levels[i] = std::fmin(std::fmax(shown_.shareOf(value), 0), 1);
    });
  }
  for (std::size_t axis = 0; now.look == View::Look::Inside && axis < 3; ++axis) {
    if (now.showsSlice[axis])
      addEditor(declared.spec(std::string("slice_") + "xyz"[axis]), now.sliceAt[axis],
                [axis](View& view, double value) { view.sliceAt[axis] = value; });
  }
  form->setMinimumWidth(fontMetrics().averageCharWidth() * 42);
  auto* action = new QWidgetAction(&menu);
  action->setDefaultWidget(form);
  menu.addAction(action);
  menu.addAction("Usual colour bar", this,
                 [this] { controller_->changeView([](View& view) { view.range = {}; }); });
}

}  // namespace rotorlab
