#include <tock/core/detail/json_document.hpp>

#include "core_support.hpp"
#include "dynamic_plan.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <string>

namespace tock {
namespace detail {
namespace {

Presence presence_of(TermUsage usage) noexcept {
  if (usage == TermUsage::read_optional || usage == TermUsage::write_optional) return Presence::any;
  return usage == TermUsage::without ? Presence::excluded : Presence::required;
}

std::optional<Reach> reach_of(TermUsage usage) noexcept {
  switch (usage) {
    case TermUsage::with:
    case TermUsage::without:
    case TermUsage::include_hidden: return std::nullopt;
    case TermUsage::added: return Reach::added;
    case TermUsage::changed: return Reach::changed;
    case TermUsage::read_resource:
    case TermUsage::write_resource: return Reach::resource;
    case TermUsage::read_events: return Reach::events_read;
    case TermUsage::send_events: return Reach::events_sent;
    default: return Reach::own_row;
  }
}

Result<void> add_term(DynamicTerm term, const Permits& permits, DynamicPlan& plan) {
  const auto [type, usage] = term;
  plan.given.push_back(term);
  if (usage == TermUsage::include_hidden) {
    plan.terms.push_back({nullptr, Presence::hidden_too});
    return {};
  }
  if (type == nullptr || usage > TermUsage::send_events)
    return Error{.code = ErrorCode::invalid_argument, .detail = "a term has no type, or no usage"};
  const std::optional<Reach> reach = reach_of(usage);
  if (writes(usage) && !permits.may_mutate(*type)) return forbidden_to_mutate(*type);
  if (type->kept_by != nullptr && reach) return invalid(*type, "a mirror can only be in With or Without here");
  if (usage == TermUsage::send_events && type->lifetime.construct == nullptr)
    return invalid(*type, "the event has no default value");
  if (reach) {
    const auto is_same = [&](const Access& other) {
      return other.reach == *reach && same_type(*other.type, *term.type);
    };
    if (std::ranges::any_of(plan.accesses, is_same)) return invalid(*type, "two terms take this type");
    plan.accesses.push_back({type, *reach, writes(usage) || usage == TermUsage::send_events});
  }
  if (usage > TermUsage::include_hidden) return {};
  const Presence presence = presence_of(usage);
  const bool is_change = usage == TermUsage::added || usage == TermUsage::changed;
  plan.terms.push_back(
      {type, type->kept_by != nullptr ? Presence::any : presence, {}, is_change ? *reach : Reach::own_row});
  if (is_change || (presence != Presence::any && (type->sparse || type->kept_by != nullptr)))
    plan.row_filters.push_back(term);
  return {};
}

std::string_view trimmed(std::string_view text) noexcept {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(" \t\r\n") + 1 - first);
}

/// Commas inside angle brackets belong to their item.
std::vector<std::string_view> items_in(std::string_view list) {
  std::vector<std::string_view> items;
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t i = 0; i < list.size(); ++i) {
    depth += (list[i] == '<' ? 1 : 0) - (list[i] == '>' ? 1 : 0);
    if (list[i] != ',' || depth != 0) continue;
    items.push_back(trimmed(list.substr(start, i - start)));
    start = i + 1;
  }
  items.push_back(trimmed(list.substr(start)));
  return items;
}

bool take_prefix(std::string_view& text, std::string_view prefix) noexcept {
  if (!text.starts_with(prefix)) return false;
  text = trimmed(text.substr(prefix.size()));
  return true;
}

class TermParser {
 public:
  explicit TermParser(const World& world) noexcept : world_{&world} {}

  Result<void> parse(std::string_view term) {
    const std::string_view bare = term.starts_with("tock::") ? term.substr(std::string_view{"tock::"}.size()) : term;
    if (bare == "IncludeHidden") {
      terms.push_back({nullptr, TermUsage::include_hidden});
      return {};
    }
    constexpr std::array<std::pair<std::string_view, TermUsage>, 7> wrappers{
        {{"With<", TermUsage::with},
         {"Without<", TermUsage::without},
         {"Added<", TermUsage::added},
         {"Changed<", TermUsage::changed},
         {"Resource<", TermUsage::write_resource},
         {"EventReader<", TermUsage::read_events},
         {"EventWriter<", TermUsage::send_events}}};
    for (const auto& [start, usage] : wrappers) {
      if (bare.starts_with(start) && bare.ends_with('>'))
        return parse_inside(bare.substr(start.size(), bare.size() - start.size() - 1), usage);
    }
    const bool is_const = take_prefix(term, "const ");
    if (!term.ends_with('*')) return add(term, is_const ? TermUsage::read : TermUsage::write);
    return add(trimmed(term.substr(0, term.size() - 1)),
               is_const ? TermUsage::read_optional : TermUsage::write_optional);
  }

  std::vector<DynamicTerm> terms;

