#include "type_map.hpp"

#include "renames.hpp"

namespace tock::detail {

Result<std::string_view> TypeMap::todays(std::string_view name) const {
  return todays_name(*rules_, MigrationRules::Subject::type, {}, name,
                     [this](std::string_view each) { return engine_->registry.find(each) != nullptr; });
}

Component* TypeMap::find(std::string_view name) const {
  Component* const component = engine_->registry.find(todays(name).value_or({}));
  return component != nullptr && !component->type.local ? component : nullptr;
}

Result<void> TypeMap::resolve(const std::set<std::string_view>& names) {
  std::string_view first_unknown;
  std::string unknown;
  for (const std::string_view saved : names) {
    if (targets_.contains(saved)) continue;
    const auto type = contents_->types().find(saved);
    if (type == contents_->types().end())
      return damaged("the file has values of " + std::string{saved} + ", and not its layout");
    const Result<std::string_view> name = todays(saved);
    if (!name) return name.error();
    Component* const component = engine_->registry.find(*name);
    if (component == nullptr && !name->empty()) {
      if (unknown.empty()) first_unknown = *name;
      unknown.append(unknown.empty() ? "" : ", ").append(*name);
    } else if (component == nullptr || component->type.local) {
      left_out_->insert("type " + std::string{saved});
      targets_[type->first];
    } else if (const auto [other, is_first] = taken_.emplace(component, type->first); !is_first) {
      return mismatch(*name,
                      "both " + std::string{other->second} + " and " + std::string{saved} + " would become this type");
    } else {
      Result<Decoder> decoder = Decoder::make(type->second.layout, component->type, *rules_, *left_out_);
      if (!decoder) return decoder.error();
      targets_[type->first] = {component, std::move(*decoder)};
    }
  }
  if (unknown.empty()) return {};
  return mismatch(first_unknown, "the world does not know " + unknown + ". Declare each first, or rename or drop it");
}

}  // namespace tock::detail
