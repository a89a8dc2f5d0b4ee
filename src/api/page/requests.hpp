// The requests that a graphical front end needs besides the command line's. Each writes one JSON
// object, whose mathematics is HTML. docs/library.md has the keys.
#pragma once

#include "api/problem_options.hpp"
#include "api/session.hpp"
#include "document/document.hpp"

namespace gradstep::api {

/// The examples, and the optimizers, losses and activations with their equations.
class CatalogRequest final : public Request {
 public:
  OptionList options() override { return {}; }

 private:
  Status carry_out(Host& host) const override;
};

/// Formulas as a solution would set them.
class TypesetRequest final : public Request {
 public:
  std::vector<std::string> formulas;

  OptionList options() override {
    return {{"--formula", "FORMULA", "A formula, or name = formula; may be repeated", &formulas}};
  }

 private:
  Status carry_out(Host& host) const override;
};

/// One turn of the tutor.
class TutorRequest final : public Request {
 public:
  std::string path;
  ProblemOptions changes;
  std::string state;  ///< From the turn before; empty to begin.
  std::string line;

  OptionList options() override;

 private:
  Status carry_out(Host& host) const override;
  problem::Overrides overrides() const override { return changes.overrides(); }
};

std::string html_of(const document::Prose& prose);
std::string html_of(const document::Document& document);
std::string html_of(std::vector<document::Block> blocks);

}  // namespace gradstep::api
