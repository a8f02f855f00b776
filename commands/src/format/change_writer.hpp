#pragma once

#include <tock/commands/executor.hpp>

#include "changes.hpp"
#include "parts.hpp"

#include <vector>

namespace tock::detail {

/// Holds the last state that a log has, and encodes how each later one differs. The bytes follow from the states alone,
/// and not from which chunks a tracker suspected.
class ChangeWriter {
 public:
  /// The next state.
  struct Next {
    const Image& image;                    ///< With a tracker, the parts that it does not follow.
    const PartTracker* tracker = nullptr;  ///< Just updated.
    bool is_key = false;                   ///< If so, all steps stop, and the tracker must have been updated anew.
  };

  /// Appends the changes. The executor may be null.
  void write(const Next& next, Executor* executor, Bytes& out);

  [[nodiscard]] const Image& image() const noexcept { return state_.image; }
  /// What `size_of` gives for the image.
  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  /// Whether the last call met a type's description that was new.
  [[nodiscard]] bool has_new_types() const noexcept { return has_new_types_; }

 private:
  /// A part that may have changed. It is gone if it has neither source.
  struct Update {
    const PartKey* key;
    const Rows* whole = nullptr;
    std::span<const PartTracker::ChangedChunk> tracked{};

    Image::iterator old{};
    std::vector<Word>* steps = nullptr;
    RowCount before{};
    std::size_t first_job = 0;
    std::size_t end_job = 0;

    [[nodiscard]] RowCount after() const noexcept;
    [[nodiscard]] std::uint32_t width() const noexcept;
  };

  struct Job {
    const Update* update;
    std::uint32_t chunk;
    const PartTracker::ChangedChunk* tracked;  ///< Null if the chunk is no tracker's, or is past the part's end.
  };

  struct Scratch {
    PartTracker::Scratch reading;
    Bytes padded;
  };

  [[nodiscard]] static std::vector<Update> list_updates(const Next& next);
  [[nodiscard]] std::vector<Update> list_removals(const Next& next, std::span<const Update> updates) const;
  void write_all(std::span<Update> updates, const Next& next, Executor* executor, KeyWriter& keys, Bytes& out);
  void add_jobs(Update& update);
  static void run(const Job& job, const Next& next, Scratch& scratch, Bytes& out);
  void finish(const Update& update, KeyWriter& keys, Bytes& out);

  MovingImage state_;
  std::size_t size_ = 0;
  bool has_new_types_ = false;
  std::vector<Image::node_type> removed_;  ///< Their keys must outlive the `KeyWriter`.
  std::vector<Job> jobs_;
  std::vector<Bytes> outputs_;  ///< By job.
  std::vector<Scratch> scratches_;
  Bytes chunks_;
};

}  // namespace tock::detail
