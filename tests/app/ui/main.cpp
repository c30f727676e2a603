#include <gtest/gtest.h>

#include <QApplication>

#include "app/ui/application.h"
#include "app/ui/theme.h"

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  rotorlab::requestOpenGl();
  QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
  const QApplication application(argc, argv);
  rotorlab::applyTheme();
  return RUN_ALL_TESTS();
}
