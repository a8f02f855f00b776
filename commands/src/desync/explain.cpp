#include "explain.hpp"

#include "core_engine.hpp"
#include "core_support.hpp"
#include "format/entry.hpp"
#include "narrow.hpp"

#include <algorithm>
#include <deque>
#include <set>
#include <tuple>
#include <unordered_map>

namespace tock::detail {

namespace {

/// A moment in a tick, such as a system's position. The difference whose last possible moment is earliest counts as the
/// cause.
using Turn = std::int64_t;
constexpr Turn before_systems = -1;
constexpr Turn after_systems = SystemOutline::after_all;
constexpr Turn only_a_symptom = after_systems + 1;

class Explainer {
 public:
  Explainer(const RunAt& expected, const RunAt& actual) noexcept : expected_{expected}, actual_{actual} {}

  Difference run() {
    const bool has_states = expected_.state != nullptr && actual_.state != nullptr;
    if (has_states) {
      compare_entities();
      compare_parts(*expected_.state, *actual_.state);
      compare_parts(*actual_.state, *expected_.state);
    }
    if (expected_.head.kind == actual_.head.kind) compare_commands();
    Difference cause = suspects_.empty() ? only_hashes(has_states) : likeliest();
    cause.tick = expected_.head.tick;
    if (has_states) {
      std::map<Entity, std::string_view> names = expected_.state->names();
      names.merge(actual_.state->names());
      cause.entity_name = names[cause.entity];
    }
    for (Difference& rival : cause.rivals) rival.tick = cause.tick;
    return cause;
  }

 private:
  struct Writers {
    std::vector<std::string> systems;
    std::optional<Turn> earliest;
    std::optional<Turn> latest;  ///< Of those that name the type.
  };

  struct Suspect {
    Turn earliest;
    Turn latest;
    Difference difference;
  };

  [[nodiscard]] Difference only_hashes(bool has_states) const {
    const auto hash = [&](const FrameHead& head) {
      Bytes bytes;
      put(bytes, expected_.head.checksum != actual_.head.checksum ? head.checksum : head.strict_hash);
      return '"' + hex_of(bytes) + '"';
    };
    return {.what = has_states ? "the hashes differ" : "the hashes differ, and only a full log could say more",
            .expected = hash(expected_.head),
            .actual = hash(actual_.head)};
  }

  [[nodiscard]] Difference likeliest() const {
    const Suspect& first = *std::ranges::min_element(suspects_, {}, &Suspect::latest);
    Difference cause = first.difference;
    for (const Suspect& other : suspects_) {
      if (&other != &first && other.earliest < first.latest && other.latest < only_a_symptom)
        cause.rivals.push_back(other.difference);
    }
    return cause;
  }

  /// Null if the like of it has been offered already.
  Difference* offer(Turn latest, const char* what, std::string_view type = {}, std::optional<Turn> earliest = {}) {
    if (!offered_.emplace(latest, what, type).second) return nullptr;
    return &suspects_.emplace_back(Suspect{earliest.value_or(latest), latest, {.what = what}}).difference;
  }

  [[nodiscard]] Turn position_of(std::string_view system) const {
    for (const Contents* types : {expected_.types, actual_.types}) {
      const std::string_view row = types->only_row({PartKind::position, {std::string{system}}});
      if (!row.empty()) return ByteReader{row}.get<std::uint32_t>();
    }
    return before_systems;
  }

  const Writers& writers_of(std::string_view type) {
    const auto [found, is_new] = writers_.try_emplace(type);
    Writers& writers = found->second;
    if (!is_new) return writers;
    std::set<std::pair<Turn, std::string>> ordered;
    actual_.types->each(PartKind::writes, [&](const PartKey& key, const Rows& /*rows*/) {
      if (key.owner.size() != 1 || (key.type != type && !key.type.empty())) return;
      const Turn position = ordered.emplace(position_of(key.owner[0]), key.owner[0]).first->first;
      if (key.type == type) writers.latest = std::max(writers.latest.value_or(position), position);
    });
    for (const auto& [position, system] : ordered) writers.systems.push_back(system);
    if (writers.latest) writers.earliest = ordered.begin()->first;
    return writers;
  }

