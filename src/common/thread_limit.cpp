#include "common/thread_limit.hpp"

#include <algorithm>
#include <atomic>
#include <charconv>
#include <cstdint>
#include <cstdlib>

#include "common/fork.hpp"
#include "common/text.hpp"
#include "common/thread.hpp"
#include "common/waitable.hpp"

namespace pixmill {
namespace {

constexpr int kNotRead = -1;

std::atomic<int> current_limit{kNotRead};
std::atomic<int> working{0};  // Threads that hold a permit or wait for one.

// pixmill's own threads take numbered tickets, so that no queue starves another.
std::atomic<uint32_t> tickets_taken{0};
Waitable<uint32_t> tickets_returned{0};

[[maybe_unused]] const bool kResetLimitInChild = on_fork([] {
    working = 0;
    tickets_taken = tickets_returned = 0;
});

void wait_for_turn() {
    const uint32_t ticket = tickets_taken++;
    for (uint32_t returned = tickets_returned;; returned = tickets_returned) {
        const int limit = current_limit;
        if (limit <= 0 || static_cast<int32_t>(ticket - returned) < limit) return;
        tickets_returned.wait(returned);
    }
}

}  // namespace

int parse_thread_limit(std::string_view text) {
    constexpr std::string_view kBlanks = " \t\r\n";
    std::string_view digits = text.substr(0, text.find_last_not_of(kBlanks) + 1);
    if (digits.empty()) return 0;
    digits.remove_prefix(digits.find_first_not_of(kBlanks));
    const char* first = digits.data() + (digits.starts_with('+') ? 1 : 0);
    int limit = 0;
    const auto [end, error] = std::from_chars(first, digits.data() + digits.size(), limit);
    if (error == std::errc() && end == digits.data() + digits.size() && limit >= 0) return limit;
    refuse("the environment variable PIXMILL_THREADS is '", printable(digits),
           "', but must be a whole number of threads, or 0 for no limit");
}

int process_thread_limit() {
    if (int unread = kNotRead; current_limit == unread) {
        const char* text = std::getenv("PIXMILL_THREADS");
        current_limit.compare_exchange_strong(unread, parse_thread_limit(text == nullptr ? "" : text));
    }
    return current_limit;
}

void set_process_thread_limit(int limit) { current_limit = limit; }

int within_thread_limit(int threads) noexcept {
    const int limit = current_limit;
    return limit > 0 ? std::min(threads, limit) : threads;
}

ThreadPermit::ThreadPermit(Need need) {
    const int limit = current_limit;
    if (limit <= 0) return;
    for (int count = working; !counted_; counted_ = working.compare_exchange_weak(count, count + 1)) {
        granted_ = need == Need::required || count < limit;
        if (!granted_) return;
    }
    if (is_own_thread()) wait_for_turn();
}

ThreadPermit::~ThreadPermit() {
    if (!counted_) return;
    if (is_own_thread()) {
        ++tickets_returned;
        tickets_returned.notify_all();
    }
    --working;
}

}  // namespace pixmill
