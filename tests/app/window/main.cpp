#include <gtest/gtest.h>

#include <QApplication>

#include "app/qt/theme.h"
#include "app/window/application.h"
#include "tests/support/fixtures.h"

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const rotorlab::TemporaryFolder home;
  for (const char* variable : {"XDG_CONFIG_HOME", "XDG_DATA_HOME"})
    qputenv(variable, (home / variable).c_str());
  rotorlab::requestOpenGl();
  QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
  const QApplication application(argc, argv);
  rotorlab::applyTheme();
  return RUN_ALL_TESTS();
}
