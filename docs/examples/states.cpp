// The code of docs/states.md: a menu, a match and a pause.
#include <tock/tock.hpp>

#include <cstdio>

enum class Screen { menu, match };
TOCK_ENUM(Screen, menu, match);

struct Button {};
struct Runner { float distance; };
struct Start {};
TOCK_COMPONENT(Button);
TOCK_COMPONENT(Runner, distance);
TOCK_COMPONENT(Start);

void show_menu(tock::Commands& commands) { commands.spawn(Button{}, tock::During{Screen::menu}); }
void start(tock::Commands& commands) { tock::set_state(commands, Screen::match); }
void line_up(tock::Commands& commands) { commands.spawn(Runner{0}, tock::During{Screen::match}); }
void run(Runner& runner, tock::Resource<const tock::GameClock> clock) { runner.distance += 60 * clock->step; }

int main() {
  tock::World world;
  tock::Schedule schedule;
  world.insert_resource(tock::GameClock{}).value();
  schedule.add("clock", &tock::advance_clock);

  tock::add_states(schedule, Screen::menu);
  schedule.add("show menu", &show_menu).on_enter(Screen::menu);
  schedule.add("start", &start).run_if(tock::on_event<Start>()).run_if(tock::in_state(Screen::menu));
  schedule.add("line up", &line_up).on_enter(Screen::match);
  schedule.each("run", &run).run_if(tock::in_state(Screen::match));

  while (world.tick() < 6) {
    if (world.tick() == 1) tock::input(world, Start{}).value();
    world.edit_resource<tock::GameClock>()->paused = world.tick() == 4;
    schedule.run(world);
    std::printf("%zu buttons", world.query<tock::With<Button>>().count());
    for (const auto [entity, runner] : world.query<const Runner>()) std::printf(", a runner at %g", runner.distance);
    std::puts("");
  }
}
