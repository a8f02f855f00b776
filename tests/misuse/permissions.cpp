// Each right on each path, in the form of misuse.cpp.
#include <tock/tock.hpp>

namespace permissions {

using tock::Commands;
using tock::Entity;
using tock::Hook;
using tock::Mut;

struct Bank {
  static tock::Token<Bank> token() { return {}; }
};
struct Jeweller {
  static tock::Token<Jeweller> token() { return {}; }
};

struct Gold {
  int amount;
  using mutate_token = tock::Token<Bank>;
  using add_remove_token = tock::Token<Bank>;
};
struct Gem {
  int carats;
  using add_remove_token = tock::Token<Jeweller>;
  using unseen_token = tock::Token<Jeweller>;
};
struct Serial {
  int number;
  using mutate_token = tock::Nobody;
};
struct Owes {
  Entity target;
  Entity witness;
  using mutate_token = tock::Token<Bank>;
  using add_remove_token = tock::Token<Bank>;
  static constexpr tock::Relation relation{.mirror = "OwedBy"};
};
struct Plain {
  int value;
};
TOCK_COMPONENT(Serial, number);
TOCK_COMPONENT(Plain, value);

#if defined(TOKEN_OF_ANOTHER_FORM)  // must be of the form tock::Token<Owner>
struct Odd {
  using mutate_token = Bank;
};
constexpr std::size_t odd_size = tock::type_of<Odd>.size();
#endif

class Vault {
#if !defined(PRIVATE_TOKEN)
 public:
#endif
  using add_remove_token = tock::Token<Bank>;
};
#if defined(PRIVATE_TOKEN)  // tokens must be public
constexpr std::size_t vault_size = tock::type_of<Vault>.size();
#else
static_assert(tock::type_of<Vault>.size() == 0 && !tock::MayAddRemove<Vault>);
#endif

struct Rents {
  Entity target;
  static constexpr tock::Relation relation{.mirror = "RentedBy"};
};

}  // namespace permissions

template <>
struct tock::ComponentTraits<permissions::Rents> {
  using add_remove_token = tock::Token<permissions::Bank>;
};

