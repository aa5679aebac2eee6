#pragma once

#include "common/catalogue_translator.hpp"
#include "shell/main_window.hpp"

namespace locklab::ui {

/// Owns the main window. A widget keeps the text that it was made with, so when another language is
/// chosen a new window takes over from the old one.
class WindowKeeper : public QObject {
  Q_OBJECT

 public:
  explicit WindowKeeper(const ServerProgram& program);

  MainWindow& window() const { return *window_; }
  /// The one that was last chosen in the menu; empty if none was.
  static std::string rememberedLanguage();

 signals:
  void replaced();

 private:
  std::unique_ptr<MainWindow> makeWindow(const ServerProgram& program) const;
  void changeLanguage(const QString& tag);

  CatalogueTranslator translator_;
  std::unique_ptr<MainWindow> window_;
};

}  // namespace locklab::ui
