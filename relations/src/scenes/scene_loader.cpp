#include <tock/commands/save.hpp>
#include <tock/core/detail/json_document.hpp>
#include <tock/relations/scene_file.hpp>

#include "scene_reader.hpp"

#include <algorithm>
#include <filesystem>
#include <map>

namespace tock {
namespace detail {
namespace {

/// `path` as seen from the folder of `file`, in one spelling.
std::string path_beside(const std::string& file, const std::string& path) {
  const auto native = [](const std::string& text) {
    return std::filesystem::path{std::u8string{text.begin(), text.end()}};
  };
  const std::u8string joined = (native(file).parent_path() / native(path)).lexically_normal().generic_u8string();
  return {joined.begin(), joined.end()};
}

/// Reads a file and those that it extends, each once.
class SceneLoader {
 public:
  SceneLoader(const World& world, FileReader read) noexcept : world_{&world}, read_{read} {}

  Result<SceneDraft> load(const std::string& path) {
    Result<std::string> text = std::string{};
    read_(path, text);
    if (!text) return std::move(text).error();
    open_.push_back(path_beside({}, path));
    const auto find_base = [&](const std::string& name, Result<const SceneDraft&>& base) {
      base = load_base(path, name);
    };
    Result<SceneDraft> draft = read_scene(*world_, path, *text, BaseFinder{find_base}, inherited_bytes_);
    open_.pop_back();
    return draft;
  }

 private:
  static constexpr std::size_t most_open_files = 16;

  Result<const SceneDraft&> load_base(const std::string& file, const std::string& name) {
    const auto is_control = [](char letter) { return static_cast<unsigned char>(letter) < ' '; };
    if (std::ranges::any_of(name, is_control))
      return Error{.code = ErrorCode::invalid_argument, .detail = "a path has no control characters"};
    const std::string path = path_beside(file, name);
    if (const auto known = bases_.find(path); known != bases_.end()) return known->second;
    if (std::ranges::count(open_, path) != 0)
      return Error{.code = ErrorCode::invalid_argument, .detail = "the files extend each other in a loop"};
    if (open_.size() == most_open_files)
      return Error{.code = ErrorCode::limit_exceeded,
                   .detail = "at most " + std::to_string(most_open_files) + " files can extend each other in a row"};
    Result<SceneDraft> draft = load(path);
    if (!draft) return std::move(draft).error();
    return bases_.emplace(path, std::move(*draft)).first->second;
  }

  const World* world_;
  FileReader read_;
  std::size_t inherited_bytes_ = 0;
  std::vector<std::string> open_;
  std::map<std::string, SceneDraft> bases_;
};

Result<Scene> finished(Result<SceneDraft> draft) {
  if (!draft) return std::move(draft).error();
  return std::move(*draft).finish();
}

}  // namespace

Result<Scene> load_scene(const World& world, const std::string& path, FileReader read) {
  return finished(SceneLoader{world, read}.load(path));
}

}  // namespace detail

Result<Scene> load_scene(const World& world, const std::string& path) {
  return load_scene(world, path,
                    [](const std::string& file) { return detail::read_file(file, detail::most_json_bytes); });
}

Result<Scene> parse_scene(const World& world, std::string_view text) {
  const auto no_files = [](const std::string& /*name*/, Result<const detail::SceneDraft&>& base) {
    base = Error{.code = ErrorCode::invalid_argument, .detail = "parse_scene reads no files. Use load_scene"};
  };
  std::size_t inherited_bytes = 0;
  return detail::finished(detail::read_scene(world, {}, text, detail::BaseFinder{no_files}, inherited_bytes));
}

}  // namespace tock
