// The man page and the completions, in the programs that read them.
#include <gmock/gmock.h>

#include <filesystem>
#include <map>

#include "app/cli/command_table.h"
#include "base/text.h"
#include "support/process.h"

namespace pmu::test {
namespace {

using testing::HasSubstr;

const std::string kUsageFiles = PMU_SOURCE_DIR "/deploy/usage/pmu-exporter.";

TEST(UsageFiles, AreThoseThatTheProgramPrints) {
  const TempTree fresh;
  ASSERT_EQ(run({PMU_SOURCE_DIR "/scripts/render-usage", PMU_EXPORTER, fresh.root()}).status, 0);
  const Outcome difference = run({"diff", "-r", PMU_SOURCE_DIR "/deploy/usage", fresh.root()});
  EXPECT_EQ(difference.status, 0) << "run scripts/render-usage " PMU_EXPORTER "\n"
                                  << difference.out;
}

TEST(UsageFiles, AreInstalledWhereManAndTheShellsLook) {
  const TempTree prefix;
  const Outcome installed =
      run({"cmake", "--install", std::filesystem::path{PMU_EXPORTER}.parent_path(), "--component",
           "Unspecified", "--prefix", prefix.root()});
  ASSERT_EQ(installed.status, 0) << installed.err;
  for (const auto& [kind, place] : {std::pair{"1", "man/man1/pmu-exporter.1"},
                                    {"bash", "bash-completion/completions/pmu-exporter"},
                                    {"zsh", "zsh/site-functions/_pmu-exporter"},
                                    {"zsh", "zsh/vendor-completions/_pmu-exporter"},
                                    {"fish", "fish/vendor_completions.d/pmu-exporter.fish"}}) {
    EXPECT_TRUE(content_of(prefix.path("share/") + place) == content_of(kUsageFiles + kind))
        << place;
  }
}

TEST(ManPage, ShowsEveryCommandAndFlagAsItIsTyped) {
  const Outcome page = run({"env", "LC_ALL=C.UTF-8", "MANWIDTH=200", "man", "--warnings=w",
                            "--local-file", kUsageFiles + "1"});
  ASSERT_EQ(page.status, 0) << page.err;
  EXPECT_EQ(page.err, "");
  for (const CommandEntry& entry : command_table()) {
    for (const std::string& example : entry.examples) EXPECT_THAT(page.out, HasSubstr(example));
    const std::string help = run({PMU_EXPORTER, "help", entry.name}).out;
    for (const std::string_view line : split(help, '\n')) {
      if (!line.starts_with("  -")) continue;
      EXPECT_NE(page.out.find(words(line).front()), std::string::npos) << line;
    }
  }
}

/// An interactive shell in a terminal of its own, with the completions loaded.
class Completion : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    const std::string& shell = GetParam();
    const std::string script = content_of(kUsageFiles + shell);
    files_.write(".", {{"bashrc", script + "PS1='ready> '\n"},
                       {"functions/_pmu-exporter", script},
                       {".zshrc",
                        "fpath=(~/functions $fpath); autoload compinit; compinit -uD\n"
                        "bindkey -e; PS1='ready> '\n"},
                       {"fishrc", script + "function fish_prompt; printf 'ready> '; end\n"
                                           "set fish_autosuggestion_enabled 0\n"},
                       {"work/night.pmu", ""}});
    // fish loads no completions for a program that it cannot find.
    std::filesystem::create_symlink(PMU_EXPORTER, files_.path("pmu-exporter"));
    const std::map<std::string, std::string> commands{{"bash", "bash --rcfile ~/bashrc"},
                                                      {"zsh", "zsh -d"},
                                                      {"fish", "fish -N -C 'source ~/fishrc'"}};
    ASSERT_EQ(run({shell, "--version"}).status, 0) << "scripts/install-deps test installs it";
    tmux({"new-session", "-d", "-x", "200", "-c", files_.path("work"),
          "PATH=$HOME:$PATH exec " + commands.at(shell)});
  }

  void TearDown() override { tmux({"kill-server"}); }

  /// Presses Tab after `typed`.
  void expect_completed(const std::string& typed, const std::string& line) {
    ASSERT_TRUE(comes_to("ready>")) << screen_;
    tmux({"send-keys", "-l", "pmu-exporter " + typed + '\t'});
    EXPECT_TRUE(comes_to("ready> pmu-exporter " + line)) << line << '\n' << screen_;
    tmux({"send-keys", "C-u"});
  }

 private:
  std::string tmux(const Arguments& arguments) {
    return run(Arguments{"env", "-i", "PATH=/usr/bin:/bin", "LANG=C.UTF-8", "SHELL=/bin/sh",
                         "HOME=" + files_.root(), "tmux", "-S", files_.path("socket")} +
               arguments)
        .out;
  }

  bool comes_to(const std::string& line) {
    return eventually([&] {
      screen_ = tmux({"capture-pane", "-p"});
      // zsh and fish put = after a flag that takes a value.
      return trim(screen_).ends_with(line) || trim(screen_).ends_with(line + '=');
    });
  }

  TempTree files_;
  std::string screen_;
};

INSTANTIATE_TEST_SUITE_P(In, Completion, testing::Values("bash", "zsh", "fish"),
                         [](const auto& shell) { return shell.param; });

TEST_P(Completion, OffersCommandsFlagsChoicesAndFiles) {
  expect_completed("reco", "record");
  expect_completed("--web.listen", "--web.listen-address");
  expect_completed("--log.level wa", "--log.level warn");
  expect_completed("--engine=shared sel", "--engine=shared selftest");
  expect_completed("top --rev", "top --reverse");
  expect_completed("check --config.f", "check --config.file");
  expect_completed("check --config.file=ni", "check --config.file=night.pmu");
  expect_completed("report --format=ht", "report --format=html");
  expect_completed("report --summary ni", "report --summary night.pmu");
  expect_completed("help scr", "help scrape");
  expect_completed("record -q -- sha256s", "record -q -- sha256sum");
}

}  // namespace
}  // namespace pmu::test
