#pragma once

#include <coframe/channel.hpp>
#include <coframe/detail/journal/journal_value.hpp>
#include <coframe/detail/journal/owned_json.hpp>
#include <coframe/detail/journal/saved_parcels.hpp>
#include <coframe/detail/journal/type_codec.hpp>
#include <coframe/state_machine.hpp>

#include <optional>
#include <type_traits>
#include <utility>

namespace coframe::detail {

/// Something of the game's that is in each save. It is loaded in two moves, so that a file can be checked in
/// full before anything changes. Writing changes nothing, and so works from outside the value's world.
class kept_value : public counted {
public:
    [[nodiscard]] virtual owned_json write(value_name name) const = 0;

    /// Gives what assign() takes. Throws journal_error if it does not fit.
    [[nodiscard]] virtual ref<counted> read(const nlohmann::json& saved, value_name name) const = 0;

    /// What write() would give after assign().
    [[nodiscard]] virtual owned_json write_loaded(counted& loaded, value_name name) const = 0;

    virtual void assign(counted& loaded) const = 0;

    /// What plain waits may carry because it is kept.
    [[nodiscard]] virtual type_finder types() const noexcept = 0;
};

template <class T>
class kept final : public kept_value {
    static_assert(
        std::is_move_assignable_v<T> && !std::is_const_v<T>,
        "coframe: a load assigns to a kept value, so it cannot be const or a type without operator=");

public:
    explicit kept(T& value) noexcept : value_(&value) {}

    [[nodiscard]] type_finder types() const noexcept override { return types_in<T>::find; }
    [[nodiscard]] owned_json write(value_name name) const override { return write_value(*value_, name); }
    [[nodiscard]] ref<counted> read(const nlohmann::json& saved, value_name name) const override {
        return ref<counted>{new parcel<T>{read_value<T>(saved, name)}};
    }
    [[nodiscard]] owned_json write_loaded(counted& loaded, value_name name) const override {
        return write_value(parcel<T>::in(loaded), name);
    }
    void assign(counted& loaded) const override { *value_ = std::move(parcel<T>::in(loaded)); }

private:
    T* value_;
};

/// Throws journal_error unless `saved` is an object with that key.
[[nodiscard]] const nlohmann::json& member_in(const nlohmann::json& saved, const char* key, value_name name);

/// Gives a channel the parcels of another mailbox, and closes it if that is closed.
void refill(mailbox& box, mailbox& from);

template <class T>
class kept<channel<T>> final : public kept_value {
public:
    explicit kept(channel<T>& source) : channel_(&source) { signal_access::mailbox_of(source)->mark_saved(); }

    [[nodiscard]] type_finder types() const noexcept override { return types_in<T>::find; }
    [[nodiscard]] owned_json write(value_name name) const override {
        return write_box(signal_access::peek_mailbox(*channel_), name);
    }

    [[nodiscard]] ref<counted> read(const nlohmann::json& saved, value_name name) const override {
        const ref<mailbox> box{new mailbox};
        read_parcels<T>(member_in(saved, "queue", name), *box, name);
        if (read_value<bool>(member_in(saved, "closed", name), name)) box->close();
        return ref<counted>{box.get()};
    }

    [[nodiscard]] owned_json write_loaded(counted& loaded, value_name name) const override {
        return write_box(&static_cast<mailbox&>(loaded), name);
    }

    void assign(counted& loaded) const override {
        refill(*signal_access::mailbox_of(*channel_), static_cast<mailbox&>(loaded));
    }

private:
    /// A channel that has never been used has no mailbox.
    static owned_json write_box(const mailbox* box, value_name name) {
        owned_json saved = nlohmann::json::object();
        saved.put("closed", nlohmann::json(box && box->is_closed()));
        saved.put("queue", box ? owned_json{write_parcels<T>(*box, name)} : nlohmann::json::array());
        return saved;
    }

    channel<T>* channel_;
};

template <class State>
class kept<state_machine<State>> final : public kept_value {
    using states = std::pair<State, State>;

public:
    explicit kept(state_machine<State>& machine) : machine_(&machine) { machine_access::mark_saved(machine); }

    [[nodiscard]] type_finder types() const noexcept override { return types_in<State>::find; }
    [[nodiscard]] owned_json write(value_name name) const override {
        return write_states(machine_->current(), machine_->previous(), name);
    }

    [[nodiscard]] ref<counted> read(const nlohmann::json& saved, value_name name) const override {
        return ref<counted>{
            new parcel<states>{{read_value<State>(member_in(saved, "current", name), name),
                                read_value<State>(member_in(saved, "previous", name), name)}}};
    }

    [[nodiscard]] owned_json write_loaded(counted& loaded, value_name name) const override {
        const states& both = parcel<states>::in(loaded);
        return write_states(both.first, both.second, name);
    }

    void assign(counted& loaded) const override {
        states& both = parcel<states>::in(loaded);
        machine_access::assign(*machine_, std::move(both.first), std::move(both.second));
    }

private:
    static owned_json write_states(const State& current, const State& previous, value_name name) {
        owned_json saved = nlohmann::json::object();
        saved.put("current", write_value(current, name));
        saved.put("previous", write_value(previous, name));
        return saved;
    }

    state_machine<State>* machine_;
};

} // namespace coframe::detail
