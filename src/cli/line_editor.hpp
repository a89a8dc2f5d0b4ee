// Reads lines from the terminal, with editing and history, through libedit.
#pragma once

#include <histedit.h>

#include <memory>
#include <optional>
#include <string>

namespace gradstep::cli {

class LineEditor {
 public:
  LineEditor();

  /// Nothing at the end of the input.
  std::optional<std::string> read();

 private:
  std::unique_ptr<History, void (*)(History*)> history_{history_init(), history_end};
  std::unique_ptr<EditLine, void (*)(EditLine*)> editor_{nullptr, el_end};
};

}  // namespace gradstep::cli
