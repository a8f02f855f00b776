#include "support/job_systems.hpp"

namespace test {
namespace {

std::size_t count_of(const std::string& text, const std::string& part) {
  std::size_t count = 0;
  for (std::size_t at = 0; (at = text.find(part, at)) != std::string::npos; ++at) ++count;
  return count;
}

}  // namespace

TEST_CASE("the graph gives the reason for each edge, and names stay text") {
  Schedule schedule;
  schedule.each("write", [](Armor&) {});
  schedule.each("read", [](Armor, tock::EventWriter<Burn>) {});
  schedule.add("hear", [](tock::EventReader<Burn>, tock::Lookup<const Armor>) {});
  schedule.add("\"]; <b>&\\", [] {}).after("hear").run_if(tock::every(2));
  schedule.barrier("wall");
  CHECK(schedule.graphviz().value() == R"(digraph schedule {
  n0 [label="write", shape=ellipse];
  n1 [label="read", shape=ellipse];
  n0 -> n1 [label="writes Armor, then reads Armor"];
  n2 [label="hear", shape=ellipse];
  n1 -> n2 [label="sends Burn, then reads Burn"];
  n3 [label="run \"]; <b>&amp;\\?", shape=diamond];
  n2 -> n3 [label="before/after"];
  n4 [label="\"]; <b>&amp;\\", shape=ellipse];
  n3 -> n4 [label="run condition", style=dashed];
  n5 [label="wall", shape=box];
  n4 -> n5 [label="barrier"];
  n3 -> n5 [label="barrier"];
}
)");
  schedule.add("lost", [] {}).after("nobody");
  CHECK(code_of(schedule.graphviz()) == ErrorCode::invalid_schedule);
}

TEST_CASE("a trace has a zone for each lane, apply and pass, up to its cap") {
  World world;
  tock::use_transforms(world).value();
  spawn_armored(world, 3);
  tock::ChromeTrace trace{7};
  {
    Schedule schedule;
    schedule.each("say \"hi\"\n\xff", [](Armor, Commands&) {}).grain(1);
    schedule.profile(&trace);
    Executor threads = eager(Executor{GENERATE(1, 8)});
    for (int tick = 0; tick < 2; ++tick) schedule.run(world, threads);
    schedule.profile(nullptr);
    schedule.run(world, threads);
  }
  const std::string json = trace.json();
  CHECK(count_of(json, "\"name\":\"say \\\"hi\\\"\\n\xef\xbf\xbd\",\"cat\":\"system\"") == 5);
  CHECK((count_of(json, R"("cat":"apply")") == 1 && count_of(json, R"("cat":"passes")") == 1));
  CHECK(count_of(json, R"({"tick":0,"lane":2})") == 1);
  CHECK(json.ends_with("],\"zonesLeftOut\":3}\n"));
}

}  // namespace test
