#include "common/text_table.hpp"

#include <QHeaderView>
#include <QKeyEvent>

#include "common/widgets.hpp"

namespace locklab::ui {

void TextTableModel::reset(QStringList headings, int rows, Source source) {
  beginResetModel();
  headings_ = std::move(headings);
  rows_ = rows;
  source_ = std::move(source);
  endResetModel();
}

void TextTableModel::refresh(int rows) {
  if (rows > rows_) {
    beginInsertRows({}, rows_, rows - 1);
    rows_ = rows;
    endInsertRows();
  }
  if (rows_ > 0) emit dataChanged(index(0, 0), index(rows_ - 1, columnCount() - 1));
}

QVariant TextTableModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid() ||
      (role != Qt::DisplayRole && role != Qt::ForegroundRole && role != Qt::ToolTipRole))
    return {};
  const TableCell cell = source_(index.row(), index.column());
  if (role == Qt::ForegroundRole) return cell.color.isValid() ? QVariant(cell.color) : QVariant();
  return role == Qt::DisplayRole ? cell.text : plainTip(cell.tip.isEmpty() ? cell.text : cell.tip);
}

QVariant TextTableModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal || role != Qt::DisplayRole) return {};
  return headings_.value(section);
}

TextTable::TextTable(const char* name, const Look& look) : look_(&look) {
  setObjectName(name);
  setModel(model_);
  setShowGrid(false);
  setWordWrap(false);
  setTabKeyNavigation(false);
  setSelectionBehavior(SelectRows);
  setSelectionMode(SingleSelection);
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  verticalHeader()->hide();
  verticalHeader()->setMinimumSectionSize(1);
  verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
  horizontalHeader()->setMinimumSectionSize(1);
  horizontalHeader()->setDefaultAlignment(Qt::AlignLeft);
  horizontalHeader()->setHighlightSections(false);
  connect(this, &QTableView::clicked, this,
          [this](const QModelIndex& index) { emit rowChosen(index.row()); });
  connect(&look, &Look::changed, this, &TextTable::fitToLook);
}

void TextTable::fill(QStringList headings, std::vector<int> widths, int rows,
                     TextTableModel::Source source) {
  model_->reset(std::move(headings), rows, std::move(source));
  widths_ = std::move(widths);
  fitToLook();
}

void TextTable::fitToLook() {
  verticalHeader()->setDefaultSectionSize(look_->px(19));
  for (int section = 0; section < model_->columnCount(); ++section) {
    const bool fixed = section < std::ssize(widths_);
    horizontalHeader()->setSectionResizeMode(section,
                                             fixed ? QHeaderView::Fixed : QHeaderView::Stretch);
    if (fixed) horizontalHeader()->resizeSection(section, look_->px(widths_[section]));
  }
}

void TextTable::mark(int row) {
  if (row < 0) {
    clearSelection();
    scrollToTop();
    return;
  }
  setCurrentIndex(model_->index(row, 0));
  scrollTo(currentIndex(), PositionAtCenter);
}

void TextTable::keyPressEvent(QKeyEvent* event) {
  const int before = currentIndex().row();
  QTableView::keyPressEvent(event);
  const bool confirms = event->key() == Qt::Key_Return || event->key() == Qt::Key_Space;
  if (currentIndex().isValid() && (confirms || currentIndex().row() != before))
    emit rowChosen(currentIndex().row());
}

}  // namespace locklab::ui
