// Checks a caller's batch of boxes.
#pragma once

#include "frame/boxes.hpp"
#include "plan/plan.hpp"

namespace pixmill::api {

// Refuses what make_job would in any frame, and destinations that overlap each other or a source. It reads no box.
class BoxBatchJob final : public BoxJob {
public:
    BoxBatchJob(const Plan& plan, const pixmill_box_batch* batch, bool recorded = false);

    [[nodiscard]] BoxSource source(size_t index) const override;

private:
    void check_overlap() const;

    const Plan& plan_;
    pixmill_box_batch batch_;
};

}  // namespace pixmill::api
