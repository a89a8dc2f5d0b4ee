// Slips in the shapes and counts of an architecture. Each rewrites the formulas that are printed.
#include <fmt/format.h>

#include <algorithm>

#include "base/spelling.hpp"
#include "check/rewriting.hpp"
#include "formula/search.hpp"

namespace gradstep::check {
namespace {

using problem::Count;
using Convention = problem::Architecture::Convention;

bool asks_for(const StatedProblem& stated, std::string_view function) {
  return std::ranges::any_of(stated.plan.questions, [&](const plan::Question& question) {
    return formula::calls(question.formula, function);
  });
}

bool has_layer_with(const StatedProblem& stated, std::string_view key) {
  const auto& network = stated.structure.architecture;
  return network &&
         std::ranges::any_of(network->stated.find("layers")->items, [&](const Json& layer) {
           return std::ranges::any_of(
               layer.items, [&](const Json& member) { return same_name(member.key.text, key); });
         });
}

/// Rewrites each part of the formulas on one topic.
Ways recounting(const StatedProblem& stated, Count::Topic topic, Expr (*change)(const Expr&),
                std::string detail = {}) {
  const auto recount = [=](problem::Structure& structure) {
    if (!structure.architecture) return;
    structure.architecture =
        problem::recounted(*structure.architecture, [=](Count::Topic about, const Expr& formula) {
          return about == topic ? change(formula) : formula;
        });
  };
  return only_if(stated.structure.architecture.has_value(),
                 {{{.structure = recount}, std::move(detail)}});
}

Expr with_value(const Expr& formula, std::string_view name, int value) {
  return changed(formula, [&](const Expr& part) {
    return part->kind == Kind::Name && part->text == name ? formula::numeral(value) : part;
  });
}

std::size_t sizes_in(const Expr& term) {
  std::size_t count = term->kind == Kind::Name ? 1 : 0;
  for (const Expr& arg : term->args) count += sizes_in(arg);
  return term->kind == Kind::Power ? 2 * count : count;
}

/// A matrix of weights is a product of sizes, and a vector of biases has just one.
Expr without_biases(const Expr& formula) {
  if (formula->kind == Kind::Name) return formula::numeral(0);
  return changed(formula, [](const Expr& part) {
    const bool adds_biases =
        part->kind == Kind::Add && sizes_in(part[0]) > 1 && sizes_in(part[1]) == 1;
    return adds_biases ? part[0] : part;
  });
}

Ways no_bias_count(const StatedProblem& stated) {
  return recounting(stated, Count::Topic::Parameters, without_biases);
}

Ways no_input_channels(const StatedProblem& stated) {
  return recounting(stated, Count::Topic::Parameters,
                    [](const Expr& formula) { return with_value(formula, "C_in", 1); });
}

Ways no_padding(const StatedProblem& stated) {
  const auto on_one_side = [](const Expr& formula) {
    return changed(formula, [](const Expr& part) {
      return part->kind == Kind::Multiply && part[1]->text == "P" ? part[1] : part;
    });
  };
  return recounting(stated, Count::Topic::Shape,
                    [](const Expr& formula) { return with_value(formula, "P", 0); }) +
         recounting(stated, Count::Topic::Shape, on_one_side, "It was added on one side only.");
}

Ways no_stride(const StatedProblem& stated) {
  return recounting(stated, Count::Topic::Shape,
                    [](const Expr& formula) { return with_value(formula, "S", 1); });
}

Ways no_first_window(const StatedProblem& stated) {
  return recounting(stated, Count::Topic::Shape, [](const Expr& formula) {
    const bool adds_one = formula->kind == Kind::Add && formula[1]->text == "1";
    return adds_one ? formula[0] : formula;
  });
}

/// Changes the sizes that layers have on one topic. Later layers do not see the change.
Ways reordering(const StatedProblem& stated,
                void (*change)(problem::CountedLayer&, bool is_keras)) {
  const auto reorder = [change](problem::Structure& structure) {
    if (!structure.architecture) return;
    const bool is_keras = structure.architecture->convention == Convention::Keras;
    for (problem::CountedLayer& layer : structure.architecture->layers) change(layer, is_keras);
  };
  return only_if(stated.structure.architecture.has_value(), {{{.structure = reorder}}});
}

Ways other_channel_order(const StatedProblem& stated, bool under_keras) {
  const auto turn = [](problem::CountedLayer& layer, bool is_keras) {
    problem::Sizes& shape = layer.results[Count::Topic::Shape];
    if (shape.size() < 3 && !layer.results.contains(Count::Topic::ReceptiveField)) return;
    std::rotate(shape.begin(), is_keras ? shape.end() - 1 : shape.begin() + 1, shape.end());
  };
  const auto& network = stated.structure.architecture;
  return only_if(network && (network->convention == Convention::Keras) == under_keras,
                 reordering(stated, turn));
}

Ways inputs_first(const StatedProblem& stated) {
  return only_if(asks_for(stated, "weight_shape"),
                 reordering(stated, [](problem::CountedLayer& layer, bool) {
                   const auto weights = layer.results.find(Count::Topic::Weights);
                   if (weights != layer.results.end())
                     std::swap(weights->second[0], weights->second[1]);
                 }));
}

/// Takes a letter as 1 in every formula, if some layer has the option behind it.
Ways ignoring(const StatedProblem& stated, std::string_view option, std::string_view letter) {
  const auto recount = [letter](problem::Structure& structure) {
    if (!structure.architecture) return;
    structure.architecture = problem::recounted(
        *structure.architecture,
        [letter](Count::Topic, const Expr& formula) { return with_value(formula, letter, 1); });
  };
  return only_if(has_layer_with(stated, option), {{{.structure = recount}}});
}

Ways one_gate(const StatedProblem& stated) {
  const auto single = [](const Expr& formula) {
    if (!mentions(formula, "n_h") || formula->kind != Kind::Multiply) return formula;
    const Expr times = changed(formula[0], [](const Expr& part) {
      return part->kind == Kind::Number ? formula::numeral(1) : part;
    });
    return formula::combine(Kind::Multiply, {times, formula[1]});
  };
  return only_if(has_layer_with(stated, "gru") || has_layer_with(stated, "lstm"),
                 recounting(stated, Count::Topic::Parameters, single));
}

Ways other_library(const StatedProblem& stated) {
  const auto& network = stated.structure.architecture;
  if (!network || !(has_layer_with(stated, "rnn") || has_layer_with(stated, "gru") ||
                    has_layer_with(stated, "lstm")))
    return {};
  const auto with_biases = [](const char* biases) {
    const auto change = [biases](Count::Topic topic, const Expr& formula) {
      return changed(formula, [&](const Expr& part) {
        const bool adds_biases = topic == Count::Topic::Parameters && part->kind == Kind::Add &&
                                 sizes_in(part[1]) == 1 && mentions(part[1], "n_h");
        return adds_biases ? formula::combine(Kind::Add, {part[0], formula::parse(biases)}) : part;
      });
    };
    return [change](problem::Structure& structure) {
      if (structure.architecture)
        structure.architecture = problem::recounted(*structure.architecture, change);
    };
  };
  return {{{.structure = with_biases("n_h")}, "Yours has one, as in most textbooks."},
          {{.structure = with_biases("2*n_h")}, "Yours has two, as in PyTorch."}};
}

Ways no_output_projection(const StatedProblem& stated) {
  const auto three = [](const Expr& formula) {
    return changed(formula, [&](const Expr& part) {
      return part->text == "4" && mentions(formula, "d") ? formula::numeral(3) : part;
    });
  };
  return only_if(has_layer_with(stated, "attention") || has_layer_with(stated, "transformer"),
                 recounting(stated, Count::Topic::Parameters, three));
}

Ways not_transposed(const StatedProblem& stated) {
  const auto shrink = [](const Expr& formula) {
    if (formula->kind != Kind::Add || formula::calls(formula, "floor") || !mentions(formula, "S"))
      return formula;
    const char* size = mentions(formula, "H") ? "H" : mentions(formula, "W") ? "W" : "L";
    return formula::parse(fmt::format("floor(({} + 2*P - K)/S) + 1", size));
  };
  return only_if(has_layer_with(stated, "conv_transpose"),
                 recounting(stated, Count::Topic::Shape, shrink));
}

Ways one_position(const StatedProblem& stated) {
  const auto once = [](const Expr& formula) {
    return changed(formula, [](const Expr& part) {
      return part->kind == Kind::Name && lists("H_out W_out L_out H_in W_in L_in T", part->text)
                 ? formula::numeral(1)
                 : part;
    });
  };
  return only_if(asks_for(stated, "multiplications"),
                 recounting(stated, Count::Topic::Multiplications, once));
}

Ways other_variance(const StatedProblem& stated) {
  const auto by_inputs = [](const Expr& formula) {
    return formula::combine(Kind::Divide, {formula[0], formula[1][0]});
  };
  const auto halved = [](const Expr& formula) {
    return formula::combine(Kind::Divide, {formula::numeral(1), formula[1]});
  };
  const auto plain = [](const Expr& formula) {
    return formula::combine(Kind::Divide, {formula::numeral(1), formula[1][0]});
  };
  return only_if(asks_for(stated, "xavier_variance"),
                 recounting(stated, Count::Topic::XavierVariance, by_inputs, "Yours is He's.") +
                     recounting(stated, Count::Topic::XavierVariance, plain,
                                "Yours is 1/fan-in, which some courses call Xavier's.")) +
         only_if(asks_for(stated, "he_variance"),
                 recounting(stated, Count::Topic::HeVariance, halved,
                            "Yours lacks the 2 that makes up for ReLU."));
}

Ways last_batch_dropped(const StatedProblem& stated) {
  return only_if(asks_for(stated, "update_count") || asks_for(stated, "epoch_count"),
                 {{row_of("ceil", [](catalog::Function& row) { row.stable = "floor(z)"; })}});
}

constexpr Slip count_table[] = {
    {"no-bias-count", 87, "The biases were not counted. Each unit or filter has one.",
     "What does each unit or filter learn besides its weights?", no_bias_count},
    {"no-input-channels", 81,
     "A filter was counted for one input channel. It has weights for every one.",
     "How deep is one filter?", no_input_channels},
    {"no-padding", 80, "The padding was left out of the output's size.",
     "How large is the input once it is padded?", no_padding},
    {"channels-last", 72, "The channels were written last. In this problem they come first.",
     "In which order does the problem write the axes of its input?",
     [](const StatedProblem& stated) { return other_channel_order(stated, false); }},
    {"channels-first", 72, "The channels were written first. In Keras they come last.",
     "In which order does the problem write the axes of its input?",
     [](const StatedProblem& stated) { return other_channel_order(stated, true); }},
    {"inputs-first", 72,
     "The weights' shape was written with the inputs first. Here each output has a row.",
     "Which side of W meets the input in W x?", inputs_first},
    {"not-transposed", 72,
     "The size was worked out as for an ordinary convolution. A transposed one spreads its input "
     "out.",
     "Does this layer shrink its input or enlarge it?", not_transposed},
    {"no-dilation", 72,
     "The dilation was left out. It makes a kernel of K span D(K - 1) + 1 inputs.",
     "How far apart are the inputs that the kernel meets?",
     [](const StatedProblem& stated) { return ignoring(stated, "dilation", "D"); }},
    {"no-groups", 72,
     "Each filter was given every input channel. It sees only those of its own group.",
     "How many channels does one filter see?",
     [](const StatedProblem& stated) { return ignoring(stated, "groups", "G"); }},
    {"one-direction", 72,
     "Only one direction was counted. Each has its own weights and its own output.",
     "How many times does the layer go through the sequence?",
     [](const StatedProblem& stated) { return ignoring(stated, "bidirectional", "n_dir"); }},
    {"one-gate", 72, "One set of weights was counted. A GRU has three, and an LSTM four.",
     "How many gates and candidates have weights of their own?", one_gate},
    {"biases-a-gate", 72, "Libraries differ in how many biases a gate has.",
     "Whose count does the problem ask for?", other_library},
    {"no-output-projection", 72,
     "Queries, keys and values were counted, but not the matrix that joins the heads.",
     "What happens to the heads' results?", no_output_projection},
    {"one-position", 72, "Each weight was counted once. It is used at every position.",
     "How often is each weight used for one sample?", one_position},
    {"other-variance", 72, "Xavier's variance is 2/(fan-in + fan-out), and He's is 2/fan-in.",
     "Which of the layer's sizes does this initialization use?", other_variance},
    {"last-batch-dropped", 72,
     "An epoch's last, smaller batch was not counted. It makes an update too.",
     "What happens to the samples that are left over?", last_batch_dropped},
    {"no-first-window", 61,
     "The window's moves were counted, but not its first position, which is the formula's + 1.",
     "How many outputs are there if the window cannot move at all?", no_first_window},
    {"no-stride", 53, "The window was moved by 1, not by its stride.",
     "How far does the window move each time?", no_stride},
};

}  // namespace

std::span<const Slip> counting_slips() {
  return count_table;
}

}  // namespace gradstep::check
