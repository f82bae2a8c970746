// The limit on the threads that convert or copy pixels at once, over the whole process.
#pragma once

#include <string_view>

namespace pixmill {

// 0 is no limit. Until it is set, PIXMILL_THREADS gives it, and a bad value there throws Status::invalid_argument.
int process_thread_limit();

void set_process_thread_limit(int limit);

// The limit that a value of PIXMILL_THREADS stands for. Throws as above.
int parse_thread_limit(std::string_view text);

// `threads`, or the limit if that is lower.
int within_thread_limit(int threads) noexcept;

// Counts the calling thread against the limit while it works on pixels. A thread holds one at a time.
class ThreadPermit {
public:
    enum class Need {
        required,  // pixmill's own threads wait their turn. The application's never wait.
        optional,  // Granted only if there is room.
    };

    explicit ThreadPermit(Need need = Need::required);
    ~ThreadPermit();
    ThreadPermit(const ThreadPermit&) = delete;
    ThreadPermit& operator=(const ThreadPermit&) = delete;

    [[nodiscard]] bool is_granted() const { return granted_; }

private:
    bool granted_ = true;
    bool counted_ = false;
};

}  // namespace pixmill
