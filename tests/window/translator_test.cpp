#include <gtest/gtest.h>

#include <QCoreApplication>

#include "common/catalogue_translator.hpp"
#include "support/in_language.hpp"

namespace locklab::test {
namespace {

TEST(WindowLanguage, TrReadsTheCatalogueOfTheCurrentLanguage) {
  const ui::CatalogueTranslator translator;
  const auto shown = [](const char* english, const char* context = nullptr) {
    return QCoreApplication::translate("AnyClass", english, context).toStdString();
  };
  EXPECT_EQ(shown("Critical section"), "Critical section");
  const InLanguage chinese("zh-CN");
  EXPECT_EQ(shown("Critical section"), "临界区");
  EXPECT_EQ(shown("step", "a mode"), "单步");
  EXPECT_EQ(shown("not in the catalogue"), "not in the catalogue");
}

}  // namespace
}  // namespace locklab::test
