#include "channel.hpp"

#include <tock/commands/event_parameters.hpp>

#include <algorithm>
#include <vector>

namespace tock::detail {

namespace {

class LocalChannel final : public Channel {
 public:
  explicit LocalChannel(void* value) noexcept : value_{value} {}
  void* state(std::size_t /*lane*/) noexcept override { return value_; }

 private:
  void* value_;
};

class Reader : public Channel {
 public:
  Reader(const EventQueue& queue, EventQueue::Number& next) noexcept : queue_{&queue}, next_{&next} {}

  bool open(std::size_t /*lanes*/) override {
    unread_ = queue_->from(*next_);
    end_ = queue_->end();
    return true;
  }
  void* state(std::size_t /*lane*/) noexcept override { return &unread_; }
  void close(std::size_t /*lanes*/) override { *next_ = end_; }

 protected:
  EventSpan unread_;

 private:
  const EventQueue* queue_;
  EventQueue::Number* next_;
  EventQueue::Number end_ = 0;
};

class InboxReader final : public Reader {
 public:
  InboxReader(const EventQueue& queue, EventQueue::Number& next, const Engine& engine) noexcept
      : Reader{queue, next},
        directory_{&engine.directory},
        first_{engine.allocators->events},
        next_{engine.allocators->events},
        recipients_{engine.allocators->events} {}

  bool open(std::size_t lanes) override {
    Reader::open(lanes);
    for (const Cell cell : recipients_) first_[static_cast<std::size_t>(cell)] = 0;
    recipients_.clear();
    if (unread_.targets.empty()) return false;
    first_.resize(std::max(first_.size(), directory_->cell_count()));
    next_.resize(unread_.targets.size());
    for (auto link = static_cast<std::uint32_t>(next_.size()); link != 0; --link) {
      const Cell cell = directory_->find(unread_.targets[link - 1]);
      if (cell == Cell::none) continue;
      std::uint32_t& first = first_[static_cast<std::size_t>(cell)];
      if (first == 0) recipients_.push_back(cell);
      next_[link - 1] = std::exchange(first, link);
    }
    index_ = {unread_, first_, next_.data()};
    return !recipients_.empty();
  }
  void* state(std::size_t /*lane*/) noexcept override { return &index_; }

 private:
  const Directory* directory_;
  Vector<std::uint32_t> first_;
  Vector<std::uint32_t> next_;
  Vector<Cell> recipients_;
  InboxIndex index_;
};

class Sender final : public Channel {
 public:
  Sender(EventQueue& queue, Allocator& allocator) noexcept : queue_{&queue}, allocator_{&allocator} {}

  bool open(std::size_t lanes) override {
    while (outboxes_.size() < lanes) outboxes_.push_back({{queue_->list.values.type(), *allocator_}});
    // A run that threw may have left some.
    for (Outbox& outbox : outboxes_) outbox.events.clear();
    return true;
  }
  void* state(std::size_t lane) noexcept override { return &outboxes_[lane].events; }
  void close(std::size_t lanes) override {
    for (std::size_t lane = 0; lane < lanes; ++lane) queue_->append(outboxes_[lane].events);
  }

 private:
  struct alignas(64) Outbox {
    EventList events;
  };

  EventQueue* queue_;
  Allocator* allocator_;
  std::vector<Outbox> outboxes_;
};

class Reduction final : public Channel {
 public:
  Reduction(Component& resource, const Access& access, Allocator& allocator) noexcept
      : resource_{&resource}, access_{&access}, allocator_{&allocator} {}

  bool open(std::size_t lanes) override {
    // Each has an allocation of its own, and so a cache line.
    while (shares_.size() < lanes) shares_.emplace_back(*access_->type, *allocator_);
    for (std::size_t lane = 0; lane < lanes; ++lane) reset(shares_[lane]);
    return true;
  }
  void* state(std::size_t lane) noexcept override { return shares_[lane].at(0); }
  void close(std::size_t lanes) override {
    reset(resource_->resource_room);
    for (std::size_t lane = 0; lane < lanes; ++lane) access_->merge(resource_->resource, shares_[lane].at(0));
  }

 private:
  static void reset(ValueList& value) {
    value.clear();
    value.make_room(1);
    value.append_default();
  }

  Component* resource_;
  const Access* access_;
  Allocator* allocator_;
  std::vector<ValueList> shares_;
};

void* local_of(SystemState& system, const ComponentType& type, Allocator& allocator) {
  const auto found =
      std::ranges::find_if(system.locals, [&](const ValueList& local) { return same_type(local.type(), type); });
  if (found != system.locals.end()) return found->at(0);
  ValueList local{type, allocator};
  local.make_room(1);
  local.append_default();
  return system.locals.emplace_back(std::move(local)).at(0);
}

}  // namespace

std::unique_ptr<Channel> Channel::make(const Access& access, Engine& engine, const std::string& system) {
  WorldAllocators& accounts = *engine.allocators;
  if (access.reach == Reach::local) {
    return std::make_unique<LocalChannel>(local_of(engine.systems[system], *access.type, accounts.components));
  }
  Component* const component = access.type != nullptr ? engine.registry.find(*access.type) : nullptr;
  switch (access.reach) {
    case Reach::reduction: return std::make_unique<Reduction>(*component, access, accounts.components);
    case Reach::events_sent: return std::make_unique<Sender>(engine.registry.events_of(*component), accounts.events);
    case Reach::events_read:
    case Reach::inbox: {
      EventQueue& queue = engine.registry.events_of(*component);
      EventQueue::Number& next = queue.next_to_read.try_emplace(system, queue.last_tick).first->second;
      if (access.reach == Reach::inbox) return std::make_unique<InboxReader>(queue, next, engine);
      return std::make_unique<Reader>(queue, next);
    }
    case Reach::removed: {
      EventQueue& queue = component->changes->removals();
      component->changes->expect_removals();
      return std::make_unique<Reader>(queue, queue.next_to_read.try_emplace(system, queue.end()).first->second);
    }
    default: return nullptr;
  }
}

}  // namespace tock::detail
