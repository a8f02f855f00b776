#pragma once

#include "inputs.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>
#include <tuple>
#include <vector>

namespace bench::floor {

inline constexpr u32 none = ~0u;
struct Handle {
  u32 index, generation;
};
struct Slot {
  u32 generation, row;
};
struct Links {
  u32 parent, first, last, prev, next;
};
struct Move {
  Handle child, parent;
};

/// Hands out zeroed pages that become resident only when touched, and frees them all at the end.
class Memory {
 public:
  template <class T>
  T* allocate(std::size_t count) {
    void* const pages = blocks_.emplace_back(std::calloc(count + 16, sizeof(T)), &std::free).get();
    if (pages == nullptr) throw std::bad_alloc{};
    return static_cast<T*>(pages);
  }

 private:
  std::vector<std::unique_ptr<void, void (*)(void*)>> blocks_;
};

/// A single table with its id allocator. Hierarchy links are indexed by id, so they never move.
template <class... T>
struct Table {
  Memory memory;
  Slot* slots;
  u32 *free_ids, *id_of_row;
  Links* links;
  std::tuple<T*...> columns;
  u32 rows = 0, free_count = 0, used_ids = 0;

  explicit Table(u32 capacity)
      : slots(memory.allocate<Slot>(capacity)),
        free_ids(memory.allocate<u32>(capacity)),
        id_of_row(memory.allocate<u32>(capacity)),
        links(memory.allocate<Links>(capacity)),
        columns(memory.allocate<T>(capacity)...) {}

  template <class C>
  C* column() const {
    return std::get<C*>(columns);
  }
  Handle handle_of_row(u32 row) const { return {id_of_row[row], slots[id_of_row[row]].generation}; }
  bool alive(Handle h) const { return slots[h.index].generation == h.generation; }

  // Appends count rows and returns the first.
  u32 append(u32 count, const T*... values) {
    const u32 first = rows, recycled = std::min(count, free_count), top = free_count, fresh = used_ids;
    for (u32 i = 0; i < recycled; ++i) slots[id_of_row[first + i] = free_ids[top - 1 - i]].row = first + i;
    for (u32 i = recycled; i < count; ++i) slots[id_of_row[first + i] = fresh + i - recycled].row = first + i;
    free_count -= recycled, used_ids += count - recycled, rows += count;
    (std::memcpy(column<T>() + first, values, count * sizeof(T)), ...);
    return first;
  }
  Handle make(T... values) { return handle_of_row(append(1, &values...)); }

  void erase(u32 id) {
    const u32 row = slots[id].row, last = --rows;
    ((column<T>()[row] = column<T>()[last]), ...);
    slots[id_of_row[row] = id_of_row[last]].row = row;
    ++slots[id].generation;
    free_ids[free_count++] = id;
  }
  void clear() {
    while (rows) erase(id_of_row[rows - 1]);
  }

  void init_links(u32 id, u32 parent) {
    links[id] = {none, none, none, none, none};
    if (parent != none) attach(id, parent);
  }
  void attach(u32 child, u32 parent) {
    Links &c = links[child], &p = links[parent];
    c.parent = parent, c.prev = p.last, c.next = none;
    (p.last == none ? p.first : links[p.last].next) = child;
    p.last = child;
  }
  void detach(u32 child) {
    const Links c = links[child];
    if (c.parent == none) return;
    (c.prev == none ? links[c.parent].first : links[c.prev].next) = c.next;
    (c.next == none ? links[c.parent].last : links[c.next].prev) = c.prev;
  }
  void erase_subtree(u32 root) {
    detach(root);
    for (u32 id = root;;) {
      erase(id);
      if (links[id].first != none) {
        id = links[id].first;
        continue;
      }
      while (id != root && links[id].next == none) id = links[id].parent;
      if (id == root) return;
      id = links[id].next;
    }
  }
};

}  // namespace bench::floor
