#include "shell/sidebar.hpp"

#include <QStyledItemDelegate>

#include "code/workload.hpp"
#include "common/widgets.hpp"
#include "export/course_handout.hpp"
#include "homework/assignment.hpp"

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

QListWidgetItem* headingItem(const QString& title) {
  auto* item = new QListWidgetItem;
  item->setData(titleRole, title.toUpper());
  item->setFlags(Qt::ItemIsEnabled);
  return item;
}

/// The search looks in the title and in `words`.
QListWidgetItem* rowItem(const std::string& name, const QString& title, const Names& words) {
  auto* item = new QListWidgetItem(title);
  item->setData(nameRole, qt(name));
  item->setData(titleRole, title);
  item->setData(wordsRole, title + " " + qt(joined(words, " ")));
  return item;
}

QListWidgetItem* lessonItem(const Scenario& lesson, const QString& title,
                            const std::string& chapter) {
  const std::string code = codeNameOf(lesson.settings);
  const std::string& asked = lesson.challenge ? lesson.challenge->goal : lesson.question;
  Names words{lesson.name, chapter, code, asked, lesson.conclusion};
  for (const Directive& line : lesson.schedule) words.push_back(line.say);
  QListWidgetItem* item = rowItem(lesson.name, title, words);
  item->setToolTip(
      plainTip((lesson.mode == Mode::live ? Sidebar::tr("%1, in Live").arg(qt(code)) : qt(code)) +
               "\n" + qt(asked)));
  return item;
}

}  // namespace

Sidebar::Sidebar(const Workspace& workspace) : look_(&workspace.look) {
  setObjectName("sidebar");
  list_->setObjectName("lessons");
  list_->setAccessibleName(tr("Lessons"));
  list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  list_->setWordWrap(true);
  list_->setResizeMode(QListView::Adjust);
  list_->setItemDelegate(new WrappedItems(workspace.look, list_));
  for (const Chapter& chapter : workspace.library) {
    list_->addItem(headingItem(qt(chapter.title)));
    for (const Scenario& lesson : chapter.lessons)
      list_->addItem(lessonItem(lesson, qt(lesson.title), chapter.title));
  }
  const QString homework = tr("Homework");
  list_->addItem(headingItem(homework));
  for (const std::string& name : assignmentNames()) {
    const Assignment assignment = findAssignment(name);
    QListWidgetItem* item =
        rowItem(name, qt(assignment.title), {name, homework.toStdString(), assignment.goal});
    item->setToolTip(plainTip(qt(assignment.goal)));
    list_->addItem(item);
    ++assignmentRows_;
  }
  showRows();
  connect(look_, &Look::changed, this, &Sidebar::fitHeadings);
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

void Sidebar::fitHeadings() {
  for (int row = 0; row < list_->count(); ++row) {
    if (!isHeading(list_->item(row))) continue;
    list_->item(row)->setFont(look_->font(11, true));
    list_->item(row)->setForeground(look_->colors().faint);
  }
}

void Sidebar::showCourse(const Course& course) {
  for (; courseRows_ > 0; --courseRows_) delete list_->item(0);
  marked_ = -1;
  list_->insertItem(courseRows_++, headingItem(qt(course.title)));
  const Names titles = stopTitles(course);
  for (auto lesson = course.lessons.begin(); const std::string& stop : course.stops) {
    const QString title = QString("%1. %2").arg(courseRows_).arg(qt(titles[courseRows_ - 1]));
    list_->insertItem(courseRows_++, CoursePlan::isMatrix(stop)
                                         ? rowItem(stop, title, {stop})
                                         : lessonItem(*lesson++, title, course.title));
  }
  // The library is still there, but out of the way.
  for (int row = 0; row < list_->count(); ++row) list_->item(row)->setData(openRole, row == 0);
  fitHeadings();
  showRows();
}

void Sidebar::choose(QListWidgetItem* item) {
  if (isHeading(item)) {
    item->setData(openRole, !item->data(openRole).toBool());
    showRows();
  } else if (const int row = list_->row(item); row < courseRows_) {
    emit placeChosen(row - 1);
  } else if (row >= list_->count() - assignmentRows_) {
    emit assignmentChosen(item->data(nameRole).toString());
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
  int row = list_->count() - 1;
  while (row >= courseRows_ && (name.isEmpty() || list_->item(row)->data(nameRole) != name)) --row;
  markRow(row >= courseRows_ ? row : -1, hidesTitle);
}

void Sidebar::markRow(int marked, bool hidesTitle) {
  const int before = std::exchange(marked_, -1);
  list_->clearSelection();
  for (int row = 0, heading = 0; row < list_->count(); ++row) {
    QListWidgetItem* item = list_->item(row);
    if (isHeading(item)) {
      heading = row;
      continue;
    }
    const bool isMarked = row == marked;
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
  for (int row = std::max(marked_, courseRows_ - 1) + direction;
       row >= courseRows_ && row < list_->count() - assignmentRows_; row += direction) {
    if (QString name = list_->item(row)->data(nameRole).toString(); !name.isEmpty()) return name;
  }
  return {};
}

}  // namespace locklab::ui
