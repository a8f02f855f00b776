#pragma once

#include <tock/core/function_ref.hpp>
#include <tock/core/result.hpp>
#include <tock/relations/scene.hpp>

#include <cstdint>
#include <string>
#include <string_view>

// Scenes as human-editable JSON. `docs/scenes.md` has the format. Paths are UTF-8.
//
// Reading takes the types from a world, which must already know them: see `World::declare`. Reading does not change the
// world, and any thread may read while no new type is being added to the world. A mistake in the file fails with
// `invalid_argument`, with the file, the line, the column and the cause. A newer format fails with `incompatible_file`.
namespace tock {

/// The version that Tock writes, and the latest that it reads.
inline constexpr std::uint32_t scene_format_version = 1;

namespace detail {
using FileReader = FunctionRef<const std::string&, Result<std::string>&>;
[[nodiscard]] Result<Scene> load_scene(const World& world, const std::string& path, FileReader read);
}  // namespace detail

/// Reads a file, and those that it extends.
[[nodiscard]] Result<Scene> load_scene(const World& world, const std::string& path);

/// An overload that reads from an engine's own files. `read(const std::string& path)` returns a `Result<std::string>`
/// with the text.
template <class Read>
[[nodiscard]] Result<Scene> load_scene(const World& world, const std::string& path, Read read) {
  const auto erased = [&read](const std::string& file, Result<std::string>& text) { text = read(file); };
  return detail::load_scene(world, path, detail::FileReader{erased});
}

/// Reads a text that does not extend a file.
[[nodiscard]] Result<Scene> parse_scene(const World& world, std::string_view text);

/// Returns the text of a scene file, with a line for each component. Fails with `limit_exceeded` if the scene exceeds
/// the limits for reading it back, and with `undescribed_component` if a tag has no stable name.
[[nodiscard]] Result<std::string> to_json(const Scene& scene);

/// Writes the text of `to_json`, and replaces the file as safely as `save` does.
[[nodiscard]] Result<void> save_scene(const Scene& scene, const std::string& path);

}  // namespace tock
