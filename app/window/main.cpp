#include <QApplication>
#include <QCommandLineParser>
#include <QLoggingCategory>
#include <QRegularExpression>
#include <QScreen>
#include <QSettings>
#include <QSvgRenderer>
#include <iostream>

#include "base/embedded.hpp"
#include "base/language.hpp"
#include "formats/course.hpp"
#include "redis/endpoint.hpp"
#include "shell/dialogs.hpp"
#include "shell/screenshot.hpp"
#include "shell/window_keeper.hpp"

namespace locklab::ui {
namespace {

struct Main {
  Q_DECLARE_TR_FUNCTIONS(Main)
};

// There is no application yet, and so no translator for `tr`.
void addOptions(QCommandLineParser& parser) {
  parser.setApplicationDescription(
      qt(translated("Runs Redis locks on a real Redis and shows where they break.")));
  parser.addHelpOption();
  parser.addVersionOption();
  parser.addPositionalArgument("file",
                               qt(translated("A lesson, course or assignment by its name or file, "
                                             "a folder of lessons, a trace or a lock file.")),
                               "[FILE]");
  parser.addOptions({
      {"redis-server", qt(translated("The redis-server to start.")), "PATH",
       qt(ServerProgram().path)},
      {"view", qt(translated("The page to open: {}.", listed(pageNames(), "or"))), "PAGE"},
      {"size", qt(translated("The window's size, such as 1280x720.")), "WxH"},
      {"lang",
       qt(translated("The language, in place of the locale's: {}.", listed(languageTags(), "or"))),
       "LANGUAGE"},
      {"dark", qt(translated("Use the dark colours."))},
      {"present", qt(translated("Open the presenter's view."))},
      {"screenshot", qt(translated("Save a picture of the window, and quit.")), "FILE"},
      {"at", qt(translated("The step to show in the screenshot.")), "STEP"},
  });
}

QSize sizeFrom(const QString& text) {
  const auto match = QRegularExpression(R"(^(\d{3,4})[xX×](\d{3,4})$)").match(text.trimmed());
  if (!match.hasMatch())
    throw InputError(
        translated("--size must be a width and a height from 100 to 9999, such as 1280x720"));
  return {match.captured(1).toInt(), match.captured(2).toInt()};
}

QIcon programIcon() {
  QPixmap picture(128, 128);
  picture.fill(Qt::transparent);
  QPainter painter(&picture);
  QSvgRenderer(QByteArrayView(findEmbedded("assets/locklab.svg").value_or("")).toByteArray())
      .render(&painter);
  return painter.end() ? QIcon(picture) : QIcon();
}

void rememberLook(MainWindow& window) {
  Look& look = window.workspace().look;
  QObject::connect(&look, &Look::changed, &window, [&look] {
    QSettings().setValue("dark", look.isDark());
    QSettings().setValue("scale", look.scale());
  });
}

int runWindow(WindowKeeper& keeper, const QString& file, std::optional<Page> page) {
  MainWindow& window = keeper.window();
  rememberLook(window);
  QObject::connect(&keeper, &WindowKeeper::replaced, &keeper,
                   [&keeper] { rememberLook(keeper.window()); });
  QApplication::setWindowIcon(programIcon());
  // A window as large as the screen has no room left for its title bar.
  const bool fillsScreen = window.height() >= window.screen()->availableSize().height();
  fillsScreen ? window.showMaximized() : window.show();
  if (file.isEmpty() && !page) {
    window.resume();
  } else {
    window.openLesson(qt(openingLesson()));
  }
  if (page) window.showPage(*page);
  if (!file.isEmpty()) window.files().open(file);
  if (window.unsavedWork().takeFromLastLaunch()) {
    showMessage(&window, Main::tr("Lock Lab was stopped while it had unsaved work."),
                Main::tr("The work was kept: see File → Bring back unsaved work."));
  }
  const int status = QApplication::exec();
  // Closing the window asks about unsaved work, but a signal cannot.
  keeper.window().unsavedWork().keepForNextLaunch();
  return status;
}

void choosePlatform(bool unseen) {
  if (!qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) return;
  if (unseen) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    // Qt remarks on what a real screen would have; none of it matters to a picture.
    QLoggingCategory::setFilterRules("default.warning=false");
  } else if (qEnvironmentVariableIsEmpty("DISPLAY") &&
             qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY")) {
    throw LabError(translated("there is no display to open the window on; locklab-cli needs none"));
  }
}

int runProgram(int argc, char** argv) {
  // Read before Qt looks for a display, which neither a screenshot nor --help needs.
  Names words = takeArguments(argc, argv);
  const bool languageIsGiven = chooseLanguage(words);
  QCommandLineParser parser;
  addOptions(parser);
  QStringList arguments;
  for (const std::string& argument : words) arguments << QString::fromLocal8Bit(argument.c_str());
  if (!parser.parse(arguments)) throw InputError(parser.errorText().toStdString());
  if (parser.positionalArguments().size() > 1)
    throw InputError(translated("give one file at most"));
  if (parser.isSet("at") && !parser.isSet("screenshot"))
    throw InputError(translated("--at goes with --screenshot"));
  const bool unseen = parser.isSet("screenshot") || parser.isSet("help") ||
                      parser.isSet("help-all") || parser.isSet("version");
  choosePlatform(unseen);
  StopSignals stopSignals;
  QApplication application(argc, argv);
  stopSignals.listen(application);
  QApplication::setOrganizationName("locklab");
  QApplication::setApplicationName("locklab");
  QApplication::setApplicationVersion(LOCKLAB_VERSION);
  QApplication::setDesktopFileName("app.locklab.LockLab");
  QApplication::setStyle("Fusion");
  if (const CatalogueTranslator translator; unseen) parser.process(arguments);
  if (const std::string tag = WindowKeeper::rememberedLanguage();
      !languageIsGiven && !unseen && !tag.empty())
    setLanguage(tag);

  std::optional<Page> page;
  if (parser.isSet("view"))
    page = static_cast<Page>(choose("page", parser.value("view").toStdString(), pageNames()));
  WindowKeeper keeper({parser.value("redis-server").toStdString()});
  MainWindow& window = keeper.window();
  window.resize(parser.isSet("size")
                    ? sizeFrom(parser.value("size"))
                    : QSize(1600, 900).boundedTo(unseen ? QSize(1600, 900)
                                                        : window.screen()->availableSize()));
  Look& look = window.workspace().look;
  if (parser.isSet("dark") || (!unseen && QSettings().value("dark").toBool())) look.setDark(true);
  look.setPresenting(parser.isSet("present"));
  const QString file = parser.positionalArguments().value(0);
  if (unseen) {
    saveScreenshot(window,
                   {file.isEmpty() ? qt(openingLesson()) : file, page, parser.value("at"),
                    parser.value("screenshot")},
                   stopSignals);
    return 0;
  }
  if (const double scale = QSettings().value("scale", 1).toDouble();
      scale > 0 && scale != look.scale())
    look.setScale(scale);
  return runWindow(keeper, file, page);
}

}  // namespace
}  // namespace locklab::ui

int main(int argc, char** argv) {
  try {
    return locklab::ui::runProgram(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "locklab: " << locklab::printable(locklab::causeOf(error)) << '\n';
    return dynamic_cast<const locklab::InputError*>(&error) != nullptr ? 2 : 3;
  }
}
