// A symbol taken apart, so that all its indices share one subscript and a hat sits on its letter.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "formula/expr.hpp"
#include "formula/symbol.hpp"

namespace gradstep::render {

/// It points into the tree that it was made from. Any other formula is a core without layers.
class Symbol {
 public:
  /// Inside a look, a name is drawn whole; elsewhere it is drawn as `look_of_name` says.
  Symbol(formula::Expr expr, bool in_look) : core(std::move(expr)), is_in_look(in_look) {
    while (peel()) {
    }
    std::ranges::reverse(layers);
  }

  bool has(formula::Kind kind) const {
    return std::ranges::any_of(layers, [&](const auto* layer) { return layer->kind == kind; });
  }

  formula::Expr core;
  std::vector<const formula::Node*> layers;  ///< Subscripts, marks and accents, from the inside.
  bool is_in_look;

 private:
  bool peel() {
    using formula::Kind;
    const Kind kind = core->kind;
    if (kind == Kind::Subscript || kind == Kind::Superscript || kind == Kind::Accent) {
      layers.push_back(core.operator->());
    } else if (kind != Kind::Name) {
      return false;
    } else if (core->args.empty()) {
      if (is_in_look || core->text.size() == 1 || !formula::greek_letter(core->text).empty())
        return false;
      core = look_ = formula::look_of_name(core->text);
      return is_in_look = true;
    }
    is_in_look = is_in_look || kind == Kind::Name;
    core = formula::Expr(core[0]);
    return true;
  }

  formula::Expr look_;  ///< Keeps alive the layers that came from the spelling of a name.
};

}  // namespace gradstep::render
