// The edge of the C ABI: no exception crosses it, and structs of any release's size do.
#pragma once

#include <algorithm>
#include <cstring>
#include <string_view>

#include "common/float_mode.hpp"
#include "common/text.hpp"

namespace pixmill::api {

// Keeps the message of the exception in flight for pixmill_last_error.
pixmill_status record_current_exception() noexcept;

// The floating-point mode covers the drivers too, whose compilers trap where the caller has unmasked exceptions.
template <class Body>
pixmill_status guarded(Body&& body) noexcept {
    const StandardFloatMode mode;
    try {
        body();
        return PIXMILL_OK;
    } catch (...) {
        return record_current_exception();
    }
}

template <class T>
T& required(T* pointer, std::string_view what) {
    if (pointer == nullptr) refuse("the ", what, " is a null pointer");
    return *pointer;
}

// A struct that gains fields gets a specialisation with the size that it had in the first release.
template <class Struct>
constexpr size_t kFirstSize = sizeof(Struct);

template <class Struct>
size_t checked_size(const Struct* given, std::string_view what) {
    constexpr size_t kLargestPlausible = 4096;
    const size_t size = required(given, what).struct_size;
    if (size < kFirstSize<Struct> || size > kLargestPlausible) {
        refuse("the ", what, " has a struct_size of ", size, "; start it from PIXMILL_INIT, which sets ",
               sizeof(Struct));
    }
    return size;
}

// Fields that the caller's release lacks are zero. Those that only the caller's has must be.
template <class Struct>
Struct read_struct(const Struct* given, std::string_view what) {
    const size_t size = checked_size(given, what);
    const size_t known = std::min(size, sizeof(Struct));
    const auto* bytes = reinterpret_cast<const unsigned char*>(given);
    if (std::any_of(bytes + known, bytes + size, [](unsigned char byte) { return byte != 0; })) {
        fail(Status::unsupported, "the ", what, " sets a field that pixmill ", pixmill_version(), " does not know");
    }
    Struct result{};
    std::memcpy(&result, given, known);
    if constexpr (requires { result.reserved; }) {
        if (result.reserved != 0) refuse("the reserved field of the ", what, " is not zero");
    }
    return result;
}

template <class Struct>
void write_struct(Struct* target, Struct value, std::string_view what) {
    value.struct_size = checked_size(target, what);
    std::memset(target, 0, value.struct_size);
    std::memcpy(target, &value, std::min(value.struct_size, sizeof(Struct)));
}

// An array of structs steps by its first element's size.
template <class Struct>
const Struct* element(const Struct* array, size_t index, std::string_view what) {
    return reinterpret_cast<const Struct*>(reinterpret_cast<const char*>(array) + index * checked_size(array, what));
}

template <class Enum>
Enum read_enum(int32_t value, std::string_view what) {
    const auto result = static_cast<Enum>(value);
    if (name(result).empty()) refuse(value, " is not a value of ", what);
    return result;
}

}  // namespace pixmill::api
