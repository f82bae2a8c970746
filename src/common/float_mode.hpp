// Shields pixmill's arithmetic from the caller's rounding mode, denormal flags and unmasked exceptions.
#pragma once

#if defined(__SSE2__) || defined(_M_X64)
#include <xmmintrin.h>
#else
#include <cfenv>
#endif

namespace pixmill {

// Sets IEEE defaults for its lifetime. Compilers move arithmetic past such a change, so call the guarded code through
// a pointer or in another translation unit.
class StandardFloatMode {
public:
#if defined(__SSE2__) || defined(_M_X64)
    StandardFloatMode() : saved_(_mm_getcsr()) { _mm_setcsr(_MM_MASK_MASK); }
    ~StandardFloatMode() { _mm_setcsr(saved_); }
#else
    StandardFloatMode() {
        std::fegetenv(&saved_);
        std::fesetenv(FE_DFL_ENV);
    }
    ~StandardFloatMode() { std::fesetenv(&saved_); }
#endif
    StandardFloatMode(const StandardFloatMode&) = delete;
    StandardFloatMode& operator=(const StandardFloatMode&) = delete;

private:
#if defined(__SSE2__) || defined(_M_X64)
    unsigned saved_;
#else
    std::fenv_t saved_{};
#endif
};

}  // namespace pixmill
