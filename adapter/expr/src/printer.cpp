#include "printer.hpp"

#include <fmt/core.h>

#include <vector>

#include "functions.hpp"
#include "hivelink/detail/text.hpp"
#include "hivelink/limits.hpp"

namespace hivelink::detail::expr {
namespace {

// Here a Binding around a node is how tightly its neighbours, left and right, pull at it.
bool needs_parentheses(Binding own, Binding around) {
  return around.left > own.left || (around.right != 0 && around.right >= own.right);
}

class Printer {
 public:
  Printer(std::string& out, const Expression& tree, std::span<const Resolved> resolved, Style style,
          const Source& source)
      : out_(out),
        tree_(tree),
        resolved_(resolved),
        style_(style),
        source_(source),
        longest_(out.size() + (std::size_t{1} << 20) + 100 * tree.span().length) {}

  // Goes down the first operands in a loop, so that a long chain like a + b + c + ... takes no stack.
  void print(NodeId id, Binding around = binding::loosest) {
    const std::size_t base = open_.size();
    for (bool descending = true; descending;) {
      const Node& node = tree_.nodes[id];
      if (resolved_[id].casts > 0) around = binding::loosest;
      for (int i = 0; i < resolved_[id].casts; ++i) out_ += "CAST(";
      const bool parenthesised = needs_parentheses(binding_of(node), around);
      if (parenthesised) {
        if (++depth_ > limits::nesting) refuse("nested too deeply");
        out_ += '(';
        around = binding::loosest;
      }
      descending = starts_with_operand(node.form);
      if (descending) {
        open_.push_back({id, around, parenthesised});
        id = tree_.operands_of(node)[0].node;
        around = around_first_operand(node, around, tree_.nodes[id]);
      } else {
        whole(node, resolved_[id]);
        close({id, around, parenthesised});
      }
    }
    while (open_.size() > base) {
      const Open open = open_.back();
      open_.pop_back();
      rest(tree_.nodes[open.id], open.around);
      close(open);
    }
  }

 private:
  struct Open {
    NodeId id;
    Binding around;
    bool parenthesised;
  };

  [[nodiscard]] bool is_rewritten(const Node& node, std::string_view function) const {
    return style_ == Style::stored && node.function != nullptr && node.function->name == function;
  }

  [[nodiscard]] Binding binding_of(const Node& node) const {
    return node.form == Form::call && is_rewritten(node, "NULLIF") ? binding::atom : node.binding;
  }

  static Binding around_first_operand(const Node& node, Binding around, const Node& operand) {
    switch (node.form) {
      case Form::infix:
      case Form::in_list: return {around.left, node.binding.left};
      case Form::item:
      case Form::field:
        // Flink writes no parentheses here even where the meaning needs them.
        return operand.binding.left < binding::call.left ? binding::access : binding::loosest;
      case Form::between: return {node.binding.left, 0};
      default: return node.binding;
    }
  }

  [[noreturn]] void refuse(std::string_view why) const {
    throw LimitExceeded(fmt::format("in the form that Flink stores, this expression is {}", why),
                        "split it up; NULLIF and CASE with a value repeat their first operand",
                        source_.locate(tree_.span()));
  }

  void close(const Open& open) {
    if (open.parenthesised) {
      out_ += ')';
      --depth_;
    }
    const Resolved& resolved = resolved_[open.id];
    for (int i = 0; i < resolved.casts; ++i) out_.append(" AS ").append(resolved.cast_to).append(")");
    if (out_.size() > longest_) refuse("too long");
  }

  void list(std::span<const Operand> operands) {
    for (const Operand& operand : operands) {
      if (&operand != operands.data()) out_ += operand.lead;
      print(operand.node);
    }
  }

  void enclosed(std::string_view before, std::span<const Operand> operands, std::string_view after) {
    out_ += before;
    list(operands);
    out_ += after;
  }

