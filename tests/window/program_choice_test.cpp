#include <QMessageBox>

#include "formats/trace_file.hpp"
#include "window/window_fixture.hpp"

namespace locklab::test {
namespace {

/// A lock around redis-cli. It notes each start in a file.
constexpr auto shellLock = R"sh(
echo >> "$0.starts"
while read -r verb key; do
  if [ "$verb" = acquire ]; then
    echo "trying $key"
    [ "$(redis-cli --no-auth-warning -u "$LOCKLAB_REDIS_URL" SET "$key" x NX)" = OK ] && echo acquired || echo failed
  else
    redis-cli --no-auth-warning -u "$LOCKLAB_REDIS_URL" DEL "$key" > /dev/null; echo released
  fi
done
)sh";

class ProgramChoice : public Window {
 protected:
  void answerProgramDialog(const std::string& command) {
    await([] {
      return QApplication::activeModalWidget() != nullptr &&
             QApplication::activeModalWidget()->findChild<QLineEdit*>("command") != nullptr;
    });
    find<QLineEdit>("command").setText(ui::qt(command));
    answerDialog(QDialogButtonBox::Ok);
    settle();
  }

  std::string card(const QString& name) {
    QString all;
    for (const ui::CodeView::Line& line : find<ui::CodeView>(name + ">code").lines())
      all += line.text + "\n";
    return all.toStdString();
  }

  ScratchFolder folder;
};

TEST_F(ProgramChoice, AProgramThatFailsLeavesTheLockAsItWas) {
  click("checkPage");
  auto& locks = find<QComboBox>("lock");
  QTest::keyClick(&locks, Qt::Key_End);
  answerProgramDialog("echo no such library >&2; exit 1");
  EXPECT_THAT(text("complaint"), HasSubstr("no such library"));
  answerDialog(QDialogButtonBox::Cancel);
  EXPECT_EQ(locks.currentText(), "ttl");
}

TEST_F(ProgramChoice, ItsCardHasItsCommandsAndLogAndItsTraceStartsNothing) {
  openLesson("setnx-one-winner");
  const std::string script = folder.write("lock.sh", shellLock);
  trigger("chooseProgram");
  answerProgramDialog("sh '" + script + "'");
  ASSERT_EQ(QApplication::activeModalWidget(), nullptr) << text("complaint");
  activate();
  window->view().playhead()->moveTo(window->view().playhead()->length());
  const std::string shown = card("cardA");
  EXPECT_THAT(shown, testing::AllOf(HasSubstr("// trying lock"), HasSubstr("SET lock x NX → OK")));
  trigger("save");
  EXPECT_THAT(awaitDialog<QMessageBox>().text().toStdString(), HasSubstr("save a trace"));
  answerDialog(QDialogButtonBox::Ok);

  const std::string trace = folder.write("run.json", traceText(*window->view().finishedRun()));
  launch(serverUnderTest());
  std::filesystem::remove(script + ".starts");
  window->files().open(ui::qt(trace));
  settle();
  window->view().playhead()->moveTo(window->view().playhead()->length());
  EXPECT_EQ(card("cardA"), shown);
  clickEach({"restart", "cardB>step", "checkPage", "start"});
  EXPECT_THAT(banner(), HasSubstr("never starts one"));
  EXPECT_FALSE(std::filesystem::exists(script + ".starts"));
}

}  // namespace
}  // namespace locklab::test
