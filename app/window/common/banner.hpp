#pragma once

#include "common/widgets.hpp"
#include "common/workspace.hpp"

namespace locklab::ui {

/// The one place where a view speaks: a headline, a sentence or two, and what to do next.
class Banner : public QFrame {
 public:
  struct Offer {
    const char* name;
    QString text;
    std::function<void()> action;
  };

  explicit Banner(const Look& look);

  void say(Tone tone, const QString& headline, const QString& body, const QString& aside = {},
           std::vector<Offer> offers = {});
  void fail(const QString& headline, const QString& why, std::vector<Offer> offers = {});
  /// The `why` of a failure that it is showing.
  const QString& failure() const { return failure_; }

 private:
  QLabel* headline_ = makeParagraph("headline");
  QLabel* body_ = makeParagraph("body");
  QLabel* aside_ = makeLabel("faint");
  std::array<QPushButton*, 2> buttons_{};
  std::vector<Offer> offers_;
  QString failure_;
};

/// The button at the end of a lesson.
Banner::Offer onwardOffer(Workspace& workspace, const Scenario& lesson);

/// An error's message, which starts small and has no full stop, as a sentence.
QString asSentence(QString message);
/// With a space between them where the language has one. Empty ones are left out.
QString asSentences(const QStringList& sentences);

}  // namespace locklab::ui
