// Loads each library in turn, and prints what it has inserted.
#include "shared.hpp"

#include <dlfcn.h>

#include <cstdio>

int main(int count, char** paths) {  // NOLINT(bugprone-exception-escape): that fails the test, as it should.
  tock::World world;
  world.declare<shared::Burning, shared::Chilled>().value();
  for (const char* path : std::span{paths + 1, paths + count}) {
    void* const library = dlopen(path, RTLD_NOW);
    if (library == nullptr) return 1;
    const tock::Entity victim = world.spawn().value();
    reinterpret_cast<void (*)(tock::World&, tock::Entity)>(dlsym(library, "cast"))(world, victim);
    dlclose(library);
    std::printf("%s ", std::string{world.components(victim).at(0)->name}.c_str());
  }
}
