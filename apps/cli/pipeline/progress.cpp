#include "pipeline/progress.hpp"

#include <algorithm>
#include <cmath>

#include "messages/print.hpp"
#include "system/files.hpp"

namespace pixmill::apps {
namespace {

std::string clock_text(double seconds) {
    const long long whole = std::llround(seconds);
    if (whole < 3600) return text("{}:{:02}", whole / 60, whole % 60);
    return text("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

std::string progress_line(int64_t frames, std::optional<int64_t> total, double seconds) {
    constexpr size_t kBarWidth = 20;
    const double rate = static_cast<double>(frames) / seconds;
    if (!total || *total < frames)
        return text("{}  {:.1f} fps  {}", counted(frames, "frame"), rate, clock_text(seconds));
    const double share = static_cast<double>(frames) / static_cast<double>(*total);
    return text("[{:<{}}] {:3.0f}%  {}/{} frames  {:.1f} fps  {} left",
                std::string(static_cast<size_t>(share * kBarWidth), '#'), kBarWidth, std::floor(share * 100), frames,
                *total, rate, clock_text(static_cast<double>(*total - frames) / rate));
}

}  // namespace

Progress::Progress(std::optional<int64_t> total, bool wanted)
    : total_(total), shown_(wanted && system::terminal_columns() > 0) {}

Progress::~Progress() {
    if (drawn_width_ > 0) put(stderr, text("\r{:{}}\r", "", drawn_width_));
}

void Progress::update(int64_t frames) {
    constexpr double kSecondsBetweenLines = 0.2;
    if (!shown_) return;
    const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    if (seconds - drawn_at_ < kSecondsBetweenLines) return;
    drawn_at_ = seconds;

    // A line that wrapped could not be drawn over.
    std::string line = progress_line(frames, total_, seconds);
    drawn_width_ = std::min<size_t>(std::max(line.size(), drawn_width_), std::max(system::terminal_columns(), 2) - 1);
    line.resize(drawn_width_, ' ');
    put(stderr, "\r" + line);
}

}  // namespace pixmill::apps
