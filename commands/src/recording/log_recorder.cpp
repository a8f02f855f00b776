#include "log_recorder.hpp"

#include "core_state.hpp"
#include "core_support.hpp"

#include <algorithm>

namespace tock::detail {

namespace {

/// Without its directories, which differ between machines and may name a person.
std::string_view file_name(const char* path) noexcept {
  const std::string_view whole = path != nullptr ? path : "";
  std::size_t start = whole.size();
  while (start != 0 && whole[start - 1] != '/' && whole[start - 1] != '\\') --start;
  return {whole.data() + start, whole.size() - start};
}

}  // namespace

Result<void> LogRecorder::check(const Engine& engine) {
  if (!engine.between_ticks()) return not_between_ticks();
  if (!engine.is_logged) return {};
  return Error{.code = ErrorCode::invalid_argument, .detail = "the world is being recorded or verified already"};
}

LogRecorder::LogRecorder(Engine& engine, bool inputs_only) : engine_{&engine}, inputs_only_{inputs_only} {
  engine.listeners.add(*this);
  engine.is_logged = true;
}

void LogRecorder::detach() noexcept {
  if (engine_ == nullptr) return;
  engine_->listeners.remove(*this);
  std::exchange(engine_, nullptr)->is_logged = false;
}

void LogRecorder::fill(PendingFrame& pending, FrameKind kind) {
  pending.kind = kind;
  writer_.take(pending.entries);
  if (Result<void> captured = capture(*engine_, pending.image, types_); !captured)
    failure = std::move(captured).error();
}

bool LogRecorder::begin(EntryKind kind, Entity entity, Cause cause) noexcept {
  const CommandOrigin& origin = engine_->origin;
  entry_.kind = kind;
  entry_.cause = cause;
  entry_.from_hook = origin.from_hook;
  entry_.is_input = origin.is_input;
  if (engine_->in_local_schedule || (inputs_only_ && !entry_.is_replayed())) return false;
  entry_.is_nested = origin.is_nested;
  entry_.system = origin.system;
  entry_.file = file_name(origin.where.file);
  entry_.line = origin.where.line;
  entry_.label = {};
  entry_.entity = entity;
  entry_.related.clear();
  entry_.parts.clear();
  return true;
}

void LogRecorder::write_entry() {
  if (writer_.write(entry_)) return;
  failure = Error{.code = ErrorCode::limit_exceeded, .detail = "one tick's commands have too many names for a log"};
}

void LogRecorder::write(const ChangeRecord& note) {
  entry_.label = note.label;
  entry_.related.assign(note.related.begin(), note.related.end());
  if (values_.size() < note.parts.size()) values_.resize(note.parts.size());
  for (const auto& [type, offset] : note.parts) {
    if (type->local) continue;
    if (type->value == nullptr) {
      failure = undescribed(*type);
      return;
    }
    Bytes& value = values_[entry_.parts.size()];
    value.clear();
    if (note.payload != nullptr) encode(*type->value, static_cast<const std::byte*>(note.payload) + offset, value);
    entry_.parts.push_back({type->name, value});
    const auto place = std::ranges::lower_bound(types_, type, std::less<>{});
    if (place == types_.end() || *place != type) types_.insert(place, type);
  }
  const bool needs_parts =
      note.kind != EntryKind::spawn && note.kind != EntryKind::operation && note.kind != EntryKind::input;
  if (!needs_parts || !entry_.parts.empty()) write_entry();
}

void LogRecorder::note(const ChangeRecord& note) noexcept {
  // An edit must come before whatever the operation does next. A hook's doings are not the operation's.
  if (engine_->phase == Phase::operation) settle_edits();
  if (begin(note.kind, note.entity, note.cause)) attempt([&] { write(note); });
}

void LogRecorder::note_despawn(std::span<const Cell> doomed) noexcept {
  if (!begin(EntryKind::despawn, engine_->directory.entity_at(doomed.back()), Cause::command)) return;
  attempt([&] {
    for (const Cell cell : doomed.first(doomed.size() - 1))
      entry_.related.push_back(engine_->directory.entity_at(cell));
    write_entry();
  });
}

void LogRecorder::note_rejection(const Error& error) noexcept {
  if (!begin(EntryKind::rejection, error.entity, Cause::command)) return;
  attempt([&] {
    if (!error.system.empty()) entry_.system = error.system;
    entry_.label = to_string(error.code);
    if (error.target) entry_.related.push_back(error.target);
    if (!error.component.empty()) entry_.parts.push_back({error.component, {}});
    write_entry();
  });
}

void LogRecorder::note_edit(Entity entity, const ComponentType& type, bool seen) noexcept {
  attempt([&] { edits_.push_back({entity, &type, seen}); });
}

void LogRecorder::settle_edits() noexcept {
  for (const auto& [entity, type, seen] : edits_) {
    const Part part{type};
    const void* const value = entity ? engine_->owner->find(entity, *type) : engine_->types.find(*type).resource;
    const ChangeRecord note{.kind = EntryKind::edit,
                            .entity = entity,
                            .parts = {&part, 1},
                            .payload = value,
                            .label = seen ? "" : "unseen"};
    if (value != nullptr && begin(EntryKind::edit, entity, Cause::command)) attempt([&] { write(note); });
  }
  edits_.clear();
}

}  // namespace tock::detail
