// SPDX-License-Identifier: MIT
#pragma once

#include <memory>
#include <type_traits>

namespace chainpmu {

namespace detail {
template <typename Value>
inline constexpr bool fits_in_register =
    std::is_scalar_v<Value> && !std::is_member_pointer_v<Value> && !std::is_null_pointer_v<Value> &&
    sizeof(Value) <= sizeof(void*);
} // namespace detail

// Makes the compiler work out `value` here, as if something read it.
template <typename Value>
[[gnu::always_inline]] inline void do_not_optimize(const Value& value) noexcept
{
    if constexpr (detail::fits_in_register<Value>) {
        asm volatile("" : : "r"(value) : "memory");
    } else {
        asm volatile("" : : "r"(std::addressof(value)) : "memory");
    }
}

// The same, and as if something then changed it. Use it on an input that the compiler would know.
template <typename Value>
    requires(std::is_object_v<Value> && !std::is_const_v<Value>)
[[gnu::always_inline]] inline void do_not_optimize(Value& value) noexcept
{
    if constexpr (detail::fits_in_register<Value>) {
        asm volatile("" : "+r"(value) : : "memory");
    } else {
        asm volatile("" : : "r"(std::addressof(value)) : "memory");
    }
}

namespace detail {
template <typename Callable>
[[gnu::always_inline]] inline void call_and_keep_result(Callable&& callable)
{
    using result = std::remove_cvref_t<std::invoke_result_t<Callable>>;
    if constexpr (std::is_object_v<result>) {
        const auto& kept = std::forward<Callable>(callable)();
        do_not_optimize(kept);
    } else {
        static_cast<void>(std::forward<Callable>(callable)());
    }
}
} // namespace detail

} // namespace chainpmu
