#include "common/widgets.hpp"

#include <QPainter>

#include <QStyle>
#include <QVariant>

namespace locklab::ui {
namespace {

QBoxLayout* boxOf(QBoxLayout::Direction direction, std::initializer_list<Part> parts, int spacing) {
  auto* box = new QBoxLayout(direction);
  box->setSpacing(spacing);
  box->setContentsMargins(0, 0, 0, 0);
  for (const Part& part : parts) {
    if (part.widget != nullptr) {
      box->addWidget(part.widget, part.stretch);
    } else if (part.layout != nullptr) {
      box->addLayout(part.layout, part.stretch);
    } else {
      box->addStretch(part.stretch);
    }
  }
  return box;
}

}  // namespace

QString plainTip(const QString& text) {
  return text.isEmpty()
             ? text
             : QStringLiteral("<p>%1</p>").arg(text.toHtmlEscaped().replace('\n', "<br>"));
}

QString plainCaption(QString text) {
  return text.replace('&', "&&");
}

void setTone(QWidget* widget, Tone tone) {
  constexpr std::array names{"", "question", "good", "bad"};
  const QString name = QLatin1String(names.at(static_cast<std::size_t>(tone)));
  if (widget->property("tone").toString() == name) return;
  widget->setProperty("tone", name);
  widget->style()->unpolish(widget);
  widget->style()->polish(widget);
  widget->update();
}

void keepRoomWhenHidden(QWidget* widget) {
  QSizePolicy policy = widget->sizePolicy();
  policy.setRetainSizeWhenHidden(true);
  widget->setSizePolicy(policy);
}

QLabel* makeLabel(const char* role, const QString& text) {
  auto* label = new QLabel;
  label->setTextFormat(Qt::PlainText);
  label->setProperty("role", role);
  label->setText(text);
  return label;
}

QLabel* makeParagraph(const char* role, const QString& text) {
  QLabel* label = makeLabel(role, text);
  label->setWordWrap(true);
  label->setAlignment(Qt::AlignLeft | Qt::AlignTop);
  label->setMinimumWidth(1);
  return label;
}

QPushButton* makeButton(const char* name, const QString& text, const char* role) {
  auto* button = new QPushButton(text);
  button->setObjectName(name);
  button->setProperty("role", role);
  button->setFocusPolicy(Qt::TabFocus);
  return button;
}

QFrame* makePanel() {
  auto* panel = new QFrame;
  panel->setProperty("role", "panel");
  return panel;
}

QScrollArea* makeScrolling(QWidget* content) {
  auto* area = new QScrollArea;
  content->setProperty("plain", true);
  area->setWidget(content);
  area->setWidgetResizable(true);
  area->setFrameShape(QFrame::NoFrame);
  area->setFocusPolicy(Qt::NoFocus);
  area->viewport()->setAutoFillBackground(false);
  content->setAutoFillBackground(false);
  return area;
}

QBoxLayout* row(std::initializer_list<Part> parts, int spacing) {
  return boxOf(QBoxLayout::LeftToRight, parts, spacing);
}

QBoxLayout* column(std::initializer_list<Part> parts, int spacing) {
  return boxOf(QBoxLayout::TopToBottom, parts, spacing);
}

QWidget* holding(QWidget* widget, QLayout* layout, int sides, int ends) {
  layout->setContentsMargins(sides, ends, sides, ends);
  widget->setLayout(layout);
  return widget;
}

QWidget* panelOf(QLayout* layout) {
  return holding(makePanel(), layout, 10, gap);
}

QWidget* captioned(const QString& caption, QWidget* content) {
  return panelOf(column({makeLabel("caption", caption), {content, 1}}, 2));
}

void share(QSplitter& splitter, int firstShare, int secondShare) {
  // Far more than there is, so that the splitter scales both down in proportion.
  splitter.setSizes({firstShare * 100, secondShare * 100});
}

QSplitter* splitting(Qt::Orientation orientation, QWidget* first, int firstShare, QWidget* second,
                     int secondShare) {
  auto* splitter = new QSplitter(orientation);
  splitter->setHandleWidth(gap);
  splitter->setChildrenCollapsible(false);
  splitter->addWidget(first);
  splitter->addWidget(second);
  share(*splitter, firstShare, secondShare);
  return splitter;
}

ElidedLabel::ElidedLabel(const char* role) {
  setTextFormat(Qt::PlainText);
  setProperty("role", role);
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
}

void ElidedLabel::setWholeText(const QString& text) {
  setText(text);
  setToolTip(plainTip(text));
}

void ElidedLabel::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setPen(palette().color(foregroundRole()));
  painter.drawText(rect(), static_cast<int>(alignment()),
                   fontMetrics().elidedText(text(), Qt::ElideRight, width()));
}

}  // namespace locklab::ui
