#include <tock/core/bundle.hpp>

#include "erased_command.hpp"
#include "reserve.hpp"

#include <algorithm>
#include <cstring>
#include <new>
#include <string>
#include <utility>

namespace tock {

namespace {

void deallocate(const ComponentType& type, void* value) noexcept {
  ::operator delete(value, std::align_val_t{type.lifetime.alignment});
}

}  // namespace

void Bundle::Release::operator()(void* value) const noexcept {
  if (type->lifetime.destroy != nullptr) type->lifetime.destroy(*type, value);
  deallocate(*type, value);
}

Result<void*> Bundle::add(const ComponentType& type) {
  const auto refuse = [&](ErrorCode code, const char* cause) {
    return Error{.code = code, .component = std::string{type.name}, .detail = cause};
  };
  if (type.kept_by != nullptr) return refuse(ErrorCode::forbidden, "a mirror cannot be inserted");
  if (type.lifetime.construct == nullptr)
    return refuse(ErrorCode::invalid_argument, "the component has no default value");
  if (std::ranges::any_of(values_, [&](const auto& value) { return value.get_deleter().type == &type; })) {
    return refuse(ErrorCode::invalid_argument, "the bundle has the component already");
  }
  detail::reserve_for(values_, values_.size() + 1);
  void* const value = ::operator new(type.lifetime.size, std::align_val_t{type.lifetime.alignment});
  type.lifetime.construct(type, value);
  values_.emplace_back(value, Release{&type});
  return value;
}

namespace detail {

ErasedCommand::ErasedCommand(Verb verb, Bundle values) : values_{std::move(values)} {
  for (const auto& value : values_.values_) parts_.push_back({value.get_deleter().type});
  lay_out_parts(verb);
}

ErasedCommand::ErasedCommand(std::span<const ComponentType* const> types) {
  for (const ComponentType* type : types) {
    if (type != nullptr) parts_.push_back({type});
  }
  lay_out_parts(Verb::remove);
}

void ErasedCommand::lay_out_parts(Verb verb) noexcept {
  parts_ = placed(verb, std::move(parts_));
  const auto has_destructor = [](const Part& part) { return part.type->lifetime.destroy != nullptr; };
  shape_ = shape_of(verb, parts_, std::ranges::any_of(parts_, has_destructor));
  shape_.transient = true;
  shape_.unchecked = true;
}

void ErasedCommand::write(std::byte* payload, Entity entity) noexcept {
  ::new (payload) Entity(entity);
  for (std::size_t i = 0; i < values_.values_.size(); ++i) {
    const ComponentType& type = *parts_[i].type;
    void* const value = values_.values_[i].release();
    if (type.lifetime.relocate != nullptr) {
      type.lifetime.relocate(type, payload + parts_[i].offset, value);
    } else {
      std::memcpy(payload + parts_[i].offset, value, type.lifetime.size);
    }
    deallocate(type, value);
  }
}

}  // namespace detail
}  // namespace tock
