#include <QApplication>

#include "bench/bench.hpp"

int main(int argc, char** argv) {
  const std::string_view part = argc > 1 ? argv[1] : "";
  if (part == "engine") locklab::bench::benchEngine();
  if (part == "window") {
    if (qEnvironmentVariableIsEmpty("DISPLAY")) qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    QApplication::setStyle("Fusion");
    locklab::bench::benchWindow();
  }
  return part == "engine" || part == "window" ? 0 : 2;
}
