// Any text is a symbol, and is either refused as a formula or prints as one that means the same.
#include "formula/parse.hpp"
#include "formula/print.hpp"
#include "formula/symbol.hpp"
#include "fuzzing.hpp"
#include "problem/load.hpp"

using namespace gradstep;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const Source source = fuzzing::source_from(data, size);
  const Span whole = span_at(0, size);
  formula::look_of_symbol(source.text);
  try {
    problem::parse_ask(source.text, whole);
  } catch (const Error& error) {
    fuzzing::check_error(error, source);
  }
  try {
    const formula::Definition definition = formula::parse_definition(source.text, whole);
    if (!definition.name.text.empty()) formula::look_of_name(definition.name.text);
    const std::string printed = formula::print(definition.formula);
    fuzzing::require(formula::print(formula::parse(printed)) == printed, "printing is stable");
  } catch (const Error& error) {
    fuzzing::check_error(error, source);
  }
  return 0;
}
