#include "shell/sidebar.hpp"

#include <QStyledItemDelegate>

#include "code/workload.hpp"
#include "common/widgets.hpp"

namespace locklab::ui {

namespace {

constexpr int nameRole = Qt::UserRole;
constexpr int titleRole = Qt::UserRole + 1;
constexpr int wordsRole = Qt::UserRole + 2;
constexpr int openRole = Qt::UserRole + 3;

/// Qt leaves the style sheet's padding out when it wraps an item, and then cuts its text short.
class WrappedItems : public QStyledItemDelegate {
 public:
  WrappedItems(const Look& look, QListWidget* list)
      : QStyledItemDelegate(list), look_(&look), list_(list) {}

  QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    QStyleOptionViewItem item = option;
    initStyleOption(&item, index);
    const QRect room(0, 0, list_->width() - look_->px(32), 0);
    return {
        room.width(),
        item.fontMetrics.boundingRect(room, Qt::TextWordWrap, item.text).height() + look_->px(11)};
  }

 private:
  const Look* look_;
  const QListWidget* list_;
};

bool isHeading(const QListWidgetItem* item) {
  return item->data(nameRole).isNull();
}

}  // namespace

Sidebar::Sidebar(const Workspace& workspace) {
  setObjectName("sidebar");
  list_->setObjectName("lessons");
  list_->setAccessibleName(tr("Lessons"));
  list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  list_->setWordWrap(true);
  list_->setResizeMode(QListView::Adjust);
  list_->setItemDelegate(new WrappedItems(workspace.look, list_));
  std::vector<QListWidgetItem*> headings;
  for (const Chapter& chapter : workspace.library) {
    headings.push_back(new QListWidgetItem(list_));
    headings.back()->setData(titleRole, qt(chapter.title).toUpper());
    headings.back()->setFlags(Qt::ItemIsEnabled);
    for (const Scenario& lesson : chapter.lessons) addLesson(lesson, chapter.title);
  }
  showRows();
  const auto fitHeadings = [headings, &look = workspace.look] {
    for (QListWidgetItem* heading : headings) {
      heading->setFont(look.font(11, true));
      heading->setForeground(look.colors().faint);
    }
  };
  connect(&workspace.look, &Look::changed, this, fitHeadings);
  fitHeadings();
  QLabel* brand = makeLabel("brand", tr("Lock Lab"));
  brand->setContentsMargins(gap, 0, 0, 0);
  QPushButton* courses = makeButton("courses", tr("Courses…"), "small");
  courses->setFocusPolicy(Qt::NoFocus);  // Space is for Next; this has F2.
  search_->setObjectName("search");
  search_->setPlaceholderText(tr("Search the lessons"));
  search_->setAccessibleName(search_->placeholderText());
  search_->setClearButtonEnabled(true);
  holding(this, column({row({{brand, 1}, courses}), search_, {list_, 1}}, 4), 5, 6);
  connect(courses, &QPushButton::clicked, this, &Sidebar::coursesRequested);
  connect(list_, &QListWidget::itemClicked, this, &Sidebar::choose);
  connect(list_, &QListWidget::itemActivated, this, &Sidebar::choose);
  connect(search_, &QLineEdit::textChanged, this, [this] {
    showRows();
    search_->text().isEmpty() ? scrollToMarked() : list_->scrollToTop();
  });
}

void Sidebar::addLesson(const Scenario& lesson, const std::string& chapter) {
  auto* item = new QListWidgetItem(qt(lesson.title), list_);
  const std::string code = codeNameOf(lesson.settings);
  const std::string& asked = lesson.challenge ? lesson.challenge->goal : lesson.question;
  Names words{lesson.name, lesson.title, chapter, code, asked, lesson.conclusion};
  for (const Directive& line : lesson.schedule) words.push_back(line.say);
  item->setData(nameRole, qt(lesson.name));
  item->setData(titleRole, qt(lesson.title));
  item->setData(wordsRole, qt(joined(words, " ")));
  item->setToolTip(plainTip(
      (lesson.mode == Mode::live ? tr("%1, in Live").arg(qt(code)) : qt(code)) + "\n" + qt(asked)));
}

void Sidebar::choose(QListWidgetItem* item) {
  if (isHeading(item)) {
    item->setData(openRole, !item->data(openRole).toBool());
    showRows();
  } else {
    emit lessonChosen(item->data(nameRole).toString());
  }
}

void Sidebar::showRows() {
  const QStringList terms = search_->text().split(' ', Qt::SkipEmptyParts);
  for (int row = 0, headingRow = 0; row < list_->count(); ++row) {
    QListWidgetItem* item = list_->item(row);
    if (isHeading(item)) headingRow = row;
    const bool open = !terms.isEmpty() || list_->item(headingRow)->data(openRole).toBool();
    if (isHeading(item)) {
      item->setText((open ? "▾ " : "▸ ") + item->data(titleRole).toString());
      list_->setRowHidden(row, !terms.isEmpty());
      continue;
    }
    const bool found = std::ranges::all_of(terms, [&](const QString& term) {
      return item->data(wordsRole).toString().contains(term, Qt::CaseInsensitive);
    });
    list_->setRowHidden(row, !open || !found);
    if (found) list_->setRowHidden(headingRow, false);
  }
}

void Sidebar::mark(const QString& name, bool hidesTitle) {
  const int before = std::exchange(marked_, -1);
  list_->clearSelection();
  for (int row = 0, heading = 0; row < list_->count(); ++row) {
    QListWidgetItem* item = list_->item(row);
    if (isHeading(item)) {
      heading = row;
      continue;
    }
    const bool isMarked = item->data(nameRole) == name;
    item->setText(isMarked && hidesTitle ? tr("This lesson (title hidden)")
                                         : item->data(titleRole).toString());
    if (!isMarked) continue;
    list_->item(heading)->setData(openRole, true);
    marked_ = row;
  }
  showRows();
  list_->setCurrentRow(marked_, QItemSelectionModel::Select);
  // Under the mouse, the list must not jump.
  if (marked_ != before && !list_->underMouse()) scrollToMarked();
}

void Sidebar::scrollToMarked() {
  list_->doItemsLayout();
  list_->scrollToItem(list_->item(marked_), QAbstractItemView::PositionAtCenter);
}

void Sidebar::showEvent(QShowEvent* /*event*/) {
  scrollToMarked();
}

QString Sidebar::neighbour(int direction) const {
  for (int row = marked_ + direction; row >= 0 && row < list_->count(); row += direction) {
    if (QString name = list_->item(row)->data(nameRole).toString(); !name.isEmpty()) return name;
  }
  return {};
}

}  // namespace locklab::ui
