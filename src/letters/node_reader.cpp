// Names, numbers and calls. The primitives are in node_kernels.cpp.
#include "letters/node_reader.hpp"

#include "algebra/read.hpp"
#include "number/digits.hpp"

namespace gradstep::letters {

using algebra::Tensor;
using algebra::Term;
using algebra::Terms;
using plan::Node;
using plan::NodeId;
using plan::Op;

Term NodeReader::axis(std::size_t variable, std::size_t length) {
  return length == 1 ? Term() : algebra_.index(variable, symbols_.size(length));
}

Terms NodeReader::axes_of(const number::Shape& shape, std::size_t first_variable) {
  Terms axes;
  for (const std::size_t length : shape) {
    if (length > 1) axes.push_back(axis(first_variable + axes.size(), length));
  }
  return axes;
}

Term NodeReader::sample_of(NodeId id) {
  return axis(0, symbols_.plan.count(graph_[id].samples));
}

Term NodeReader::at(NodeId id, Terms indices) {
  std::erase(indices, Term());
  return reindexed(read(id), axes_of(graph_[id].shape), indices);
}

Tensor NodeReader::tensor(NodeId id) {
  Tensor result{read(id), axes_of(graph_[id].shape)};
  if (const Term sample = sample_of(id)) result.axes.insert(result.axes.begin(), sample);
  return result;
}

Term NodeReader::read(NodeId id) {
  if (const auto known = terms_.find(id); known != terms_.end()) return known->second;
  const Term term = unread(id);
  return terms_[id] = term;
}

Term NodeReader::unread(NodeId id) {
  const Node& node = graph_[id];
  switch (node.op) {
    case Op::Literal:
    case Op::Numbers: return numbers(node);
    case Op::Pi: return algebra_.call("pi", {});
    case Op::Reference: return reference(id);
    case Op::Call: return call(id);
    case Op::View: return reshaped(node.inputs[0], node.shape, axes_of(node.shape));
    case Op::Concat: {
      Terms entries;
      for (const NodeId part : node.inputs)
        std::ranges::copy(entries_of(part), std::back_inserter(entries));
      return from_entries(entries, id);
    }
    default: return kernel(id);
  }
}

Term NodeReader::reference(NodeId id) {
  const plan::EquationId named = graph_.equation_of(id);
  const plan::Equation& equation = graph_.equations[named];
  if (equation.is_part && equation.role != plan::Role::State) return read(equation.definition);
  if (equation.role == plan::Role::Setting && equation.name == "N") {
    const number::Real* count = graph_.literal_of(equation.definition);
    if (count != nullptr)
      return symbols_.size(static_cast<std::size_t>(count->whole().value_or(1)));
  }
  Terms indices = axes_of(graph_[id].shape);
  if (const Term sample = sample_of(id)) indices.insert(indices.begin(), sample);
  return symbols_.quantity(named).name.at(indices);
}

Term NodeReader::numbers(const Node& node) {
  const Quantity* letter = node.op == Op::Numbers ? symbols_.letter_at(node.index) : nullptr;
  if (letter != nullptr) return letter->name.at(axes_of(node.shape));
  require_listable(node.shape, node.span);
  const auto& all = node.op == Op::Numbers ? symbols_.stand_in.numeric.numbers : graph_.literals;
  Terms entries;
  for (const number::Real& value : std::span(all).subspan(node.index, node.size())) {
    constexpr int more_digits = 60;
    const std::string text =
        node.text.empty() ? print_operand(value, {}, more_digits).text : std::string(node.text);
    entries.push_back(algebra_.number(algebra::rational_of(text)));
    if (!algebra::is_whole(entries.back()->number)) symbols_.style.decimals = true;
  }
  return from_entries(entries, node.shape, node.span);
}

Term NodeReader::whole(NodeId id) {
  const Terms indices = axes_of(graph_[id].shape, first_inner);
  Term all = at(id, indices);
  for (std::size_t i = indices.size(); i-- > 0;) all = algebra::whole(indices[i], all);
  return all;
}

Term NodeReader::indexed(const plan::Call& call) {
  const number::Shape& shape = graph_[call.args[0]].shape;
  Terms indices;
  std::size_t kept = 0;
  for (std::size_t i = 0; i < shape.size(); ++i) {
    if (shape[i] == 1) continue;
    indices.push_back(i + 1 < call.args.size() ? read(call.args[i + 1]) : axis(++kept, shape[i]));
  }
  return at(call.args[0], indices);
}

/// Empty for a call that is as well read from its expansion.
Term NodeReader::written_call(NodeId id, const std::string& function) {
  const plan::Call& call = graph_.call_of(id);
  const Terms axes = axes_of(graph_[id].shape);
  const std::string unprimed = function.substr(0, function.find('\''));
  if (symbols_.structure.letter(unprimed) != nullptr &&
      symbols_.structure.own_function(unprimed) != nullptr) {
    return algebra_.call(function, {read(call.args[0])});
  }
  if (unprimed == "gelu") return algebra_.call(function, {read(call.args[0])});
  if (symbols_.structure.own_function(unprimed) != nullptr) return {};

  if (function == "sum" && call.args.size() == 3) {
    const auto count =
        static_cast<std::size_t>(graph_.literal_of(call.args[2])->whole().value_or(1));
    if (count == 1) return {};
    const Term index = terms_[call.args[1]] = axis(first_named + open_sums_++, count);
    const Term body = read(call.args[0]);
    --open_sums_;
    symbols_.style.indexed_sizes.push_back(index[0]);
    return total(index, body);
  }
  if (function == "eye") return axes.empty() ? algebra_.number(1) : delta(axes[0], axes[1]);
  if (call.args.size() != 1) return {};
  const NodeId x = call.args[0];
  if (graph_.size(x) == 1) return function == "inverse" ? power(read(x), -1) : Term();
  if (function == "inverse") return algebra_.call(function, {whole(x), axes[0], axes[1]});
  if (function == "diag") {
    return axes.size() == 1 ? at(x, {axes[0], axes[0]})
                            : delta(axes[0], axes[1]) * at(x, {axes[0]});
  }
  if (function != "trace" && function != "softmax") return {};
  Terms inner = axes_of(graph_[x].shape);
  const Term k = inner.back() = algebra_.index(first_inner, inner.back()[0]);
  if (function == "trace") return total(k, at(x, {k, k}));
  return algebra_.call(function, {algebra::whole(k, at(x, inner)), axes.back()});
}

Term NodeReader::call(NodeId id) {
  const plan::Call& call = graph_.call_of(id);
  const auto of_arguments = [&](const std::string& function) {
    Terms args;
    for (const NodeId arg : call.args) args.push_back(read(arg));
    return algebra_.call(function, std::move(args));
  };
  if (call.has_own_derivative() && call.function->adjoint.empty()) {
    return of_arguments(std::string(call.function->name()));
  }
  const formula::Kind kind = call.look ? call.look->kind : formula::Kind::Word;
  if (kind == formula::Kind::Compare) return of_arguments(call.look->text);
  const auto is_number = [&](NodeId index) { return graph_.size(index) == 1; };
  if (kind == formula::Kind::Index &&
      std::all_of(call.args.begin() + 1, call.args.end(), is_number)) {
    return indexed(call);
  }
  const Term term = kind == formula::Kind::Call ? written_call(id, call.look->text) : Term();
  return term ? term : reshaped(call.shown, graph_[id].shape, axes_of(graph_[id].shape));
}

}  // namespace gradstep::letters
