#include "plan_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "hivelink/detail/text.hpp"
#include "output.hpp"

namespace hivelink::cli {
namespace {

namespace json = boost::json;

constexpr std::array operations{Operation::create, Operation::alter, Operation::replace, Operation::drop};
constexpr std::array risks{Risk::safe, Risk::breaking, Risk::destructive};

std::string subject(const Difference& difference) {
  const bool is_column = difference.aspect == Aspect::column || difference.aspect == Aspect::column_comment;
  std::string text(name_of(difference.aspect));
  if (difference.name.empty()) return text;
  return text + ' ' + (is_column ? detail::quote_identifier(difference.name) : detail::quote_string(difference.name));
}

std::string indented(const std::string& text) {
  return fmt::to_string(fmt::join(detail::split(text, '\n'), "\n        "));
}

class Painter {
 public:
  // `sign` is +, - or ~.
  void line(std::string_view indent, char sign, const std::string& text, std::string_view mark = {}) const {
    const std::string body = detail::printable(fmt::format("{}{} {}", indent, sign, text));
    const std::string tail = mark.empty() ? "" : fmt::format("  [{}]", mark);
    if (!colour_) return print(body + tail + '\n');
    const int colour = sign == '+' ? 32 : sign == '-' ? 31 : 33;
    print(fmt::format("\033[{}m{}\033[0m\033[{}m{}\033[0m\n", colour, body, mark == "safe" ? 2 : 1, tail));
  }

  void difference(const Difference& difference) const {
    const auto& [aspect, name, before, after, risk] = difference;
    const std::string_view mark = risk == Risk::safe ? "" : name_of(risk);
    if (aspect == Aspect::query) {
      line("    ", '-', "query: " + indented(*before));
      line("    ", '+', "query: " + indented(*after), mark);
    } else if (before && after) {
      line("    ", '~', fmt::format("{}: {} -> {}", subject(difference), *before, *after), mark);
    } else {
      line("    ", after ? '+' : '-', fmt::format("{}: {}", subject(difference), after ? *after : *before), mark);
    }
  }

  void change(const Change& change) const {
    const Operation operation = change.operation;
    line("",
         operation == Operation::create  ? '+'
         : operation == Operation::alter ? '~'
                                         : '-',
         fmt::format("{} {}", name_of(operation), describe(change.type, change.path)),
         fmt::format("{}{}", name_of(change.risk), change.refusal ? ", would be refused" : ""));
    for (const Difference& item : change.differences) difference(item);
  }

 private:
  bool colour_ = use_colour();
};

// Such as "2 to create, 1 to drop"; what does not occur is left out.
template <typename Enum, std::size_t Size>
std::string counted(const Plan& plan, const std::array<Enum, Size>& values, Enum Change::* field,
                    std::string_view word) {
  std::vector<std::string> parts;
  for (const Enum value : values) {
    const auto count = std::ranges::count(plan.changes, value, field);
    if (count != 0) parts.push_back(fmt::format("{} {}{}", count, word, name_of(value)));
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

json::value or_null(const std::optional<std::string>& text) { return text ? json::value(*text) : json::value(); }

json::object to_json(const Change& change, Secrets secrets) {
  json::array differences;
  for (const Difference& difference : change.differences) {
    differences.push_back(json::object{{"aspect", name_of(difference.aspect)},
                                       {"name", difference.name},
                                       {"before", or_null(difference.before)},
                                       {"after", or_null(difference.after)},
                                       {"risk", name_of(difference.risk)}});
  }
  json::value refusal;
  if (change.refusal) {
    const Diagnostic shown = secrets == Secrets::mask ? masked(*change.refusal) : *change.refusal;
    refusal = json::object{{"message", shown.message}, {"hint", shown.hint}};
  }
  return {{"operation", name_of(change.operation)}, {"type", name_of(change.type)},
          {"database", change.path.database},       {"name", change.path.name},
          {"risk", name_of(change.risk)},           {"differences", std::move(differences)},
          {"refusal", std::move(refusal)}};
}

}  // namespace

void print_plan(const Plan& plan) {
  if (plan.changes.empty()) return print(fmt::format("No changes; {} unchanged.\n", plan.unchanged));
  const Painter painter;
  for (const Change& change : plan.changes) painter.change(change);
  print(fmt::format("\nPlan: {} ({}); {} unchanged.\n", counted(plan, operations, &Change::operation, "to "),
                    counted(plan, risks, &Change::risk, ""), plan.unchanged));
}

void print_plan_json(const Plan& plan, const std::set<const Change*>* made, Secrets secrets) {
  print("{\"changes\":[");
  for (const Change& change : plan.changes) {
    json::object object = to_json(change, secrets);
    if (made != nullptr) object.emplace("applied", made->contains(&change));
    print((&change == plan.changes.data() ? "\n" : ",\n") + json::serialize(object));
  }
  print(fmt::format("],\"unchanged\":{}}}\n", plan.unchanged));
}

}  // namespace hivelink::cli
