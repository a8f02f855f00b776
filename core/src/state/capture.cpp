#include "capture.hpp"

#include "../support/refusals.hpp"
#include "../types/encode.hpp"
#include "state.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <map>
#include <set>
#include <utility>

namespace tock {
namespace detail {
namespace {

using Names = std::vector<std::string>;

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
  Capturer(const Engine& engine, Image& image) : engine_{&engine}, image_{&image}, spare_{std::exchange(image, {})} {}

  Result<void> run(std::span<const ComponentType* const> more_types) {
    rank_systems();
    add_clock();
    for (const Table* table : engine_->tables.in_order()) {
      if (table->size() != 0) add_group({table->entities(), table->size()}, table->components(), table->id());
    }
    for (const auto& owned : engine_->registry.components()) {
      Component* const component = owned.get();
      if (component->type.local) continue;
      if (component->sparse && !component->sparse->cells().empty()) {
        add_group(component->sparse->entities(engine_->directory), {&component, 1}, no_table);
      }
      add_component(*component);
    }
    for (const auto& [name, system] : engine_->systems) {
      if (!system.local) add_system(name, system);
    }
    for (const auto& [name, outline] : engine_->outlines) add_outline(name, outline);
    for (const ComponentType* type : more_types) add_type(*type);
    Bytes buffers;
    if (engine_->command_layer) engine_->command_layer->save_buffers(buffers);
    if (!buffers.empty()) one_row({PartKind::buffers}, buffers);
    if (engine_->command_layer) add_promises(engine_->command_layer->pending_promises());
    if (failure_) return std::move(*failure_);
    return {};
  }

 private:
  /// What it held before is of no use but its memory.
  Rows& part(PartKey key) {
    Image::node_type node = spare_.extract(key);
    return node ? image_->insert(std::move(node)).position->second : (*image_)[std::move(key)];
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
  bool describe(PartKey key, const ComponentType& type, const Keeper* mirror) {
    if (type.value == nullptr) {
      if (!failure_) failure_ = undescribed(type);
      return false;
    }
    Bytes bytes;
    put(bytes, static_cast<std::uint8_t>((type.sparse ? sparse_flag : 0) | (type.opaque ? opaque_flag : 0)));
    put_text(bytes, mirror != nullptr ? mirror->options().kept_name : "");
    encode_layout(*type.value, bytes);
    one_row(std::move(key), bytes);
    return true;
  }

  bool add_type(const ComponentType& type) {
    if (!described_.insert(&type).second) return type.value != nullptr;
    const Component* const component = engine_->registry.find(type);
    return describe({PartKind::type, {}, std::string{type.name}}, type,
                    component != nullptr ? component->mirror() : nullptr);
  }

  void add_values(PartKind kind, Names owner, const ComponentType& type, const void* values, std::size_t count) {
    if (add_type(type))
      fill_values(part({kind, std::move(owner), std::string{type.name}}), *type.value, values, type.size(), count);
  }

  void add_clock() {
    const Engine& engine = *engine_;
    one_row({PartKind::clock}, bytes_of(engine.tick, engine.seed, std::bit_cast<std::uint32_t>(engine.time_step),
                                        engine.epoch.number(), engine.epoch.cursor()));
  }

  /// Stamps also count the runs of local systems. All that matters is how they stand to the watchers' last runs.
  void rank_systems() {
    for (const auto& [name, system] : engine_->systems) {
      if (system.local || system.watched.empty()) continue;
      for (const Component* component : system.watched) watched_[component].push_back(system.last_run);
      if (system.last_run != 0) last_runs_.push_back(system.last_run);
    }
    std::ranges::sort(last_runs_);
    last_runs_.erase(std::ranges::unique(last_runs_).begin(), last_runs_.end());
  }

  [[nodiscard]] std::uint32_t rank(Stamp stamp) const noexcept {
    return stamp == 0
               ? 0
               : static_cast<std::uint32_t>(1 + (std::ranges::lower_bound(last_runs_, stamp) - last_runs_.begin()));
  }

  /// A table, or a sparse storage if `table` is none.
  void add_group(std::span<const Entity> entities, std::span<Component* const> components, TableId table) {
    Names names;
    for (const Component* component : components) names.emplace_back(component->type.name);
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
      if (watched_.contains(component)) add_stamps(part({PartKind::stamps, names, name}), *component, entities);
    }
  }

  void add_stamps(Rows& rows, const Component& component, std::span<const Entity> entities) const {
    // The least that the component's own watchers cannot tell from the true stamp. A load has no more to go on.
    const auto least = [this, &runs = watched_.at(&component)](Stamp stamp) {
      Stamp seen_by = 0;
      for (const Stamp run : runs) seen_by = run < stamp ? std::max(seen_by, run) : seen_by;
      return rank(seen_by) + 1;
    };
    rows.start(2 * sizeof(std::uint32_t));
    for (const Entity entity : entities) {
      const Stamps& stamps = component.stamps[static_cast<std::size_t>(engine_->directory.find(entity))];
      put(rows.bytes, least(stamps.added));
      put(rows.bytes, least(stamps.changed));
      rows.end_row();
    }
  }

  void add_component(const Component& component) {
    const std::string name{component.type.name};
    if (component.resource != nullptr) add_values(PartKind::resource, {}, component.type, component.resource, 1);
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

  void add_system(const std::string& name, const SystemState& system) {
    one_row({PartKind::system, {name}},
            bytes_of(system.watched.empty() ? 0U : rank(system.last_run), std::uint8_t{system.started}));
    for (const Component* component : system.watched) {
      if (!component->type.local && add_type(component->type))
        one_row({PartKind::watch, {name}, std::string{component->type.name}}, {});
    }
    for (const ValueList& local : system.locals) {
      const ComponentType& type = local.type();
      if (type.local) continue;
      const PartKey key{PartKind::local, {name}, portable_name(type)};
      if (image_->contains(key)) {
        failure_ = Error{.code = ErrorCode::name_clash,
                         .component = key.type,
                         .system = name,
                         .detail = "two locals of one system are stored alike. Put one in a struct with a name"};
      }
      if (describe({PartKind::local_type, key.owner, key.type}, type, nullptr))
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
  Image spare_;
  std::vector<Stamp> last_runs_;
  std::map<const Component*, std::vector<Stamp>> watched_;  ///< With the last runs of their watchers.
  std::set<const ComponentType*> described_;
  std::vector<Entity> next_;
  std::optional<Error> failure_;
};

}  // namespace

Result<void> capture(const Engine& engine, Image& image, std::span<const ComponentType* const> more_types) {
  // Codecs are the game's code.
  const StructureLock lock{*engine.owner};
  return Capturer{engine, image}.run(more_types);
}

}  // namespace detail

Result<std::uint64_t> World::strict_hash() const {
  if (!engine_->between_ticks()) return detail::not_between_ticks();
  detail::Image image;
  return detail::capture(*engine_, image).transform([&] { return detail::strict_hash_of(image); });
}

}  // namespace tock
