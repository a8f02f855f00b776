#include "entry.hpp"

#include "limits.hpp"

namespace tock::detail {

namespace {

// The lowest two bits hold the cause.
constexpr unsigned hook_bit = 4;
constexpr unsigned input_bit = 8;
constexpr unsigned nested_bit = 16;
constexpr unsigned rejected_shift = 5;

}  // namespace

void EntryWriter::put_name(std::string_view name, Recent& recent) {
  if (name.empty()) return put_varint(bytes_, 0);
  if (name == recent.name) return put_varint(bytes_, recent.number);
  auto known = numbers_.find(name);
  const bool is_new = known == numbers_.end();
  if (is_new) known = numbers_.emplace(name, numbers_.size() + 1).first;
  recent = {known->first, known->second};
  put_varint(bytes_, recent.number);
  if (is_new) put_text(bytes_, name);
}

bool EntryWriter::write(const LogEntry& entry) {
  constexpr std::size_t first_part = 3;
  if (recent_.size() < first_part + entry.parts.size()) recent_.resize(first_part + entry.parts.size());
  bytes_ += static_cast<char>(entry.kind);
  bytes_ += static_cast<char>(static_cast<unsigned>(entry.cause) | (entry.from_hook ? hook_bit : 0) |
                              (entry.is_input ? input_bit : 0) | (entry.is_nested ? nested_bit : 0) |
                              static_cast<unsigned>(entry.rejected) << rejected_shift);
  put_name(entry.system, recent_[0]);
  put_name(entry.file, recent_[1]);
  put_varint(bytes_, entry.line);
  put_name(entry.label, recent_[2]);
  put(bytes_, entry.entity.to_bits());
  put_varint(bytes_, entry.related.size());
  for (const Entity entity : entry.related) put(bytes_, entity.to_bits());
  put_varint(bytes_, entry.parts.size());
  for (std::size_t i = 0; i < entry.parts.size(); ++i) {
    put_name(entry.parts[i].type, recent_[first_part + i]);
    put_text(bytes_, entry.parts[i].bytes);
  }
  return entry.parts.size() <= most_parts_in_entry && numbers_.size() <= most_names_in_frame;
}

void EntryWriter::take(Bytes& into) noexcept {
  into.swap(bytes_);
  bytes_.clear();
  recent_.clear();
  numbers_.clear();
}

std::string_view EntryReader::take_name() {
  const std::uint64_t number = reader_.varint();
  if (number == names_.size() && number <= most_names_in_frame) names_.push_back(reader_.text());
  if (number >= names_.size()) return reader_.fail(), std::string_view{};
  return names_[static_cast<std::size_t>(number)];
}

bool EntryReader::next(LogEntry& entry) {
  if (reader_.rest().empty()) return false;
  const auto kind = reader_.get<std::uint8_t>();
  const unsigned flags = reader_.get<std::uint8_t>();
  if (kind > static_cast<std::uint8_t>(EntryKind::rejection) ||
      flags >> rejected_shift > static_cast<unsigned>(LogEntry::Rejected::insert))
    return reader_.fail(), false;
  entry.kind = static_cast<EntryKind>(kind);
  entry.cause = static_cast<Cause>(flags % hook_bit);
  entry.from_hook = (flags & hook_bit) != 0;
  entry.is_input = (flags & input_bit) != 0;
  entry.is_nested = (flags & nested_bit) != 0;
  entry.rejected = static_cast<LogEntry::Rejected>(flags >> rejected_shift);
  entry.system = take_name();
  entry.file = take_name();
  entry.line = static_cast<std::uint32_t>(reader_.varint());
  entry.label = take_name();
  entry.entity = Entity::from_bits(reader_.get<std::uint64_t>());
  entry.related.resize(reader_.count(sizeof(Entity)));
  for (Entity& entity : entry.related) entity = Entity::from_bits(reader_.get<std::uint64_t>());
  const std::size_t parts = reader_.count(2);
  if (parts > most_parts_in_entry) return reader_.fail(), false;
  entry.parts.resize(parts);
  for (LogEntry::Part& part : entry.parts) part = {take_name(), reader_.text()};
  return !reader_.failed();
}

}  // namespace tock::detail
