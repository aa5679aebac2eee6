#pragma once

#include <QBoxLayout>
#include <QFrame>
#include <QLabel>
#include <QPushButton>
#include <QScrollArea>
#include <QSplitter>

// Small builders for the widgets that the style sheet knows by role and tone.
namespace locklab::ui {

enum class Tone : std::uint8_t { plain, question, good, bad };

inline QString qt(std::string_view text) {
  return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

/// Qt reads a tooltip as HTML, and an & in a button's text as a shortcut.
QString plainTip(const QString& text);
QString plainCaption(QString text);

void setTone(QWidget* widget, Tone tone);
void keepRoomWhenHidden(QWidget* widget);

/// A label that never takes its text for markup.
QLabel* makeLabel(const char* role, const QString& text = {});
QLabel* makeParagraph(const char* role, const QString& text = {});
/// `name` is how tests and screen readers find it.
QPushButton* makeButton(const char* name, const QString& text, const char* role = "");
QFrame* makePanel();
QScrollArea* makeScrolling(QWidget* content);

/// A widget or a layout, with its share of the room; an empty one is a spring.
struct Part {
  Part() : stretch(1) {}
  Part(QWidget* item, int part = 0) : widget(item), stretch(part) {}
  Part(QLayout* item, int part = 0) : layout(item), stretch(part) {}

  QWidget* widget = nullptr;
  QLayout* layout = nullptr;
  int stretch;
};

constexpr int gap = 8;
QBoxLayout* row(std::initializer_list<Part> parts, int spacing = gap);
QBoxLayout* column(std::initializer_list<Part> parts, int spacing = gap);
/// Gives the widget the layout, with margins.
QWidget* holding(QWidget* widget, QLayout* layout, int sides = 0, int ends = 0);
QWidget* panelOf(QLayout* layout);
/// A panel with a caption over its content.
QWidget* captioned(const QString& caption, QWidget* content);
/// Two widgets with a handle between them, sharing the room as given until it is dragged.
QSplitter* splitting(Qt::Orientation orientation, QWidget* first, int firstShare, QWidget* second,
                     int secondShare);

void share(QSplitter& splitter, int firstShare, int secondShare);

/// One line that shortens itself to fit, with the whole text as its tooltip.
class ElidedLabel : public QLabel {
 public:
  explicit ElidedLabel(const char* role);
  void setWholeText(const QString& text);

 protected:
  void paintEvent(QPaintEvent* event) override;
};

}  // namespace locklab::ui
