// Feeds a job's slices to a GPU, while threads copy its pageable ends to and from pinned memory.
#pragma once

#include "engine/gpu.hpp"
#include "transfer/slices.hpp"

namespace pixmill::stream {

// A GPU back end's part in one job. The calls come from any thread.
class Conveyor {
public:
    // Starts a slice's upload, kernel and download. Called for each slice in order, one call at a time.
    virtual void send(int slice) = 0;

    // Until a slice that was sent has reached the staged destination.
    virtual void wait_for_slice(int slice) = 0;

    // Until the source has been read. Only once all slices are sent, and only if the call has a listener.
    virtual void wait_for_source() = 0;

protected:
    ~Conveyor() = default;
};

struct Cargo {
    const Plan& plan;
    const Job& job;
    const Slices& slices;
    const FrameView* staged_source;  // The pinned frame that stands in for a pageable end, or null.
    const FrameView* staged_destination;
    int threads;
};

// Returns when all slices are sent and a staged destination is complete, or throws the conveyor's first failure.
void convey(const Cargo& cargo, Conveyor& conveyor, const Call& call);

}  // namespace pixmill::stream
