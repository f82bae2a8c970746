#pragma once

#include <map>

#include "bench/measure.hpp"
#include "bench/ring.hpp"
#include "entry.hpp"

namespace pixmill::bench {

struct Score {
    Entry entry;
    Timing timing;
    std::optional<double> largest_error;  // In codes; a fill has none.
};

struct Outcome {
    Timing copy;
    std::vector<Score> scores;  // pixmill's come first.
};

// Times pixmill, its peers and the copy in turns on each case, and measures each one's error.
class Contest {
public:
    Contest(Rig& rig, const std::vector<Case>& cases, const Settings& settings);

    // Throws if pixmill's output is not the reference's.
    Outcome run(const Case& job, const Entries& peers);

private:
    Entries own_entries(const Case& job);
    Ring& sources(const std::string& format);
    Step step(const Entry& entry);
    std::optional<double> measure_error(const Entry& entry);

    Rig& rig_;
    double seconds_;
    RingSize size_;
    Ring destinations_;
    Buffer picture_;
    std::vector<std::unique_ptr<Ring>> source_rings_;
    std::vector<std::string> ring_formats_;  // What the first of those hold for the current case.
    std::map<std::string, std::vector<std::byte>> patches_;
};

}  // namespace pixmill::bench