 private:
  Result<void> parse_inside(std::string_view list, TermUsage usage) {
    const bool takes_several = usage == TermUsage::with || usage == TermUsage::without;
    for (std::string_view name : takes_several ? items_in(list) : std::vector{trimmed(list)}) {
      const bool only_reads = usage == TermUsage::write_resource && take_prefix(name, "const ");
      if (Result<void> added = add(name, only_reads ? TermUsage::read_resource : usage); !added) return added;
    }
    return {};
  }

  Result<void> add(std::string_view name, TermUsage usage) {
    const ComponentType* type = world_->find_type(name);
    // The stable name of `tock::ChildOf` has no namespace.
    if (std::string_view bare = name; type == nullptr && take_prefix(bare, "tock::")) type = world_->find_type(bare);
    if (type == nullptr) {
      return Error{
          .code = ErrorCode::invalid_argument,
          .detail = "the world knows no type " + in_quotes(name) +
                    ". A term is T, const T, T*, IncludeHidden, or With, Without, Added, Changed, Resource, "
                    "EventReader or EventWriter of T. T is the stable name of a declared type that is not a mirror"};
    }
    terms.push_back({type, usage});
    return {};
  }

  const World* world_;
};

/// A typed system's body, and a query's terms.
class DynamicBody final : public SystemBody {
 public:
  DynamicBody(std::unique_ptr<SystemBody> typed, DynamicQuery query)
      : SystemBody{typed->traits()},
        typed_{std::move(typed)},
        query_{std::move(query)},
        terms_{traits_.terms.begin(), traits_.terms.end()},
        accesses_{traits_.accesses.begin(), traits_.accesses.end()} {
    const DynamicPlan& plan = Internals::of(query_);
    if (traits_.per_entity) terms_.insert(terms_.end(), plan.terms.begin(), plan.terms.end());
    for (Access access : plan.accesses) {
      if (traits_.per_entity) check_lanes(access);
      if (!traits_.per_entity && access.reach == Reach::own_row) access.reach = Reach::any_entity;
      accesses_.push_back(access);
    }
    if (terms_.size() > max_terms) fault_ = "a system has at most 64 parameters and terms";
    traits_.terms = terms_;
    traits_.accesses = accesses_;
    traits_.fault = fault_;
  }

  void run(const Chunk& chunk, const Context& context) override {
    Context with_query = context;
    with_query.dynamic_query = &Internals::of(query_);
    typed_->run(chunk, with_query);
  }

 private:
  /// The rules of `check_lane_safety`.
  void check_lanes(const Access& access) {
    const std::string name{access.type->name};
    if (access.writes && access.reach == Reach::resource)
      fault_ = "lanes would race. A per-entity system cannot write the resource " + name;
    for (const Access& typed : access.reach == Reach::own_row ? typed_->traits().accesses : std::span<const Access>{}) {
      if (typed.type != nullptr && !same_type(*typed.type, *access.type)) continue;
      if (typed.reach == Reach::own_row) fault_ = "a parameter and a term both take " + name;
      if (typed.reach == Reach::any_entity && access.writes)
        fault_ = "lanes would race. A per-entity system that writes " + name + " cannot look it up, nor take the World";
    }
  }

  std::unique_ptr<SystemBody> typed_;
  DynamicQuery query_;
  std::vector<Term> terms_;
  std::vector<Access> accesses_;
  std::string fault_;
};

}  // namespace

std::unique_ptr<SystemBody> with_dynamic_terms(std::unique_ptr<SystemBody> typed, const DynamicQuery& query) {
  return std::make_unique<DynamicBody>(std::move(typed), query);
}

}  // namespace detail

Result<DynamicQuery> DynamicQuery::make(std::span<const DynamicTerm> terms, const Permits& permits) {
  constexpr std::size_t most_terms = 32;
  if (terms.size() > most_terms)
    return Error{.code = ErrorCode::invalid_argument,
                 .detail = "a query has at most " + std::to_string(most_terms) + " terms"};
  auto plan = std::make_shared<detail::DynamicPlan>();
  for (const DynamicTerm& term : terms) {
    if (Result<void> added = detail::add_term(term, permits, *plan); !added) return std::move(added).error();
  }
  return DynamicQuery{std::move(plan)};
}

Result<DynamicQuery> DynamicQuery::parse(const World& world, std::string_view text, const Permits& permits) {
  detail::TermParser parser{world};
  for (const std::string_view term :
       detail::trimmed(text).empty() ? std::vector<std::string_view>{} : detail::items_in(text)) {
    if (Result<void> parsed = parser.parse(term); !parsed) return std::move(parsed).error();
  }
  return make(parser.terms, permits);
}

std::span<const DynamicTerm> DynamicQuery::terms() const noexcept { return plan_->given; }

Result<void> DynamicQuery::visit_matches(World& world, FunctionRef<const DynamicRow&> visit) const {
  for (const detail::Access& access : plan_->accesses) {
    if (access.reach != detail::Reach::own_row && access.reach != detail::Reach::resource)
      return detail::invalid(*access.type, "only a system can use Added, Changed and events");
  }
  return plan_->visit_matches(world, nullptr, visit);
}

}  // namespace tock