  void offer_type(std::string_view type, const SavedLayout& expected, const SavedLayout& actual) {
    Difference* const difference = offer(before_systems - 2, "a type has other fields", type);
    if (difference == nullptr) return;
    difference->component = type;
    difference->expected = string_literal(to_string(expected));
    difference->actual = string_literal(to_string(actual));
  }

  void offer_value(Turn latest, const char* what, Entity entity, std::string_view type, SavedValue expected,
                   SavedValue actual) {
    const bool no_system_ran = expected_.head.kind != RecordKind::tick;
    if (no_system_ran && expected && actual && to_string(expected.layout()) != to_string(actual.layout()))
      return offer_type(type, expected.layout(), actual.layout());
    Difference* const difference = offer(latest, what, type, writers_of(type).earliest.value_or(before_systems));
    if (difference == nullptr) return;
    difference->entity = entity;
    difference->component = type;
    difference->systems = writers_of(type).systems;
    narrow(expected, actual, *difference);
  }

  void compare_entities() {
    // Commands account for these.
    std::set<std::pair<Entity, std::string_view>> written;
    for (const RunAt* run : {&expected_, &actual_}) {
      EntryReader entries{run->entries};
      for (LogEntry entry; entries.next(entry);) {
        if (entry.kind != EntryKind::spawn && entry.kind != EntryKind::insert) continue;
        for (const LogEntry::Part& part : entry.parts) written.emplace(entry.entity, part.type);
      }
    }
    std::map<std::string_view, std::vector<std::pair<const Rows*, const SavedColumn*>>> columns;
    for (const SavedGroup& group : actual_.state->groups()) {
      for (const SavedColumn& column : group.columns) columns[column.name].emplace_back(&ids_of(group), &column);
    }
    for (const SavedGroup& group : expected_.state->groups()) {
      for (const SavedColumn& column : group.columns) columns[column.name];
    }
    for (const auto& [type, actual_columns] : columns) {
      std::unordered_map<Entity, SavedValue> actual;
      for (const auto& [ids, column] : actual_columns) {
        for (std::size_t row = 0; row < ids->count; ++row) actual.emplace(ids->entity(row), (*column)[row]);
      }
      compare_component(type, actual, written);
    }
  }

  void compare_component(std::string_view type, std::unordered_map<Entity, SavedValue>& actual,
                         const std::set<std::pair<Entity, std::string_view>>& written) {
    constexpr const char* lone = "an entity has a component in only one run";
    const Turn in_place = writers_of(type).latest.value_or(after_systems);
    for (const SavedGroup& group : expected_.state->groups()) {
      const auto column = std::ranges::find(group.columns, type, &SavedColumn::name);
      for (std::size_t row = 0; column != group.columns.end() && row < group.size(); ++row) {
        const Entity entity = group.entity(row);
        const auto other = actual.extract(entity);
        if (!other) {
          offer_value(only_a_symptom, lone, entity, type, (*column)[row], {});
        } else if (other.mapped().bytes() != (*column)[row].bytes()) {
          offer_value(written.contains({entity, type}) ? only_a_symptom : in_place, "a value differs", entity, type,
                      (*column)[row], other.mapped());
        }
      }
    }
    const auto extra = std::ranges::min_element(actual, {}, [](const auto& value) { return value.first; });
    if (extra != actual.end()) offer_value(only_a_symptom, lone, extra->first, type, {}, extra->second);
  }

  /// Goes through the parts that `one` has.
  void compare_parts(const Contents& one, const Contents& other) {
    for (const auto& [key, rows] : one.image()) {
      if (key.kind >= PartKind::type) return;
      const Rows* const twin = other.find(key);
      if (twin == nullptr || *twin != rows) compare_part(key);
    }
  }

