#pragma once

#include <QTranslator>

namespace locklab::ui {

/// While it lives, `tr()` reads the same catalogue as `translated()`, in the current language.
/// Make it after the QApplication and before any widget.
class CatalogueTranslator : public QTranslator {
 public:
  CatalogueTranslator();

  /// Call it after `setLanguage`: it also changes the language of Qt's own dialogs and menus.
  /// Widgets that are already made keep their text.
  void followLanguage();

  bool isEmpty() const override { return false; }
  QString translate(const char* className, const char* english, const char* context,
                    int count) const override;

 private:
  QTranslator qtOwn_;
};

}  // namespace locklab::ui
