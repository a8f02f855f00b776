#include "capture.hpp"

#include "../support/refusals.hpp"
#include "../types/encode.hpp"
#include "stamp_ranks.hpp"
#include "state.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <set>
#include <utility>

namespace tock {
namespace detail {
namespace {

void fill_values(Rows& rows, const ValueType& type, const void* values, std::size_t stride, std::size_t count) {
  const auto* const first = static_cast<const char*>(values);
  std::vector<Piece> pieces;
  const std::optional<std::size_t> size = fixed_size(type);
  if (!append_pieces(type, 0, pieces)) {
    rows.start(size ? static_cast<std::uint32_t>(*size) : Rows::ragged);
    for (std::size_t row = 0; row < count; ++row) {
      encode(type, first + row * stride, rows.bytes);
      rows.end_row();
    }
    return;
  }
  rows.width = static_cast<std::uint32_t>(*size);
  rows.count = static_cast<std::uint32_t>(count);
  rows.bytes.resize(count * *size);
  char* to = rows.bytes.data();
  if (pieces.size() == 1 && *size == stride) {
    std::memcpy(to, first, count * stride);
    return;
  }
  for (std::size_t row = 0; row < count; ++row) {
    for (const Piece& piece : pieces) to = std::copy_n(first + row * stride + piece.offset, piece.size, to);
  }
}

class Capturer {
 public:
  Capturer(const Engine& engine, Image& image, Captured parts)
      : engine_{&engine}, image_{&image}, parts_{parts}, spare_{std::exchange(image, {})} {}

  Result<void> run(std::span<const ComponentType* const> more_types) {
    if (parts_ != Captured::types) add_state();
    if (parts_ == Captured::all || parts_ == Captured::untracked) add_unhashed();
    for (const ComponentType* type : more_types) add_type(*type);
    describe_types();
    if (failure_) return std::move(*failure_);
    return {};
  }

 private:
  void add_state() {
    ranks_ = StampRanks{*engine_};
    add_clock();
    if (parts_ == Captured::all) {
      for (const Table* table : engine_->tables.in_order()) {
        if (table->size() != 0) add_group({table->entities(), table->size()}, table->components(), table->id());
      }
    }
    for (const auto& component : engine_->registry.components()) {
      if (!component->type.local) add_component(*component);
    }
    for (const auto& [name, system] : engine_->systems) {
      if (!system.local) add_system(name, system);
    }
  }

  void add_unhashed() {
    for (const auto& [name, outline] : engine_->outlines) add_outline(name, outline);
    if (!engine_->command_layer) return;
    Bytes buffers;
    engine_->command_layer->save_buffers(buffers);
    if (!buffers.empty()) one_row({PartKind::buffers}, buffers);
    add_promises(engine_->command_layer->pending_promises());
  }

  /// What it held before is of no use but its memory.
  Rows& part(PartKey key) {
    // The parts of one kind mostly come in order, so a hint spares the search.
    std::optional<Image::iterator>& last = last_of_kind_[static_cast<std::size_t>(key.kind)];
    const auto hint = last ? std::next(*last) : image_->end();
    Image::node_type node = spare_.extract(key);
    last = node ? image_->insert(hint, std::move(node)) : image_->try_emplace(hint, std::move(key));
    return (*last)->second;
  }

  void one_row(PartKey key, std::string_view bytes) {
    Rows& rows = part(std::move(key));
    rows.start(Rows::ragged);
    rows.bytes = bytes;
    rows.end_row();
  }

  template <class... Numbers>
  static Bytes bytes_of(Numbers... numbers) {
    Bytes bytes;
    (put(bytes, numbers), ...);
    return bytes;
  }

  void add_entities(PartKey key, std::span<const Entity> entities) {
    fill_values(part(std::move(key)), value_type_of<Entity>, entities.data(), sizeof(Entity), entities.size());
  }

  /// False if the type cannot be described.
  bool check_described(const ComponentType& type) {
    if (type.value == nullptr && !failure_) failure_ = undescribed(type);
    return type.value != nullptr;
  }

  /// Notes that the image is to describe a type. False if it cannot.
  bool add_type(const ComponentType& type) {
    if (!check_described(type)) return false;
    if (parts_ != Captured::untracked_hashed && listed_.insert(&type).second) to_describe_.push_back(&type);
    return true;
  }

  void describe_types() {
    while (!to_describe_.empty()) {
      const ComponentType& type = *to_describe_.back();
      to_describe_.pop_back();
      describe({PartKind::type, {}, std::string{type.name}}, type, engine_->registry.find(type));
    }
  }

