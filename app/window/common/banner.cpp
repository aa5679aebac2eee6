#include "common/banner.hpp"

#include "base/sentences.hpp"

namespace locklab::ui {

Banner::Banner(const Look& look) {
  setProperty("role", "panel");
  setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
  headline_->setObjectName("headline");
  body_->setObjectName("body");
  aside_->setObjectName("aside");
  aside_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  for (std::size_t index = 0; index < buttons_.size(); ++index) {
    buttons_.at(index) = makeButton("", {});
    connect(buttons_.at(index), &QPushButton::clicked, this, [this, index] {
      const auto action = offers_.at(index).action;  // It may well replace the offers.
      action();
    });
  }
  holding(this,
          row({{column({headline_, body_, {}}, 2), 1},
               column({aside_, row({{}, buttons_[0], buttons_[1]}), {}}, 6)},
              16),
          14, gap);
  // Room for two lines always, so that the page does not jump from step to step.
  const auto reserve = [this, &look] {
    body_->setMinimumHeight(2 * QFontMetrics(look.font(14)).lineSpacing() + 1);
  };
  connect(&look, &Look::changed, this, reserve);
  reserve();
  say(Tone::plain, {}, {});
}

void Banner::say(Tone tone, const QString& headline, const QString& body, const QString& aside,
                 std::vector<Offer> offers) {
  failure_.clear();
  setTone(this, tone);
  setTone(headline_, tone);
  headline_->setText(headline);
  body_->setText(body);
  aside_->setText(aside);
  offers_ = std::move(offers);
  for (std::size_t index = 0; index < buttons_.size(); ++index) {
    const bool offered = index < offers_.size();
    buttons_.at(index)->setObjectName(offered ? offers_[index].name : "");
    if (offered) buttons_.at(index)->setText(plainCaption(offers_[index].text));
    buttons_.at(index)->setVisible(offered);
  }
}

void Banner::fail(const QString& headline, const QString& why, std::vector<Offer> offers) {
  say(Tone::bad, headline, asSentence(why), {}, std::move(offers));
  failure_ = why;
}

Banner::Offer onwardOffer(Workspace& workspace, const Scenario& lesson) {
  const auto goOn = [&workspace, lesson] { workspace.goOnFrom(lesson); };
  if (workspace.onCourse || lesson.cure.empty())
    return {"nextLesson", Workspace::tr("Next lesson"), goOn};
  return {"cure", Workspace::tr("See the cure"), goOn};
}

QString asSentence(QString message) {
  // A path or a name at the start keeps its spelling.
  const QString first = message.section(' ', 0, 0);
  if (!first.isEmpty() &&
      std::ranges::all_of(first, [](QChar letter) { return letter.isLetter(); })) {
    message[0] = message[0].toUpper();
  }
  if (message.isEmpty() || QStringLiteral(".?。？").contains(message.back())) return message;
  return Workspace::tr("%1.", "a message as a sentence").arg(message);
}

QString asSentences(const QStringList& sentences) {
  Names pieces;
  for (const QString& sentence : sentences) {
    if (!sentence.isEmpty()) pieces.push_back(sentence.toStdString());
  }
  return qt(joinedSentences(pieces));
}

}  // namespace locklab::ui