  void compare_part(const PartKey& key) {
    const Contents& expected = *expected_.state;
    const Contents& actual = *actual_.state;
    switch (key.kind) {
      case PartKind::clock: return compare_clocks(expected.clock(), actual.clock());
      case PartKind::resource: return compare_rows(key, "a resource differs", before_systems);
      case PartKind::event_values: return compare_rows(key, "an event differs", after_systems);
      case PartKind::local: return compare_locals(key);
      case PartKind::ids: return compare_ids(key, "the rows of a table differ");
      case PartKind::next_sources: return compare_ids(key, "the order of a relation's sources differs");
      case PartKind::event_targets: return compare_ids(key, "the target of an event differs");
      case PartKind::values: return;
      default: break;
    }
    Difference* const difference =
        offer(only_a_symptom + 2,
              key.kind == PartKind::keeper ? "a keeper's storage differs" : "what systems have seen or run differs");
    if (difference == nullptr) return;
    difference->component = key.type;
    if (key.kind >= PartKind::event_cursor) difference->systems = key.owner.names();
  }

  /// Of the first row in which a part differs. Empty where there is none.
  [[nodiscard]] std::tuple<std::size_t, std::optional<std::string_view>, std::optional<std::string_view>> first_rows(
      const PartKey& key) const {
    const Rows* const left = expected_.state->find(key);
    const Rows* const right = actual_.state->find(key);
    const auto at = [](const Rows* rows, std::size_t row) {
      return rows != nullptr && row < rows->count ? std::optional{(*rows)[row]} : std::nullopt;
    };
    // Rows without bytes differ only in number, which could be huge.
    std::size_t row = left != nullptr && right != nullptr && left->width == 0 && right->width == 0
                          ? std::min(left->count, right->count)
                          : 0;
    while (at(left, row) && at(left, row) == at(right, row)) ++row;
    return {row, at(left, row), at(right, row)};
  }

  void compare_rows(const PartKey& key, const char* what, Turn without_writers) {
    const auto [row, left, right] = first_rows(key);
    const Rows* const targets =
        key.kind == PartKind::event_values ? expected_.state->find({PartKind::event_targets, {}, key.type}) : nullptr;
    const Entity target = targets != nullptr && row < targets->count
                              ? Entity::from_bits(ByteReader{(*targets)[row]}.get<std::uint64_t>())
                              : Entity{};
    offer_value(writers_of(key.type).latest.value_or(without_writers), what, target, key.type,
                left ? expected_.state->value(key.type, *left) : SavedValue{},
                right ? actual_.state->value(key.type, *right) : SavedValue{});
  }

  void compare_ids(const PartKey& key, const char* what) {
    Difference* const difference = offer(only_a_symptom + 1, what);
    if (difference == nullptr) return;
    const auto [row, left, right] = first_rows(key);
    const SavedLayout id{.kind = Kind::entity, .name = {}, .parts = {}, .size = sizeof(Entity)};
    difference->component = key.type;
    difference->field = '[' + std::to_string(row) + ']';
    narrow(left ? SavedValue(id, *left) : SavedValue{}, right ? SavedValue(id, *right) : SavedValue{}, *difference);
  }

  void compare_locals(const PartKey& key) {
    Difference* const difference =
        key.owner.size() == 1 ? offer(position_of(key.owner[0]), "a system's local differs") : nullptr;
    if (difference == nullptr) return;
    const PartKey type_key{PartKind::local_type, key.owner, key.type};
    const std::optional<SavedType> left = parse_type(expected_.state->only_row(type_key));
    const std::optional<SavedType> right = parse_type(actual_.state->only_row(type_key));
    difference->component = key.type;
    difference->systems = key.owner.names();
    narrow(left ? SavedValue(left->layout, expected_.state->only_row(key)) : SavedValue{},
           right ? SavedValue(right->layout, actual_.state->only_row(key)) : SavedValue{}, *difference);
  }

