#include "input_replay.hpp"

#include <tock/core/hash.hpp>

#include "apply/applier.hpp"
#include "core_apply.hpp"
#include "format/entry.hpp"
#include "save/loader.hpp"

#include <algorithm>
#include <bit>

namespace tock::detail {

namespace {

class InputPlayer {
 public:
  InputPlayer(Engine& engine, const Contents& types)
      : engine_{engine}, contents_{types}, types_{engine, types, no_rules_, left_out_} {}

  Result<bool> run(std::string_view entries) {
    const PhaseScope scope{engine_, Phase::applying};
    const Override from{engine_.origin, {.is_input = true}};
    bool any = false;
    EntryReader reader{entries};
    for (LogEntry entry; reader.next(entry);) {
      if (!entry.is_replayed()) continue;
      // Commands that were all local have no such entry.
      any = any || entry.kind == EntryKind::input;
      // The hooks' commands wait until an operation has made all its calls.
      if (!entry.is_nested) drain_hooks();
      engine_.origin.system = entry.system;
      const Override nested{engine_.origin.is_nested, entry.is_nested};
      if (Result<void> played = resolve(entry).and_then([&] { return play(entry); }); !played)
        return std::move(played).error();
    }
    drain_hooks();
    return any;
  }

 private:
  void drain_hooks() {
    if (engine_.hooks_recorded) engine_.hook_commands->drain(living_);
    living_ = engine_.directory.size();
  }

  Result<void> resolve(const LogEntry& entry) {
    if (entry.kind == EntryKind::time_step) return {};
    std::set<std::string_view> names;
    for (const LogEntry::Part& part : entry.parts) names.insert(part.type);
    return types_.resolve(names).and_then([&]() -> Result<void> {
      const auto is_known = [&](std::string_view name) { return types_[name].component != nullptr; };
      if (names.size() == entry.parts.size() && std::ranges::all_of(names, is_known)) return {};
      return malformed(entry);
    });
  }

  static Error malformed(const LogEntry& entry) {
    return damaged("the input \"" + to_string(entry) + "\" makes no sense");
  }

  Result<void> play(const LogEntry& entry) {
    switch (entry.kind) {
      case EntryKind::input:
      case EntryKind::operation: return {};
      case EntryKind::spawn: return command(Verb::spawn, entry);
      case EntryKind::insert: return command(Verb::insert, entry);
      case EntryKind::remove: return command(Verb::remove, entry);
      case EntryKind::despawn: return command(Verb::despawn, entry);
      default: break;
    }
    if (entry.parts.size() != 1) return malformed(entry);
    if (entry.kind == EntryKind::time_step) return set_time_step(entry);
    Component& component = *types_[entry.parts[0].type].component;
    if (entry.kind == EntryKind::edit) return edit(component, entry);
    if (entry.has_values()) return send_or_insert_resource(component, entry);
    if (entry.kind == EntryKind::remove_resource) {
      engine_.set_resource(component, nullptr, nullptr);
    } else if (entry.related.size() == 1) {
      static_cast<void>(engine_.reorder(component, entry.entity, entry.related[0]));
    }
    return {};
  }

  Result<void> decode(const LogEntry::Part& part, void* value) const {
    return types_[part.type].decoder->decode(part.value, value);
  }

  Result<void> command(Verb verb, const LogEntry& entry) {
    std::vector<Part> parts;
    parts.reserve(entry.parts.size());
    for (const LogEntry::Part& part : entry.parts) parts.push_back({&types_[part.type].component->type});
    parts = placed(verb, std::move(parts));
    Shape shape = shape_of(verb, parts, true);
    shape.transient = true;
    const Payloads payload{shape, 1};
    ::new (payload.data()) Entity(entry.entity);
    for (const auto& [type, offset] : parts) {
      if (offset != 0 && type->lifetime.construct != nullptr) type->lifetime.construct(*type, payload.data() + offset);
    }
    Batch batch{shape, payload.data(), 1};
    for (std::size_t i = 0; i < parts.size(); ++i) {
      if (Result<void> decoded =
              parts[i].offset != 0 ? decode(entry.parts[i], payload.data() + parts[i].offset) : Result<void>{};
          !decoded)
        return decoded;
    }
    if (verb == Verb::spawn) {
      engine_.epoch.pass(entry.entity);
      // The id may be of a buffer's stream, though no buffer has dealt it.
      Applier::of(*engine_.owner).buffer_streams.forget_copies();
    }
    // If it is rejected now, the hashes tell.
    DirectSource source;
    engine_.apply(batch, HookTiming::later, source);
    return {};
  }

  Result<void> send_or_insert_resource(Component& component, const LogEntry& entry) {
    ValueList value{component.type, engine_.allocators->components};
    value.make_room(1);
    Decoder::append_blank(value);
    if (Result<void> decoded = decode(entry.parts[0], value.at(0)); !decoded) return decoded;
    const MoveErased take = [](std::byte* room, void* erased) noexcept {
      ValueList& list = *static_cast<ValueList*>(erased);
      const ComponentType& type = list.type();
      type.lifetime.relocate != nullptr ? type.lifetime.relocate(type, room, list.at(0))
                                        : static_cast<void>(std::copy_n(list.at(0), type.size(), room));
      list.release();
    };
    const PhaseScope not_in_a_hook{engine_, Phase::operation};
    entry.kind == EntryKind::send ? engine_.send(component, entry.entity, &value, take)
                                  : engine_.set_resource(component, &value, take);
    return {};
  }

  /// Whether an edit leaves alone the fields that keepers follow. Otherwise their side storage would be out of step.
  bool keeps_linked_fields(const Component& component, const void* value, std::string_view edited) const {
    const Bytes bytes = stable_bytes(*component.type.value, value);
    const SavedValue before = contents_.value(component.type.name, bytes);
    const SavedValue after = contents_.value(component.type.name, edited);
    return std::ranges::all_of(component.keepers, [&](const std::unique_ptr<Keeper>& keeper) {
      const std::string_view field = keeper->options().linked_field;
      return field.empty() || before[field].bytes() == after[field].bytes();
    });
  }

  Result<void> edit(Component& component, const LogEntry& entry) {
    void* const value =
        entry.entity ? component.value_of(engine_.directory, engine_.directory.find(entry.entity)) : component.resource;
    if (value == nullptr) return {};
    if (entry.entity && !keeps_linked_fields(component, value, entry.parts[0].value)) return malformed(entry);
    if (entry.entity) {
      engine_.touch(component, entry.entity, entry.label.empty() ? engine_.clock : no_stamp, brief_loan);
    } else {
      component.resource_mark.lend(brief_loan);
    }
    return decode(entry.parts[0], value).transform([&] {
      engine_.listeners.each(
          [&](Listener& listener) { listener.note_edit(entry.entity, component.type, entry.label.empty()); });
      engine_.listeners.settle_edits();
    });
  }

  Result<void> set_time_step(const LogEntry& entry) {
    const PhaseScope unlocked{engine_, Phase::operation};
    return engine_.owner->set_time_step(std::bit_cast<float>(ByteReader{entry.parts[0].value}.get<std::uint32_t>()));
  }

  Engine& engine_;
  const Contents& contents_;
  MigrationRules no_rules_;
  LeftOut left_out_;
  TypeMap types_;
  std::size_t living_ = 0;
};

}  // namespace

Result<bool> replay_inputs(Engine& engine, std::string_view entries, const Contents& types) {
  return InputPlayer{engine, types}.run(entries);
}

}  // namespace tock::detail
