// A progress line on standard error, if that is a terminal and the job lasts long enough to need one.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

namespace pixmill::apps {

class Progress {
public:
    Progress(std::optional<int64_t> total, bool wanted);
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress();  // Wipes the line.

    void update(int64_t frames);

private:
    std::optional<int64_t> total_;
    bool shown_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    double drawn_at_ = 0;
    size_t drawn_width_ = 0;
};

}  // namespace pixmill::apps
