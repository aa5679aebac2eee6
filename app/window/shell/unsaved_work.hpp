#pragma once

#include <QMenu>

#include "check_page/lock_editor.hpp"
#include "step_page/step_view.hpp"

namespace locklab::ui {

/// Moves and lock texts that something else has taken the place of. Each stays here until it is
/// brought back, saved or given up.
class UnsavedWork : public QObject {
  Q_OBJECT

 public:
  struct Item {
    bool isLock = false;
    QString caption;
    QString path;  ///< Of a lesson: it gives its name, and the folder of the files that it names.
    QString text;

    bool operator==(const Item&) const = default;
    /// Throws InputError.
    Scenario lesson() const;
  };

  UnsavedWork(StepView& step, LockEditor& editor);

  /// With what Step and the editor still hold, oldest first.
  std::vector<Item> all() const;
  /// It has been saved or brought back.
  void forget(const Item& item);
  void giveUpAll();
  /// All but the text in the other's editor.
  void takeOver(UnsavedWork& other);
  void fillMenu(QMenu& menu);

  /// For a window that must end with nobody to ask.
  void keepForNextLaunch() const;
  /// False if the last launch left nothing.
  bool takeFromLastLaunch();

 signals:
  void chosen(const locklab::ui::UnsavedWork::Item& item);

 private:
  static Item itemOf(const Scenario& lesson);
  static Item itemOfLock(const QString& text);

  StepView* step_;
  LockEditor* editor_;
  std::vector<Item> items_;
};

}  // namespace locklab::ui