  void describe(PartKey key, const ComponentType& type, const Component* component) {
    const Keeper* const mirror = component != nullptr ? component->mirror() : nullptr;
    const Bytes rules = component != nullptr ? rules_of(*component) : Bytes{};
    Bytes bytes;
    put(bytes, static_cast<std::uint8_t>((type.sparse ? sparse_flag : 0) | (type.opaque ? opaque_flag : 0) |
                                         (rules.empty() ? 0 : rules_flag)));
    put_text(bytes, mirror != nullptr ? mirror->options().kept_name : "");
    encode_layout(*type.value, bytes);
    one_row(std::move(key), bytes + rules);
  }

  /// What applying a command needs to know beyond the layout. Empty if there is nothing.
  Bytes rules_of(const Component& component) {
    std::set<std::string_view> required;
    for (const Component* other : component.required) {
      if (!other->type.local && other->type.value != nullptr && add_type(other->type))
        required.insert(other->type.name);
    }
    Bytes bytes;
    if (required.empty() && component.keepers.empty()) return bytes;
    put_varint(bytes, required.size());
    for (const std::string_view name : required) put_text(bytes, name);
    put_varint(bytes, component.keepers.size());
    for (const std::unique_ptr<Keeper>& keeper : component.keepers) {
      put_text(bytes, keeper->options().kind);
      put_text(bytes, keeper->options().settings);
    }
    return bytes;
  }

  void add_values(PartKind kind, Owners owner, const ComponentType& type, const void* values, std::size_t count) {
    if (add_type(type))
      fill_values(part({kind, std::move(owner), std::string{type.name}}), *type.value, values, type.size(), count);
  }

  void add_clock() {
    const Engine& engine = *engine_;
    one_row({PartKind::clock}, bytes_of(engine.tick, engine.seed, std::bit_cast<std::uint32_t>(engine.time_step),
                                        engine.epoch.number(), engine.epoch.cursor()));
  }

  /// A table, or a sparse storage if `table` is none.
  void add_group(std::span<const Entity> entities, std::span<Component* const> components, TableId table) {
    std::vector<std::string> all_names;
    all_names.reserve(components.size());
    for (const Component* component : components) all_names.emplace_back(component->type.name);
    const Owners names{std::move(all_names)};
    add_entities({PartKind::ids, names}, entities);
    for (const Component* component : components) {
      const std::string name{component->type.name};
      add_values(PartKind::values, names, component->type,
                 table != no_table ? component->column(table) : component->sparse_values, entities.size());
      if (const Keeper* const mirror = component->mirror()) {
        next_.assign(entities.size(), Entity{});
        mirror->next_sources(entities, next_);
        add_entities({PartKind::next_sources, names, name}, next_);
      }
      if (ranks_.watched().contains(component)) add_stamps(part({PartKind::stamps, names, name}), *component, entities);
    }
  }

  void add_stamps(Rows& rows, const Component& component, std::span<const Entity> entities) const {
    rows.start(2 * sizeof(std::uint32_t));
    rows.count = static_cast<std::uint32_t>(entities.size());
    ranks_.append(component, engine_->directory, entities, rows.bytes);
  }

  void add_component(Component& component) {
    const bool is_in_sparse_storage = component.sparse && component.sparse->size() != 0;
    if (is_in_sparse_storage || component.resource != nullptr ||
        std::ranges::any_of(component.tables, [](const Table* table) { return table->size() != 0; })) {
      add_type(component.type);
    }
    if (parts_ == Captured::all && is_in_sparse_storage)
      add_group(component.sparse->entities(engine_->directory), std::array{&component}, no_table);
    if (parts_ == Captured::all && component.resource != nullptr)
      add_values(PartKind::resource, {}, component.type, component.resource, 1);
    if (component.keepers.empty() && !component.events && !component.changes) return;
    const std::string name{component.type.name};
    for (const std::unique_ptr<Keeper>& keeper : component.keepers) {
      const Bytes saved = keeper->save();
      if (!saved.empty() && add_type(component.type))
        one_row({PartKind::keeper, {std::string{keeper->options().kind}}, name}, saved);
    }
    if (component.events) add_events(*component.events, component.type);
    if (!component.changes) return;
    const EventQueue& removals = component.changes->removals();
    const EventQueue::Number oldest = add_cursors(PartKind::removal_cursor, removals, component.type, removals.end());
    if (oldest != removals.end()) add_entities({PartKind::removals, {}, name}, removals.from(oldest).targets);
  }

