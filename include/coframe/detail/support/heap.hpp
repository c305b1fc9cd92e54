#pragma once

namespace coframe::detail {

/// Membership of one heap. Its owner takes it out before destroying it, and copies it only while out.
struct heap_node {
    heap_node* child = nullptr;
    heap_node* sibling = nullptr;
    heap_node* previous = nullptr; // the sibling before, or the parent of a first child
};

template <class T>
bool by_precedes(const T& a, const T& b) noexcept {
    return a.precedes(b);
}

/// An intrusive pairing heap: it owns nothing and never allocates. T derives from heap_node.
template <class T, bool (*Precedes)(const T&, const T&) noexcept = by_precedes<T>>
class heap {
public:
    [[nodiscard]] bool empty() const noexcept { return top_ == nullptr; }
    [[nodiscard]] T* top() const noexcept { return static_cast<T*>(top_); }

    void push(heap_node& node) noexcept {
        node = {};
        top_ = meld(top_, &node);
    }

    void erase(heap_node& node) noexcept {
        heap_node* orphans = meld_siblings(node.child);
        if (&node == top_) {
            top_ = orphans;
            return;
        }
        (node.previous->child == &node ? node.previous->child : node.previous->sibling) = node.sibling;
        if (node.sibling) node.sibling->previous = node.previous;
        top_ = meld(top_, orphans);
    }

private:
    static heap_node* meld(heap_node* a, heap_node* b) noexcept {
        if (!a || !b) return a ? a : b;
        const bool b_first = Precedes(*static_cast<T*>(b), *static_cast<T*>(a));
        heap_node* upper = b_first ? b : a;
        heap_node* lower = b_first ? a : b;
        lower->sibling = upper->child;
        lower->previous = upper;
        if (upper->child) upper->child->previous = lower;
        upper->child = lower;
        return upper;
    }

    // In pairs from the left and then the pairs from the right, which is what keeps the heap shallow.
    static heap_node* meld_siblings(heap_node* first) noexcept {
        heap_node* pairs = nullptr;
        while (first) {
            heap_node* second = first->sibling;
            heap_node* rest = second ? second->sibling : nullptr;
            heap_node* pair = meld(first, second);
            pair->sibling = pairs;
            pairs = pair;
            first = rest;
        }
        heap_node* whole = nullptr;
        while (pairs) {
            heap_node* rest = pairs->sibling;
            whole = meld(whole, pairs);
            pairs = rest;
        }
        return whole;
    }

    heap_node* top_ = nullptr;
};

} // namespace coframe::detail