namespace permissions {

// A relation with traits of its own is still a relation.
static_assert(tock::detail::HasKeeper<Rents> && !tock::MayAddRemove<Rents>);

void mutate(tock::World& world, tock::Schedule& schedule, Entity e) {
#if defined(MUTATE_EDIT)  // needs its mutate_token
  world.edit<Gold>(e).value();
#else
  world.edit<Gold>(e, Bank::token()).value();
#endif

#if defined(MUTATE_WRONG_TOKEN)  // needs its mutate_token
  world.lookup<Gold>().edit(e, Jeweller::token())->amount = 1;
#else
  world.lookup<Gold>().edit(e, Bank::token())->amount = 1;
#endif

#if defined(MUTATE_EACH)  // needs its mutate_token
  world.each([](Gold*) {});
#else
  world.each([](const Gold*) {});
#endif

#if defined(MUTATE_SYSTEM)  // needs its mutate_token
  schedule.each("a", [](Gold&) {});
#else
  schedule.each("a", [](Mut<Gold>) {});
#endif

#if defined(MUTATE_HANDLE)  // needs its mutate_token
  schedule.each("b", [](Mut<Gold> gold) { gold.edit().amount = 1; });
#else
  schedule.each("b", [](Mut<Gold> gold) { gold.edit(Bank::token()).amount = 1; });
#endif

#if defined(MUTATE_QUERY)  // needs its mutate_token
  schedule.add("c", [](tock::Query<Gold> all) { all.each([](Gold&) {}); });
#else
  schedule.add("c", [](tock::Query<Gold> all) { all.each([](Mut<Gold>) {}); });
#endif

#if defined(MUTATE_HOOK)  // needs its mutate_token
  world.on<Gold>(Hook::add, [](Gold&) {}).value();
#else
  world.on<Gold>(Hook::add, [](Mut<Gold>) {}).value();
#endif

#if defined(MUTATE_RESOURCE)  // needs its mutate_token
  world.edit_resource<Gold>().value();
#else
  world.edit_resource<Gold>(Bank::token()).value();
#endif

#if defined(MUTATE_RESOURCE_IN_SYSTEM)  // needs its mutate_token
  schedule.add("d", [](tock::Resource<Gold> gold) { gold.edit().amount = 1; });
#else
  schedule.add("d", [](tock::Resource<Gold> gold) { gold.edit(Bank::token()).amount = 1; });
#endif

#if defined(MUTATE_EDGE_DATA)  // needs its mutate_token
  tock::edit_relation<&Owes::witness>(world, e).value();
#else
  tock::edit_relation<&Owes::witness>(world, e, Bank::token()).value();
#endif

#if defined(MUTATE_TARGET)  // target changes only by inserting
  tock::edit_relation<&Owes::target>(world, e, Bank::token()).value();
#else
  world.insert(e, Owes{e, e}, Bank::token()).value();
#endif

#if defined(MUTATE_WHOLE_RELATION)  // a relation cannot be changed in place
  world.edit<Owes>(e, Bank::token()).value();
#else
  world.get<Owes>(e).value();
#endif

#if defined(MUTATE_IMMUTABLE)  // this is immutable
  schedule.each("e", [](Mut<Serial>) {});
#else
  schedule.each("e", [](const Serial&) {});
#endif

#if defined(INDEX_OF_MUTABLE)  // an index needs an immutable component
  tock::add_index<Plain>(world).value();
#else
  tock::add_index<Serial>(world).value();
#endif
}

void change_unseen(tock::World& world, tock::Schedule& schedule, Entity e) {
#if defined(UNSEEN_EDIT)  // needs its unseen_token
  world.edit_unseen<Gem>(e).value();
#else
  world.edit_unseen<Gem>(e, Jeweller::token()).value();
#endif

#if defined(UNSEEN_LOOKUP)  // needs its unseen_token
  world.lookup<Gem>().edit_unseen(e)->carats = 1;
#else
  world.lookup<Gem>().edit(e)->carats = 1;
#endif

#if defined(UNSEEN_SYSTEM)  // needs its unseen_token
  schedule.each("a", [](Mut<Gem> gem) { gem.edit_unseen().carats = 1; });
#else
  schedule.each("a", [](Mut<Gem> gem) { gem.edit_unseen(Jeweller::token()).carats = 1; });
#endif

#if defined(UNSEEN_HOOK)  // needs its unseen_token
  world.on<Gem>(Hook::add, [](Mut<Gem> gem) { gem.edit_unseen().carats = 1; }).value();
#else
  world.on<Gem>(Hook::add, [](Gem& gem) { gem.carats = 1; }).value();
#endif

#if defined(UNSEEN_STILL_MUTATES)  // needs its mutate_token
  world.edit_unseen<Gold>(e).value();
#else
  world.edit_unseen<Gold>(e, Bank::token()).value();
#endif
}

void add_and_remove(tock::World& world, tock::Schedule& schedule, Entity e) {
#if defined(ADD_SPAWN)  // needs its add_remove_token
  world.spawn(Gold{}).value();
#else
  world.spawn(Gold{}, Bank::token()).value();
#endif

#if defined(ADD_INSERT)  // needs its add_remove_token
  world.insert(e, Gold{}, Gem{}, Bank::token()).value();
#else
  world.insert(e, Gold{}, Gem{}, Bank::token(), Jeweller::token()).value();
#endif

#if defined(ADD_REMOVE)  // needs its add_remove_token
  world.remove<Gold>(e).value();
#else
  world.remove<Gold>(e, Bank::token()).value();
#endif

#if defined(ADD_SPAWN_COMMAND)  // needs its add_remove_token
  schedule.add("a", [](Commands& to) { to.spawn(Gold{}); });
#else
  schedule.add("a", [](Commands& to) { to.spawn(Gold{}, Bank::token()); });
#endif

#if defined(ADD_INSERT_COMMAND)  // needs its add_remove_token
  schedule.add("b", [e](Commands& to) { to.insert(e, Gem{}); });
#else
  schedule.add("b", [e](Commands& to) { to.insert(e, Gem{}, Jeweller::token()); });
#endif

#if defined(ADD_REMOVE_IN_HOOK)  // needs its add_remove_token
  world.on<Gem>(Hook::add, [e](Commands& to) { to.remove<Gem>(e); }).value();
#else
  world.on<Gem>(Hook::add, [e](Commands& to) { to.remove<Gem>(e, Jeweller::token()); }).value();
#endif

#if defined(ADD_REQUIRE)  // needs its add_remove_token
  world.require<Plain, Gold>().value();
#else
  world.require<Plain, Gold>(Bank::token()).value();
#endif

#if defined(ADD_RESOURCE)  // needs its add_remove_token
  world.insert_resource(Gold{}).value();
#else
  world.insert_resource(Gold{}, Bank::token()).value();
#endif

#if defined(ADD_REMOVE_RESOURCE)  // needs its add_remove_token
  world.remove_resource<Gold>().value();
#else
  world.remove_resource<Gold>(Bank::token()).value();
#endif

#if defined(ADD_REPARENT)  // needs its add_remove_token
  tock::reparent<Owes>(world, e, e).value();
#else
  tock::reparent<Owes>(world, e, e, Bank::token()).value();
#endif

#if defined(ADD_DETACH)  // needs its add_remove_token
  tock::detach_sources<Owes>(world, e).value();
#else
  tock::detach_sources<Owes>(world, e, Bank::token()).value();
#endif

#if defined(ADD_PLACE)  // needs its add_remove_token
  tock::place_first<Owes>(world, e).value();
#else
  tock::place_first<Owes>(world, e, Bank::token()).value();
#endif

#if defined(ADD_TREE)  // needs its add_remove_token
  tock::spawn_tree(world, tock::Node{tock::Node{Gold{}}}).value();
#else
  tock::spawn_tree(world, tock::Node{tock::Node{Gold{}}}, Bank::token()).value();
#endif

#if defined(ADD_LINK)  // needs its add_remove_token
  tock::link(world, e, e, Gold{}).value();
#else
  tock::link(world, e, e, Gold{}, Bank::token()).value();
#endif

#if defined(ADD_EDGE_END)  // needs its add_remove_token
  world.spawn(tock::From<Plain>{{e}}).value();
#else
  tock::link(world, e, e, Plain{}).value();
#endif

#if defined(ADD_CLONE_WITH_FORGED_TOKEN)  // private
  tock::clone(world, e, tock::Token<Bank>{}).value();
#else
  tock::clone(world, e, Bank::token()).value();
#endif

#if defined(REMOVE_NAMING_THE_TOKEN)  // Naming its type is not enough
  world.remove<Gold, tock::Token<Bank>>(e).value();
#elif defined(RECORD_REMOVE_NAMING_THE_TOKEN)  // Naming its type is not enough
  tock::CommandBuffer{world}.remove<Gold, tock::Token<Bank>>(e);
#else
  world.remove<Gold>(e, Bank::token()).value();
#endif

#if defined(ADD_MIRROR)  // cannot be inserted or removed
  world.remove<tock::Mirror<Owes>>(e, Bank::token()).value();
#else
  world.remove<Owes>(e, Bank::token()).value();
#endif

#if defined(WALK_A_LOOP)  // needs an acyclic relation
  static_cast<void>(tock::root<Owes>(world, e));
#else
  static_cast<void>(tock::siblings<Owes>(world, e));
#endif
}

}  // namespace permissions
