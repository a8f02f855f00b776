#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace tock::detail {

template <class T>
constexpr auto function_signature() {
#if defined(__GNUC__)
  return std::string_view{__PRETTY_FUNCTION__};
#else
  return std::string_view{__FUNCSIG__};
#endif
}

/// The compiler's spelling of `T`. It differs between compilers, and two types may share it.
template <class T>
constexpr std::string_view type_name() {
  constexpr std::string_view known = "double";
  constexpr std::string_view probe = function_signature<double>();
  constexpr std::size_t start = probe.rfind(known);
  const std::string_view signature = function_signature<T>();
  return signature.substr(start, signature.size() - (probe.size() - known.size()));
}

/// FNV-1a, which can run at compile time. It only places names in the type table.
constexpr std::uint32_t name_hash(std::string_view name) {
  std::uint32_t hash = 2166136261U;
  for (const char letter : name) hash = (hash ^ static_cast<unsigned char>(letter)) * 16777619U;
  return hash ^ (hash >> 16U);
}

/// Mixes more into a fingerprint, as 64-bit FNV-1a does. A fingerprint only tells whether a cache is still right.
constexpr std::uint64_t fingerprint_with(std::uint64_t fingerprint, std::uint64_t more) {
  const std::uint64_t mixed = (fingerprint ^ more) * 0x100000001b3U;
  return mixed ^ (mixed >> 32U);
}

constexpr std::uint64_t fingerprint_with(std::uint64_t fingerprint, std::string_view text) {
  for (const char letter : text) fingerprint = fingerprint_with(fingerprint, static_cast<unsigned char>(letter));
  return fingerprint_with(fingerprint, text.size());
}

/// Each program and shared library has its own. Within one of them, one type has exactly one descriptor.
#if defined(__GNUC__) && !defined(_WIN32)
[[gnu::visibility("hidden")]]
#endif
inline const char this_module = 0;

}  // namespace tock::detail
