// Values as bytes, for another process on the same kind of machine. So numbers go as they lie in memory. A string or a
// list is its length, then its items, and a struct is its members. Users' programs store this: see cuda_image.h.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace unpoint::encoding {

using Length = uint64_t;

/// UNPOINT_RECORD specializes this. Without that, a type must have neither pointers nor padding.
template <class T> struct Members;

/// It binds the members by position, so it fails to compile once the struct has one more.
#define UNPOINT_RECORD(Type, ...)                                                                                      \
  template <> struct Members<Type> {                                                                                   \
    static void each(auto &record, auto &visit) {                                                                      \
      auto &[__VA_ARGS__] = record;                                                                                    \
      visit(__VA_ARGS__);                                                                                              \
    }                                                                                                                  \
  }

template <class First, class Second> struct Members<std::pair<First, Second>> {
  static void each(auto &pair, auto &visit) { visit(pair.first, pair.second); }
};

template <class T>
concept Plain = std::is_floating_point_v<T> || std::has_unique_object_representations_v<T>;

struct Encoder {
  std::string bytes;

  void operator()(const auto &...values) { (put(values), ...); }

  void put(const std::string &text) {
    put(Length{text.size()});
    bytes += text;
  }
  template <class T> void put(const std::vector<T> &items) {
    put(Length{items.size()});
    if constexpr (Plain<T>)
      bytes.append(reinterpret_cast<const char *>(items.data()), items.size() * sizeof(T));
    else
      for (const T &item : items) put(item);
  }
  template <class T> void put(const std::optional<T> &value) {
    put(value.has_value());
    if (value) put(*value);
  }
  template <class... Forms> void put(const std::variant<Forms...> &value) {
    put(static_cast<uint8_t>(value.index()));
    std::visit([&](const auto &form) { put(form); }, value);
  }
  template <class T> void put(const T &value) {
    if constexpr (Plain<T>)
      bytes.append(reinterpret_cast<const char *>(&value), sizeof value);
    else
      Members<T>::each(value, *this);
  }
};

struct Decoder {
  std::string_view rest;

  void operator()(auto &...values) { (get(values), ...); }

  std::string_view take(Length count) {
    if (count > rest.size()) throw std::runtime_error("the library and its worker do not understand each other");
    return std::exchange(rest, rest.substr(count)).substr(0, count);
  }
  template <class T> T next() {
    T value{};
    get(value);
    return value;
  }
  void get(std::string &text) { text = take(next<Length>()); }
  template <class T> void get(std::vector<T> &items) {
    const auto count = next<Length>();
    if constexpr (Plain<T>) {
      const std::string_view bytes = take(count * sizeof(T));
      items.resize(bytes.size() / sizeof(T));
      bytes.copy(reinterpret_cast<char *>(items.data()), bytes.size());
    } else {
      while (items.size() < count) get(items.emplace_back());
    }
  }
  template <class T> void get(std::optional<T> &value) {
    if (next<bool>()) value = next<T>();
  }
  template <class... Forms> void get(std::variant<Forms...> &value) {
    auto index = next<uint8_t>();
    ((index-- == 0 ? get(value.template emplace<Forms>()) : void()), ...);
  }
  template <class T> void get(T &value) {
    if constexpr (Plain<T>)
      take(sizeof value).copy(reinterpret_cast<char *>(&value), sizeof value);
    else
      Members<T>::each(value, *this);
  }
};

std::string encode(const auto &...values) {
  Encoder encoder;
  encoder(values...);
  return std::move(encoder.bytes);
}

} // namespace unpoint::encoding