  void compare_clocks(const Contents::Clock& expected, const Contents::Clock& actual) {
    const auto compare = [&](Turn latest, const char* what, auto left, auto right) {
      if (Difference* const difference = left != right ? offer(latest, what) : nullptr) {
        difference->expected = std::to_string(left);
        difference->actual = std::to_string(right);
      }
    };
    compare(before_systems - 1, "the seed differs", expected.seed, actual.seed);
    compare(before_systems - 1, "the tick's number differs", expected.tick, actual.tick);
    compare(before_systems, "the time step differs", expected.time_step, actual.time_step);
    compare(only_a_symptom + 1, "the epoch of ids differs, so one run applied commands more often", expected.epoch,
            actual.epoch);
    compare(only_a_symptom + 1, "the next id of a direct spawn differs", expected.cursor, actual.cursor);
  }

  /// Of an input, only the effects count: verification repeats nothing else.
  bool next_command(EntryReader& reader, LogEntry& entry) const {
    while (reader.next(entry)) {
      const bool has_effect =
          entry.kind != EntryKind::input && entry.kind != EntryKind::operation && entry.kind != EntryKind::rejection;
      if (entry.is_input && !has_effect) continue;
      if (!entry.is_replayed() && (expected_.head.inputs_only || actual_.head.inputs_only)) continue;
      if (!entry.system.empty() || (!expected_.follows_restore && !actual_.follows_restore)) return true;
    }
    return false;
  }

  void compare_commands() {
    EntryReader expected{expected_.entries};
    EntryReader actual{actual_.entries};
    for (LogEntry left, right;;) {
      const bool has_left = next_command(expected, left);
      const bool has_right = next_command(actual, right);
      if (!has_left && !has_right) return;
      const bool alike = has_left && has_right && left.kind == right.kind && left.system == right.system &&
                         left.label == right.label && left.entity == right.entity && left.related == right.related &&
                         std::ranges::equal(left.parts, right.parts, {}, &LogEntry::Part::type, &LogEntry::Part::type);
      if (alike && left.parts == right.parts) continue;
      return offer_command(has_left ? &left : nullptr, has_right ? &right : nullptr, alike);
    }
  }

  void offer_command(const LogEntry* left, const LogEntry* right, bool alike) {
    // Where one run has a command more, the other is at a later system already.
    const LogEntry& blamed =
        right == nullptr || (left != nullptr && position_of(left->system) <= position_of(right->system)) ? *left
                                                                                                         : *right;
    const char* const what = blamed.is_replayed()
                                 ? "an input differs"
                                 : (blamed.system.empty() ? "a direct call differs" : "a command differs");
    const Turn position = position_of(blamed.system);
    Difference* const difference = offer(position == before_systems ? before_systems - 1 : position, what);
    if (difference == nullptr) return;
    difference->entity = blamed.entity;
    if (!blamed.system.empty()) difference->systems = {std::string{blamed.system}};
    if (blamed.from_hook) difference->what += ", which a hook recorded";
    if (alike) {
      const auto [one, other] = std::ranges::mismatch(left->parts, right->parts);
      difference->component = one->type;
      return narrow(expected_.types->value(one->type, one->bytes), actual_.types->value(other->type, other->bytes),
                    *difference);
    }
    const auto text = [&](const LogEntry* entry) {
      return entry != nullptr && entry->system == blamed.system ? string_literal(to_string(*entry)) : "null";
    };
    if (!blamed.parts.empty()) difference->component = blamed.parts[0].type;
    difference->expected = text(left);
    difference->actual = text(right);
  }

  const RunAt& expected_;
  const RunAt& actual_;
  std::map<std::string_view, Writers> writers_;
  std::deque<Suspect> suspects_;
  std::set<std::tuple<Turn, std::string_view, std::string_view>> offered_;
};

}  // namespace

Difference explain(const RunAt& expected, const RunAt& actual) { return Explainer{expected, actual}.run(); }

Result<Difference> explain(const RunAt& expected, const Image& image, std::string_view entries) {
  return Contents::of(image).transform([&](const Contents& state) {
    FrameHead head = expected.head;
    if (head.hashes == FrameHashes::tick_hash) {
      head.set_tick_hash(tick_hash_of(image));
    } else {
      head.set_both_hashes(state.checksum(), strict_hash_of(image));
    }
    return explain(expected, {head, entries, &state, &state});
  });
}

}  // namespace tock::detail
