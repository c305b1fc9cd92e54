#pragma once

#include <coframe/detail/journal/pooled_allocator.hpp>

#include <functional>
#include <list>
#include <map>
#include <memory>
#include <set>
#include <utility>
#include <vector>

// The standard containers, in pooled memory. None hashes, so no save can be made of keys that collide.

namespace coframe::detail {

template <class T>
using pooled_vector = std::vector<T, pooled_allocator<T>>;

template <class T>
using pooled_list = std::list<T, pooled_allocator<T>>;

template <class T, class Order>
using pooled_set = std::set<T, Order, pooled_allocator<T>>;

template <class Key, class Value>
using pooled_map = std::map<Key, Value, std::less<>, pooled_allocator<std::pair<const Key, Value>>>;

} // namespace coframe::detail