  /// Returns the number of the first event that they count from.
  EventQueue::Number add_cursors(PartKind kind, const EventQueue& queue, const ComponentType& type,
                                 EventQueue::Number oldest) {
    for (const auto& [reader, next] : queue.next_to_read) {
      if (!engine_->is_local_system(reader)) oldest = std::min(oldest, next);
    }
    for (const auto& [reader, next] : queue.next_to_read) {
      if (!engine_->is_local_system(reader) && add_type(type))
        one_row({kind, {reader}, std::string{type.name}}, bytes_of(next - oldest));
    }
    return oldest;
  }

  void add_events(const EventQueue& queue, const ComponentType& type) {
    const EventQueue::Number oldest = add_cursors(PartKind::event_cursor, queue, type, queue.last_tick);
    const EventSpan events = queue.from(oldest);
    if (events.targets.empty()) return;
    add_entities({PartKind::event_targets, {}, std::string{type.name}}, events.targets);
    add_values(PartKind::event_values, {}, type, events.values, events.targets.size());
    one_row({PartKind::event_marks, {}, std::string{type.name}},
            bytes_of(queue.last_tick - oldest, queue.this_tick - oldest));
  }

  /// Systems come in the order of their parts, so the first of the old parts is likely to have this one's name.
  [[nodiscard]] Owners owner_named(const std::string& system) const {
    const auto old = spare_.lower_bound({PartKind::system});
    const bool fits = old != spare_.end() && old->first.owner.size() == 1 && old->first.owner[0] == system;
    return fits ? old->first.owner : Owners{system};
  }

  void add_system(const std::string& name, const SystemState& system) {
    const Owners owner = owner_named(name);
    one_row({PartKind::system, owner},
            bytes_of(system.watched.empty() ? 0U : ranks_.rank(system.last_run), std::uint8_t{system.started}));
    for (const Component* component : system.watched) {
      if (!component->type.local && add_type(component->type))
        one_row({PartKind::watch, owner, std::string{component->type.name}}, {});
    }
    for (const ValueList& local : system.locals) {
      const ComponentType& type = local.type();
      if (type.local) continue;
      const PartKey key{PartKind::local, owner, portable_name(type)};
      if (image_->contains(key)) {
        failure_ = Error{.code = ErrorCode::name_clash,
                         .component = key.type,
                         .system = name,
                         .detail = "two locals of one system have the same stored form. Put one in a named struct"};
      }
      if (!check_described(type)) continue;
      if (parts_ != Captured::untracked_hashed) describe({PartKind::local_type, key.owner, key.type}, type, nullptr);
      fill_values(part(key), *type.value, local.at(0), type.size(), 1);
    }
  }

  void add_promises(std::span<const PendingPromise> promises) {
    // Without the type, which is known only once another thread has kept the promise.
    for (const PendingPromise& promise : promises) {
      PartKey key{PartKind::buffers, {promise.system}};
      if (!image_->contains(key)) one_row(std::move(key), bytes_of(promise.tick));
    }
  }

  void add_outline(const std::string& name, const SystemOutline& outline) {
    one_row({PartKind::position, {name}}, bytes_of(static_cast<std::uint32_t>(outline.position)));
    if (outline.writes_anything) one_row({PartKind::writes, {name}}, {});
    for (const Access& access : outline.accesses) {
      if (!access.writes || access.reach == Reach::local || access.type->value == nullptr || access.type->local)
        continue;
      one_row({PartKind::writes, {name}, std::string{access.type->name}}, {});
    }
  }

  const Engine* engine_;
  Image* image_;
  Captured parts_;
  Image spare_;
  std::array<std::optional<Image::iterator>, static_cast<std::size_t>(PartKind::buffers) + 1> last_of_kind_;
  StampRanks ranks_;
  std::set<const ComponentType*> listed_;
  std::vector<const ComponentType*> to_describe_;
  std::vector<Entity> next_;
  std::optional<Error> failure_;
};

}  // namespace

Result<void> capture(const Engine& engine, Image& image, std::span<const ComponentType* const> more_types,
                     Captured parts) {
  // Codecs are the game's code.
  const StructureLock lock{*engine.owner};
  return Capturer{engine, image, parts}.run(more_types);
}

}  // namespace detail

Result<std::uint64_t> World::strict_hash() const {
  if (!engine_->between_ticks()) return detail::not_between_ticks();
  detail::Image image;
  return detail::capture(*engine_, image).transform([&] { return detail::strict_hash_of(image); });
}

}  // namespace tock
