#include "checksum.hpp"

#include <tock/core/world.hpp>

#include <algorithm>
#include <array>

namespace tock {
namespace detail {
namespace {

/// `keeper_terms` refuses a type without a field list. But one may have been added since, if hashing was put off.
const FieldPlan* fields_of(const Component& component) {
  static const FieldPlan no_fields{ValueType{}};
  return component.fields() != nullptr ? component.fields() : &no_fields;
}

}  // namespace

void Checksum::Term::set(std::uint64_t value) noexcept {
  sum = value;
  if (cache != nullptr) *cache = {version, value};
}

void Checksum::ChunkJob::add_sparse(const Component& component, Row row, const std::byte* value) {
  if (sparse_components.empty() || sparse_components.back().first != &component)
    sparse_components.emplace_back(&component, 0);
  sparse_values.push_back({row - first, value});
  sparse_components.back().second = sparse_values.size();
}

Checksum::Checksum(const Engine& engine, const State* snapshot, std::size_t threads)
    : engine_{&engine},
      snapshot_{snapshot},
      marks_{engine, SettledMarks::Need::optional},
      known_{snapshot != nullptr ? clock_term(snapshot->tick, snapshot->seed) : clock_term(engine.tick, engine.seed)},
      scratches_(threads) {
  if (snapshot != nullptr) {
    for (const TableState& table : snapshot->tables) add_table(table);
  } else {
    for (Table* table : engine.tables.in_order()) add_table(*table);
  }
  add_sparse_values();
  for (const auto& component : engine.registry.components()) {
    if (!counts(*component)) continue;
    add_resource(*component);
    if (paged_mirror_of(*component) != nullptr) add_mirror(*component);
  }
}

bool Checksum::take_cached(const Term& term) noexcept {
  if (term.cache == nullptr || term.version == 0 || term.cache->version != term.version) return false;
  known_ += term.cache->sum;
  return true;
}

void Checksum::add_table(Table& table) {
  Term whole = marks_ ? Term{&table.chunks().whole_sum(), table.chunks().whole_version()} : Term{nullptr, 0};
  if (take_cached(whole)) return;
  const std::uint64_t known_before = known_;
  const std::size_t jobs_before = chunks_.size();
  const std::size_t first_column = columns_.size();
  for (Row chunk = 0; chunk < chunks_for(table.size()); ++chunk) {
    const Term term = marks_ ? Term{table.chunks().cached_sum(chunk), table.chunks().latest(chunk)} : Term{nullptr, 0};
    if (take_cached(term)) continue;
    for (std::size_t i = columns_.size() - first_column; i < table.columns().size(); ++i)
      columns_.push_back(table.columns()[i].data());
    const Row first = chunk * chunk_rows;
    add_chunk(table.id(), {term, table.components(), first_column, table.entities(), first,
                           std::min(chunk_rows, table.size() - first)});
  }
  // A table that stands still is then one term.
  if (chunks_.size() == jobs_before) whole.set(known_ - known_before);
}

void Checksum::add_table(const TableState& table) {
  const Table* const live = marks_ ? engine_->tables.find(table.components, table.id) : nullptr;
  const std::size_t first_column = columns_.size();
  const std::size_t width = 1 + table.columns.size();
  const auto size = static_cast<Row>(table.ids.size());
  for (Row chunk = 0; chunk < chunks_for(size); ++chunk) {
    const Term term{live != nullptr ? live->chunks().cached_sum(chunk) : nullptr,
                    std::ranges::max(std::span{table.versions.chunks}.subspan(chunk * width, width))};
    if (take_cached(term)) continue;
    for (std::size_t i = columns_.size() - first_column; i < table.columns.size(); ++i)
      columns_.push_back(table.columns[i].at(0));
    const Row first = chunk * chunk_rows;
    add_chunk(table.id,
              {term, table.components, first_column, table.ids.data(), first, std::min(chunk_rows, size - first)});
  }
}

void Checksum::add_chunk(TableId table, ChunkJob job) {
  const Row chunk = job.first / chunk_rows;
  chunks_.push_back(std::move(job));
  if (engine_->registry.sparse().empty()) return;
  if (table >= job_of_chunk_.size()) job_of_chunk_.resize(table + 1);
  job_of_chunk_[table].resize(chunk + 1);
  job_of_chunk_[table][chunk] = static_cast<std::uint32_t>(chunks_.size());
}

bool Checksum::counts(const Component& component) const noexcept {
  return !component.type.local && (snapshot_ == nullptr || component.index < snapshot_->components.size());
}

bool Checksum::is_as_in_world(const Component& sparse) const noexcept {
  if (!counts(sparse)) return false;
  return snapshot_ == nullptr ||
         (marks_ && sparse.sparse->chunks().is_at(snapshot_->components[sparse.index].sparse_versions));
}

/// Goes through all holders, unless asking the world for the rows that are to be hashed is quicker.
void Checksum::add_sparse_values() {
  if (chunks_.empty()) return;
  std::size_t rows = 0;
  std::size_t holders = 0;
  for (const ChunkJob& job : chunks_) rows += job.count;
  for (const Component* component : engine_->registry.sparse())
    holders += is_as_in_world(*component) ? component->sparse->size() : 0;
  const bool looks_up = 8 * rows < holders;
  if (looks_up) look_up_sparse_values();

  for (const Component* component : engine_->registry.sparse()) {
    if (!counts(*component) || (looks_up && is_as_in_world(*component))) continue;
    const ComponentState* const saved = snapshot_ != nullptr ? &snapshot_->components[component->index] : nullptr;
    const std::span<const Cell> cells = saved != nullptr ? saved->sparse_cells : component->sparse->cells();
    const std::byte* const values = saved != nullptr ? saved->sparse_values.at(0) : component->sparse_values;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const Record record =
          saved != nullptr ? snapshot_->directory.record(cells[i]) : engine_->directory.record(cells[i]);
      const Row chunk = record.row() / chunk_rows;
      if (record.table() >= job_of_chunk_.size() || chunk >= job_of_chunk_[record.table()].size()) continue;
      if (const std::uint32_t job = job_of_chunk_[record.table()][chunk]; job != 0)
        chunks_[job - 1].add_sparse(*component, record.row(), values + i * component->type.size());
    }
  }
}

void Checksum::look_up_sparse_values() {
  struct Found {
    const Component* component;
    Row row;
    Cell cell;
  };
  std::vector<Found> found;
  for (ChunkJob& job : chunks_) {
    found.clear();
    for (Row row = job.first; row < job.first + job.count; ++row) {
      const Cell cell =
          snapshot_ != nullptr ? snapshot_->directory.find(job.ids[row]) : engine_->directory.find(job.ids[row]);
      engine_->registry.for_each_sparse(cell, [&](const Component& component) {
        if (is_as_in_world(component)) found.push_back({&component, row, cell});
      });
    }
    std::ranges::sort(found, NameOrder{}, &Found::component);
    for (const auto [component, row, cell] : found)
      job.add_sparse(*component, row, component->sparse_value(cell, component->type.size()));
  }
}

void Checksum::add_resource(Component& component) {
  const auto* value = static_cast<const std::byte*>(component.resource);
  Term term = marks_ ? Term{&component.resource_sum, component.resource_mark.version} : Term{nullptr, 0};
  if (snapshot_ != nullptr) {
    const ComponentState& saved = snapshot_->components[component.index];
    value = saved.resource.size() != 0 ? saved.resource.at(0) : nullptr;
    term.version = saved.resource_version;
  }
  if (value != nullptr && !take_cached(term)) resources_.push_back({term, &component, value});
}

void Checksum::add_mirror(Component& component) {
  constexpr std::size_t pages_per_job = 16;
  if (snapshot_ == nullptr && !marks_) {
    known_ += whole_mirror_terms(engine_->directory, component);
    return;
  }
  const Keeper* const keeper = component.mirror();
  const Keeper::RawCopy* copy = nullptr;
  if (snapshot_ != nullptr) {
    const auto own = std::ranges::find(component.keepers, keeper, &std::unique_ptr<Keeper>::get);
    copy =
        &snapshot_->components[component.index].keepers[static_cast<std::size_t>(own - component.keepers.begin())].raw;
  }
  std::vector<PagedMirror::Page> pages;
  keeper->paged_mirror()->list_pages(copy, pages);
  if (marks_ && !pages.empty() && pages.back().number >= component.mirror_sums.size())
    component.mirror_sums.resize(pages.back().number + 1);
  for (const PagedMirror::Page& page : pages) {
    const Term term{marks_ ? &component.mirror_sums[page.number] : nullptr, page.version};
    if (take_cached(term)) continue;
    if (mirrors_.empty() || mirrors_.back().keeper != keeper || mirrors_.back().pages.size() == pages_per_job)
      mirrors_.push_back({keeper});
    mirrors_.back().pages.emplace_back(page, term);
  }
}

void Checksum::run(std::size_t job, std::size_t thread) {
  Scratch& scratch = scratches_[thread];
  if (job < chunks_.size()) return run_chunk(chunks_[job], scratch);
  job -= chunks_.size();
  if (job < mirrors_.size()) return run_mirror(mirrors_[job]);
  auto& [term, component, value] = resources_[job - mirrors_.size()];
  scratch.bytes.clear();
  fields_of(*component)->append(value, scratch.bytes);
  term.set(resource_term(component->type.name, {scratch.bytes.data(), scratch.bytes.size()}));
}

void Checksum::run_chunk(ChunkJob& job, Scratch& scratch) const {
  std::vector<HashedColumn>& columns = scratch.columns;
  columns.clear();
  for (std::size_t i = 0; i < job.components.size(); ++i) {
    const ComponentType& type = job.components[i]->type;
    columns.push_back({type.name, fields_of(*job.components[i]),
                       columns_[job.first_column + i] + job.first * type.size(), type.size()});
  }
  std::size_t start = 0;
  for (const auto& [component, end] : job.sparse_components) {
    const std::string_view name = component->type.name;
    columns.insert(std::ranges::upper_bound(columns, name, {}, &HashedColumn::name),
                   {.name = name,
                    .fields = fields_of(*component),
                    .holders = std::span{job.sparse_values}.subspan(start, end - start)});
    start = end;
  }
  job.term.set(scratch.hasher.sum({job.ids + job.first, job.count}, columns));
}

void Checksum::run_mirror(MirrorJob& job) const {
  const auto entity_at = [this](Cell cell) {
    return snapshot_ != nullptr ? snapshot_->directory.entity_at(cell) : engine_->directory.entity_at(cell);
  };
  PagedMirror::Order order;
  std::array<Entity, Cells::page_size> sources;
  std::array<Entity, Cells::page_size> next;
  for (auto& [page, term] : job.pages) {
    job.keeper->paged_mirror()->read_page(page, order);
    for (std::size_t i = 0; i < order.count; ++i) {
      sources[i] = entity_at(order.sources[i]);
      next[i] = entity_at(order.next[i]);
    }
    term.set(mirror_terms(*job.keeper, {sources.data(), order.count}, next));
  }
}

std::uint64_t Checksum::total() const noexcept {
  std::uint64_t sum = known_;
  for (const ChunkJob& job : chunks_) sum += job.term.sum;
  for (const ResourceJob& job : resources_) sum += job.term.sum;
  for (const MirrorJob& job : mirrors_) {
    for (const auto& [page, term] : job.pages) sum += term.sum;
  }
  return sum;
}

}  // namespace detail

Result<std::uint64_t> World::checksum() const {
  return detail::keeper_terms(*engine_).transform([this](std::uint64_t of_keepers) {
    detail::Checksum checksum{*engine_, nullptr, 1};
    for (std::size_t job = 0; job < checksum.job_count(); ++job) checksum.run(job, 0);
    return of_keepers + checksum.total();
  });
}

}  // namespace tock