  void whole(const Node& node, const Resolved& resolved) {
    const std::span<const Operand> operands = tree_.operands_of(node);
    switch (node.form) {
      case Form::name: return append_path(out_, style_ == Style::expanded ? resolved.full_name : node.path);
      case Form::niladic: out_ += node.function->name; break;
      case Form::call: return call(node, resolved);
      case Form::brackets: out_ += node.function->name; return enclosed("[", operands, "]");
      case Form::case_when: return enclosed("CASE WHEN ", operands, " END");
      case Form::prefix: out_.append(node.text).append(" "); return print(operands[0].node, node.binding);
      case Form::interval: {
        const bool simple = tree_.nodes[operands[0].node].form <= Form::name;
        enclosed(simple ? "INTERVAL " : "INTERVAL (", operands, simple ? " " : ") ");
        out_ += node.text;
        break;
      }
      case Form::difference:
        out_ += '(';
        print(operands[0].node, {0, binding::sum.left});
        out_ += " - ";
        print(operands[1].node, {binding::sum.right, 0});
        out_.append(") ").append(node.text);
        break;
      case Form::overlaps:
        enclosed("PERIOD (", tree_.operands_of(tree_.nodes[operands[0].node]), ") OVERLAPS ");
        return enclosed("PERIOD (", tree_.operands_of(tree_.nodes[operands[1].node]), ")");
      default: literal(node);
    }
  }

  void literal(const Node& node) { out_ += node.text; }

  // What follows the first operand.
  void rest(const Node& node, Binding around) {
    const std::span<const Operand> operands = tree_.operands_of(node).subspan(1);
    if (node.form == Form::item) return enclosed("[", operands, "]");
    if (node.form == Form::field) return append_identifier(out_ += '.', node.text);
    out_.append(" ").append(node.text);
    if (node.form == Form::postfix) return;
    if (node.form == Form::filter) return enclosed(" (WHERE ", operands, ")");
    if (node.form == Form::in_list) return enclosed(" (", operands, ")");
    out_ += ' ';
    if (node.form == Form::between) return bounds(operands, node.binding);
    print(operands[0].node, node.form == Form::like ? node.binding : Binding{node.binding.right, around.right});
    if (operands.size() == 2) {
      out_ += " ESCAPE ";
      print(operands[1].node, node.binding);
    }
  }

  void bounds(std::span<const Operand> operands, Binding between) {
    print(operands[0].node, {0, binding::conjunction.right});
    out_ += " AND ";
    print(operands[1].node, {0, between.right});
  }

  void function_name(const Node& node, const Resolved& resolved) {
    const Function* function = node.function;
    if (!resolved.full_name.empty())
      return append_path(out_, style_ == Style::original ? node.path : resolved.full_name);
    const bool as_spelt =
        style_ == Style::stored ? function->has(keeps_spelling) : node.quoted || !function->has(standard);
    if (as_spelt) return append_path(out_, node.path);
    out_ += function->name;
  }

  void call(const Node& node, const Resolved& resolved) {
    const std::span<const Operand> operands = tree_.operands_of(node);
    if (resolved.full_name.empty() && style_ == Style::stored) {
      if (!node.function->extracts.empty()) {
        out_.append("EXTRACT(").append(node.function->extracts);
        return enclosed(" FROM ", operands, ")");
      }
      if (is_rewritten(node, "NULLIF")) return null_if(operands);
    }
    function_name(node, resolved);
    out_.append("(").append(node.text).append(node.text.empty() ? "" : " ");
    for (const Operand& operand : operands) {
      if (&operand != operands.data()) out_ += is_rewritten(node, "SUBSTRING") ? ", " : operand.lead;
      const bool is_rounded = operands.size() == 2 && operands[1].lead == " TO ";
      print(operand.node, is_rounded ? Binding{0, binding::call.right} : binding::loosest);
    }
    out_ += ')';
  }

  void null_if(std::span<const Operand> operands) {
    out_ += "CASE WHEN ";
    print(operands[0].node, {0, binding::comparison.left});
    out_ += " = ";
    print(operands[1].node, {binding::comparison.right, 0});
    enclosed(" THEN NULL ELSE ", operands.first(1), " END");
  }

  std::string& out_;
  const Expression& tree_;
  std::span<const Resolved> resolved_;
  Style style_;
  const Source& source_;
  std::size_t longest_;
  std::size_t depth_ = 0;
  std::vector<Open> open_;
};

}  // namespace

void print(std::string& out, const Expression& tree, std::span<const Resolved> resolved, Style style,
           const Source& source, Binding around) {
  Printer(out, tree, resolved, style, source).print(tree.root(), around);
}

void append_path(std::string& out, std::span<const std::string> path) {
  for (const std::string& part : path) {
    if (&part != path.data()) out += '.';
    append_identifier(out, part);
  }
}

std::string quote_path(std::span<const std::string> path) {
  std::string text;
  append_path(text, path);
  return text;
}

}  // namespace hivelink::detail::expr
