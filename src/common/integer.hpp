// Integer division that rounds a stated way.
#pragma once

namespace pixmill {

// For a dividend of 0 or more.
template <class T>
constexpr T divide_up(T dividend, T divisor) {
    return (dividend + divisor - 1) / divisor;
}

template <class T>
constexpr T round_up(T value, T multiple) {
    return divide_up(value, multiple) * multiple;
}

// Towards minus infinity, for a positive divisor.
template <class T>
constexpr T divide_down(T dividend, T divisor) {
    return dividend / divisor - (dividend % divisor < 0 ? 1 : 0);
}

}  // namespace pixmill
