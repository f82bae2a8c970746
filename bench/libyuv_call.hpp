// Calls any of libyuv's conversions on two frames, by the types of the function's parameters.
#pragma once

#include <libyuv.h>

#include <functional>
#include <tuple>
#include <type_traits>
#include <utility>

#include "implementation.hpp"

namespace pixmill::bench {

// libyuv's parameters come in one order: the source's planes and then the destination's, each a pointer and a stride in
// samples; perhaps a matrix; then the width, the height and further numbers.
struct LibyuvArguments {
    Frame source;
    Frame destination;
    const libyuv::YuvConstants* matrix;
    std::array<int, 3> numbers;

    int next_source = 0;
    int next_destination = 0;
    size_t next_number = 0;
    std::optional<int> next_stride{};

    template <class Parameter>
    Parameter next() {
        using Sample = std::remove_pointer_t<Parameter>;
        if constexpr (std::is_same_v<Sample, const libyuv::YuvConstants>) {
            return matrix;
        } else if constexpr (std::is_same_v<Parameter, libyuv::FilterMode>) {
            return libyuv::kFilterBilinear;
        } else if constexpr (std::is_pointer_v<Parameter>) {
            const Frame& frame = std::is_const_v<Sample> ? source : destination;
            const int index = std::is_const_v<Sample> ? next_source++ : next_destination++;
            next_stride = stride(frame, index) / static_cast<int>(sizeof(Sample));
            return plane<Sample>(frame, index);
        } else {
            const std::optional<int> row = std::exchange(next_stride, std::nullopt);
            return row ? *row : numbers.at(next_number++);
        }
    }
};

class LibyuvCall {
public:
    template <class Result, class... Parameters>
    LibyuvCall(Result (*function)(Parameters...))  // NOLINT(google-explicit-constructor): for the table's sake.
        : takes_matrix_((std::is_same_v<Parameters, const libyuv::YuvConstants*> || ...)),
          call_([function](LibyuvArguments arguments) {
              // Braces fix the order of evaluation.
              const std::tuple<Parameters...> values{arguments.next<Parameters>()...};
              if constexpr (std::is_void_v<Result>) {
                  std::apply(function, values);
              } else if (std::apply(function, values) != 0) {
                  throw std::runtime_error("libyuv refused a frame");
              }
          }) {}

    [[nodiscard]] bool takes_matrix() const { return takes_matrix_; }
    void operator()(const LibyuvArguments& arguments) const { call_(arguments); }

private:
    bool takes_matrix_;
    std::function<void(LibyuvArguments)> call_;
};

}  // namespace pixmill::bench
