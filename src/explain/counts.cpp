#include "explain/counts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/size.hpp"
#include "base/text.hpp"
#include "catalog/functions.hpp"
#include "formula/print.hpp"

namespace gradstep::explain {
namespace {

using document::Calculation;
using document::Facts;
using document::Prose;
using document::Section;
using formula::Expr;
using problem::Architecture;
using problem::CountAsk;
using problem::CountedLayer;
using Topic = problem::Count::Topic;

/// A topic that the asks call for, and for which layers.
struct Wanted {
  const CountAsk* ask = nullptr;
  bool has_all = false;
  std::set<std::string> layers;

  Topic topic() const { return ask->topic; }
  bool has(std::size_t layer) const { return has_all || layers.contains(std::to_string(layer)); }
};
using CountAsks = std::vector<Wanted>;

/// The last layer that an ask needs: the one that it names, or all for a total.
std::size_t last_needed(const Expr& expr, std::size_t layers) {
  std::size_t last = 0;
  for (const Expr& arg : expr->args) last = std::max(last, last_needed(arg, layers));
  if (expr->kind != formula::Kind::Call || problem::find_count_ask(expr->text) == nullptr)
    return last;
  return expr->args.empty() ? layers : to_size(as_whole(expr[0]->text).value_or(0));
}

/// A receptive field builds on those of all earlier layers.
void collect_layers(const Expr& expr, Wanted& wanted) {
  for (const Expr& arg : expr->args) collect_layers(arg, wanted);
  if (expr->kind != formula::Kind::Call || problem::find_count_ask(expr->text) != wanted.ask)
    return;
  if (expr->args.empty() || wanted.topic() == Topic::ReceptiveField) {
    wanted.has_all = true;
  } else {
    wanted.layers.insert(expr[0]->text);
  }
}

/// 3 × 32 × 32. With letters it is a list, since c × h × w would be printed as the product chw.
Expr sizes_in_print(const problem::Sizes& sizes) {
  Expr shape = sizes[0].expr();
  const bool is_in_numbers = std::ranges::all_of(
      sizes, [](const problem::Size& size) { return size.whole().has_value(); });
  std::vector<Expr> axes = {shape};
  for (std::size_t i = 1; i < sizes.size(); ++i) {
    axes.push_back(sizes[i].expr());
    shape = formula::combine(formula::Kind::Multiply, {shape, axes.back()});
  }
  return is_in_numbers || sizes.size() == 1
             ? shape
             : formula::combine(formula::Kind::List, std::move(axes));
}

/// "channels C, height H, ...", each letter once.
Prose letters_of_counts(const Architecture& network, const CountAsks& asked) {
  std::vector<std::string_view> letters;
  for (const CountedLayer& layer : network.layers) {
    for (const std::string_view letter : split(layer.letters, ';')) {
      if (!letter.empty() && std::ranges::count(letters, letter) == 0) letters.push_back(letter);
    }
  }
  Prose words;
  for (const std::string_view letter : letters) {
    const std::size_t space = letter.rfind(' ');
    words.emplace_back(fmt::format("{}{} ", words.empty() ? "" : ", ", letter.substr(0, space)));
    words.emplace_back(formula::name(std::string(letter.substr(space + 1))));
  }
  if (!words.empty() && std::ranges::count(asked, Topic::ReceptiveField, &Wanted::topic) > 0) {
    words.emplace_back("; receptive field R so far, and jump J between neighbours in input pixels");
  }
  return words;
}

/// Formula, substitution and result, without a stage that only repeats the next.
Calculation count_line(const problem::Count& count) {
  Calculation line{formula::word(count.name)};
  const Expr result = count.result.expr();
  if (!count.formula->args.empty()) line.terms.push_back({count.formula});
  if (formula::print(count.substitution) != formula::print(result))
    line.terms.push_back({count.substitution});
  line.terms.push_back({result});
  return line;
}

Section layer_section(const CountedLayer& layer, std::size_t number, const CountAsks& asked,
                      solution::Solution& solution) {
  const bool is_activation = catalog::find_activation(layer.description()) != nullptr;
  Section section{Section::Kind::Stage,
                  capitalized((is_activation ? "activation, " : "") + layer.description())};
  for (const Wanted& wanted : asked) {
    if (!wanted.has(number)) continue;
    const CountAsk* ask = wanted.ask;
    for (const problem::Count& count : layer.working) {
      if (count.topic != ask->topic) continue;
      section.blocks.emplace_back(count_line(count));
      solution.lines.push_back({0, fmt::format("Layer {}", number), count.name, count.formula,
                                count.substitution, formula::print(count.result.expr())});
    }
    if (const auto sizes = layer.results.find(ask->topic);
        ask->is_shape && sizes != layer.results.end()) {
      section.blocks.emplace_back(
          Calculation{formula::word(std::string(ask->heading)), {{sizes_in_print(sizes->second)}}});
    }
  }
  return section;
}

Section network_section(const Architecture& network, const CountAsks& asked) {
  document::Table summary{.header = {{"layer"}, {"kind"}}};
  for (const Wanted& wanted : asked) summary.header.push_back({std::string(wanted.ask->heading)});
  for (const CountedLayer& layer : network.layers) {
    std::vector<Prose> row = {{formula::numeral(summary.rows.size() + 1)}, {layer.kind}};
    for (const Wanted& wanted : asked) {
      const auto sizes = layer.results.find(wanted.topic());
      const bool is_shown = sizes != layer.results.end() && wanted.has(summary.rows.size() + 1);
      row.push_back(is_shown ? Prose{sizes_in_print(sizes->second)} : Prose{});
    }
    summary.rows.push_back(std::move(row));
  }
  Section section{Section::Kind::Part, "The whole network"};
  section.blocks.emplace_back(std::move(summary));
  for (const Wanted& wanted : asked) {
    const CountAsk* ask = wanted.ask;
    const auto has_it = [&](const CountedLayer& layer) {
      return layer.results.contains(ask->topic);
    };
    if (!ask->has_total || !wanted.has_all || !std::ranges::all_of(network.layers, has_it))
      continue;
    std::vector<Expr> terms;
    for (const CountedLayer& layer : network.layers) {
      if (const problem::Size& size = layer.results.at(ask->topic)[0]; size != 0)
        terms.push_back(size.expr());
    }
    if (terms.size() < 2) continue;
    Expr sum = terms[0];
    for (std::size_t i = 1; i < terms.size(); ++i)
      sum = formula::combine(formula::Kind::Add, {sum, terms[i]});
    section.blocks.emplace_back(count_line({ask->topic, std::string(ask->heading),
                                            formula::word(""), sum, network.total(ask->topic)}));
  }
  return section;
}

}  // namespace

void write_counts(const Architecture& network, std::span<const Expr> asks, solution::Detail detail,
                  solution::Solution& solution) {
  CountAsks asked;
  for (const CountAsk& ask : problem::count_asks()) {
    const bool is_usual = ask.topic == Topic::Parameters || ask.topic == Topic::ReceptiveField;
    Wanted wanted{&ask,
                  ask.topic == Topic::Shape || (is_usual && detail == solution::Detail::Full)};
    for (const Expr& each : asks) collect_layers(each, wanted);
    if (wanted.has_all || !wanted.layers.empty()) asked.push_back(std::move(wanted));
  }
  std::vector<Section>& sections = solution.document.sections;
  Section opening{.blocks = {Facts{"Input", {}, {sizes_in_print(network.input)}}}};
  if (network.convention != Architecture::Convention::Textbook) {
    opening.blocks.emplace_back(Facts{"Counted",
                                      {},
                                      {network.convention == Architecture::Convention::Keras
                                           ? "as in Keras, with any channels last"
                                           : "as in PyTorch"}});
  }
  if (Prose letters = letters_of_counts(network, asked); !letters.empty()) {
    opening.blocks.emplace_back(Facts{"Letters", {}, std::move(letters)});
  }
  sections.push_back(std::move(opening));
  std::size_t last = detail == solution::Detail::Full ? network.layers.size() : 0;
  for (const Expr& each : asks) last = std::max(last, last_needed(each, network.layers.size()));
  for (std::size_t i = 0; i < last; ++i) {
    sections.push_back(layer_section(network.layers[i], i + 1, asked, solution));
  }
  if (last == network.layers.size()) sections.push_back(network_section(network, asked));
}

std::string count_in_brief(const Expr& call) {
  const CountAsk& ask = *problem::find_count_ask(call->text);
  const std::string_view heading = ask.topic == Topic::Shape ? "output shape" : ask.heading;
  return call->args.empty() ? std::string(heading)
                            : fmt::format("{} of layer {}", heading, call[0]->text);
}

}  // namespace gradstep::explain
