#pragma once

#include <QAbstractTableModel>
#include <QTableView>

#include "common/look.hpp"

namespace locklab::ui {

struct TableCell {
  QString text;
  QColor color;  ///< Invalid for the usual one.
  QString tip;
};

/// Asks for a cell only when it is on screen, so a table costs the same however long it is.
class TextTableModel : public QAbstractTableModel {
 public:
  using Source = std::function<TableCell(int row, int column)>;

  explicit TextTableModel(QObject* parent) : QAbstractTableModel(parent) {}

  void reset(QStringList headings, int rows, Source source);
  /// The cells may have changed, and there may be more rows.
  void refresh(int rows);

  int rowCount(const QModelIndex& parent = {}) const override {
    return parent.isValid() ? 0 : rows_;
  }
  int columnCount(const QModelIndex& parent = {}) const override {
    return parent.isValid() ? 0 : static_cast<int>(headings_.size());
  }
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 private:
  QStringList headings_;
  int rows_ = 0;
  Source source_;
};

class TextTable : public QTableView {
  Q_OBJECT

 public:
  TextTable(const char* name, const Look& look);

  /// `widths` are unscaled pixels for the first columns; the others share the rest.
  void fill(QStringList headings, std::vector<int> widths, int rows, TextTableModel::Source source);
  void refresh(int rows) { model_->refresh(rows); }
  /// Selects and shows a row, without `rowChosen`. -1 selects none.
  void mark(int row);

 signals:
  /// By a click, or by the keys.
  void rowChosen(int row);

 protected:
  void keyPressEvent(QKeyEvent* event) override;

 private:
  void fitToLook();

  const Look* look_;
  TextTableModel* model_ = new TextTableModel(this);
  std::vector<int> widths_;
};

}  // namespace locklab::ui
