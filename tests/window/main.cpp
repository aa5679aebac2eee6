#include <gtest/gtest.h>

#include <QApplication>

#include "support/processes.hpp"

int main(int argc, char** argv) {
  // No display is needed, and the user's own settings are neither read nor changed.
  const locklab::test::ScratchFolder settings;
  qputenv("XDG_CONFIG_HOME", settings.path().c_str());
  // Without this, Qt makes a folder of its own among the temporary files.
  std::filesystem::permissions(settings.path(), std::filesystem::perms::owner_all);
  qputenv("XDG_RUNTIME_DIR", settings.path().c_str());
  qputenv("QT_QPA_PLATFORM", "offscreen");
  testing::InitGoogleTest(&argc, argv);
  const QApplication application(argc, argv);
  QApplication::setOrganizationName("locklab");
  QApplication::setStyle("Fusion");
  return RUN_ALL_TESTS();
}
