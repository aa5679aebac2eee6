#include "common/catalogue_translator.hpp"

#include <QCoreApplication>
#include <QLibraryInfo>
#include <QLocale>

#include "base/language.hpp"

namespace locklab::ui {

CatalogueTranslator::CatalogueTranslator() {
  QCoreApplication::installTranslator(this);
  followLanguage();
}

void CatalogueTranslator::followLanguage() {
  const QLocale locale(QString::fromStdString(currentLanguage()));
  QCoreApplication::removeTranslator(&qtOwn_);
  if (qtOwn_.load(locale, "qtbase", "_", QLibraryInfo::path(QLibraryInfo::TranslationsPath)))
    QCoreApplication::installTranslator(&qtOwn_);
}

// The class is left out of the look-up, so that one sentence has one translation everywhere.
QString CatalogueTranslator::translate(const char* /*className*/, const char* english,
                                       const char* context, int /*count*/) const {
  const std::string text = translation(english, context);
  return text == english ? QString() : QString::fromStdString(text);
}

}  // namespace locklab::ui
