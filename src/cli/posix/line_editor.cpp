#include "cli/line_editor.hpp"

#include <poll.h>
#include <unistd.h>

#include <clocale>
#include <cstdio>

namespace gradstep::cli {

LineEditor::LineEditor() {
  constexpr int lines_remembered = 100;
  // In the plain C locale, libedit would drop a pasted "−".
  std::setlocale(LC_CTYPE, "C.UTF-8");
  editor_.reset(el_init("gradstep", stdin, stdout, stderr));
  HistEvent event;
  history(history_.get(), &event, H_SETSIZE, lines_remembered);
  el_set(editor_.get(), EL_HIST, history, history_.get());
  el_set(editor_.get(), EL_EDITOR, "emacs");
  el_set(editor_.get(), EL_SIGNAL, 1);
  el_set(
      editor_.get(), EL_PROMPT, +[](EditLine*) { return "> "; });
}

std::optional<std::string> LineEditor::read() {
  // The terminal has finished a line that was typed ahead. libedit would lose a Ctrl-D there.
  if (pollfd typed{STDIN_FILENO, POLLIN, 0}; poll(&typed, 1, 0) > 0) {
    constexpr std::size_t longest_terminal_line = 4096;
    std::string ahead(longest_terminal_line, '\0');
    const ssize_t size = ::read(STDIN_FILENO, ahead.data(), ahead.size());
    if (size <= 0) return std::nullopt;
    return ahead.substr(0, static_cast<std::size_t>(size));
  }
  int count = 0;
  const char* line = el_gets(editor_.get(), &count);
  if (line == nullptr) return std::nullopt;
  HistEvent event;
  history(history_.get(), &event, H_ENTER, line);
  return line;
}

}  // namespace gradstep::cli
