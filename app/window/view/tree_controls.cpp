#include "app/window/view/tree_controls.h"

#include <QHBoxLayout>
#include <QToolButton>

#include "app/qt/qt_text.h"
#include "app/window/source/source_pane.h"

namespace rotorlab {

TreeControls::TreeControls(RunController& controller, SourcePane& source) {
  setObjectName("solid-controls");
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(8, 3, 8, 3);
  row->setSpacing(4);
  const auto addSwitch = [row](const char* label, const char* help, const char* key) {
    auto* button = new QToolButton;
    button->setObjectName(label);
    button->setProperty("isSwitch", true);
    button->setText(label);
    button->setToolTip(tooltip(help, std::string("Key: ") + key));
    if (key[1] == 0) button->setShortcut(QKeySequence(key));  // The menu has the others.
    button->setFocusPolicy(Qt::TabFocus);
    button->setCheckable(true);
    row->addWidget(button);
    return button;
  };
  const auto addLook = [&](const char* label, const char* help, const char* key, View::Look look) {
    QToolButton* button = addSwitch(label, help, key);
    connect(button, &QToolButton::clicked, this, [&controller, look] {
      controller.changeView([look](View& view) {
        view.look = look;
        view.zoom = 1;
        view.centre = View().centre;
      });
    });
    connect(&controller, &RunController::viewChanged, this,
            [button, look](const View& view) { button->setChecked(view.look == look); });
  };
  addLook("Division tree", "Who came from whom. The wheel zooms, and the right button moves the view.", "T",
          View::Look::Pedigree);
  addLook("Nested membranes", "The membranes of this step, one inside another.", "N", View::Look::Nested);
  row->addSpacing(20);
  QToolButton* editor =
      addSwitch("Editor", "Show the text of the system, to change it and run it again.", "Ctrl+E");
  row->addStretch();
  connect(editor, &QToolButton::clicked, &source, &QWidget::setVisible);
  connect(&source, &SourcePane::shown, editor, &QToolButton::setChecked);
  connect(&controller, &RunController::opened, this, [this, editor](const RunSetup& setup) {
    setVisible(setup.experiment.description().find<TreeOutput>() != nullptr);
    editor->setEnabled(setup.experiment.description().find<SourceOutput>() != nullptr);
  });
  hide();
}

}  // namespace rotorlab
