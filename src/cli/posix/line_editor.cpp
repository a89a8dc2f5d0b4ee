// Reads lines from the terminal, with editing and history, through libedit.
#include <histedit.h>
#include <unistd.h>

#include <clocale>
#include <cstdio>
#include <memory>

#include "cli/system.hpp"

namespace gradstep::cli {
namespace {

struct LineEditor {
  LineEditor() {
    constexpr int lines_remembered = 100;
    // In the plain C locale, libedit would drop a pasted "−". The second name is macOS's.
    if (std::setlocale(LC_CTYPE, "C.UTF-8") == nullptr) std::setlocale(LC_CTYPE, "UTF-8");
    editor.reset(el_init("gradstep", stdin, stdout, stderr));
    HistEvent event;
    history(earlier.get(), &event, H_SETSIZE, lines_remembered);
    el_set(editor.get(), EL_HIST, history, earlier.get());
    el_set(editor.get(), EL_EDITOR, "emacs");
    el_set(editor.get(), EL_SIGNAL, 1);
    el_set(
        editor.get(), EL_PROMPT, +[](EditLine*) { return "> "; });
  }

  std::unique_ptr<History, void (*)(History*)> earlier{history_init(), history_end};
  std::unique_ptr<EditLine, void (*)(EditLine*)> editor{nullptr, el_end};
};

}  // namespace

std::optional<std::string> read_edited_line() {
  static const LineEditor lines;
  // The terminal has finished a line that was typed ahead. libedit would lose a Ctrl-D there.
  if (wait_for_input(STDIN_FILENO, 0)) {
    constexpr std::size_t longest_terminal_line = 4096;
    std::string ahead(longest_terminal_line, '\0');
    const ssize_t size = ::read(STDIN_FILENO, ahead.data(), ahead.size());
    if (size <= 0) return std::nullopt;
    return ahead.substr(0, static_cast<std::size_t>(size));
  }
  int count = 0;
  const char* line = el_gets(lines.editor.get(), &count);
  if (line == nullptr) return std::nullopt;
  HistEvent event;
  history(lines.earlier.get(), &event, H_ENTER, line);
  return line;
}

}  // namespace gradstep::cli
