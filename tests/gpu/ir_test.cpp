// The IR's features and passes in the interpreter, and the mistakes that the interpreter must catch.
#include <gtest/gtest.h>

#include <algorithm>

#include "gpu/interpreter.hpp"
#include "gpu/small_kernels.hpp"
#include "kernel/ir/builder.hpp"
#include "kernel/passes/passes.hpp"
#include "pixmill/types.hpp"

namespace pixmill::test {
namespace {

using namespace kernel;

// As on a target without addresses: a pointer is a 32-bit offset, and the access's binding chooses the buffer.
Memories interpreted(const SmallKernel& small) {
    Memories memories = small.before;
    const auto arguments = small.arguments(std::vector<uint64_t>(memories.size()));
    interpret(small.kernel, arguments.data(), {small.blocks}, [&](const GlobalAccess& access) {
        const auto offset = static_cast<uint32_t>(access.pointer);
        static_cast<void>(memories[access.binding].at(offset + access.bytes - 1));
        return reinterpret_cast<std::byte*>(&memories[access.binding][offset]);
    });
    return memories;
}

TEST(SmallKernels, GiveTheirResultsWithOffsetsInPlaceOfAddresses) {
    for (const SmallKernel& small : small_kernels_in_both_forms()) EXPECT_EQ(difference(small, interpreted(small)), "");
}

// The pass must change some kernels, remove all that it replaces, and keep every result.
void expect_pass(const std::function<Kernel(const SmallKernel&)>& pass, bool (*is_replaced)(const Instruction&)) {
    int changed = 0;
    for (SmallKernel& small : small_kernels()) {
        if (std::ranges::none_of(small.kernel.code, is_replaced)) continue;
        ++changed;
        small.kernel = pass(small);
        EXPECT_TRUE(std::ranges::none_of(small.kernel.code, is_replaced)) << small.name;
        EXPECT_EQ(difference(small, interpreted(small)), "");
    }
    EXPECT_GT(changed, 0);
}

TEST(Passes, InlineArguments) {
    expect_pass([](const SmallKernel& small) { return inline_arguments(small.kernel, 0, small.scalars); },
                [](const Instruction& it) { return it.op == Op::argument && it.operands[0] == kAbsent; });
}

TEST(Passes, ExpandPermutes) {
    expect_pass([](const SmallKernel& small) { return expand_permutes(small.kernel); },
                [](const Instruction& it) { return it.op == Op::permute; });
}

TEST(Passes, ExpandHalves) {
    expect_pass([](const SmallKernel& small) { return expand_halves(small.kernel); },
                [](const Instruction& it) { return it.op == Op::from_half || it.op == Op::to_half; });
}

TEST(Passes, ExpandHalfRoundTrips) {
    for (SmallKernel& small : small_kernels()) {
        small.kernel = expand_half_round_trips(small.kernel);
        const auto left = std::ranges::count(small.kernel.code, Op::from_half, &Instruction::op);
        EXPECT_EQ(left, small.name == "from_halves" ? 1 : 0) << small.name;
        EXPECT_EQ(difference(small, interpreted(small)), "");
    }
}

TEST(Passes, ExpandZeroAdditions) {
    const auto additions = [](const SmallKernel& small) {
        return std::ranges::count(small.kernel.code, Op::float_add, &Instruction::op);
    };
    std::vector<SmallKernel> all = small_kernels();
    SmallKernel& small = *std::ranges::find(all, "signed_zeros", &SmallKernel::name);
    EXPECT_EQ(additions(small), 15);
    small.kernel = expand_zero_additions(small.kernel);
    EXPECT_EQ(additions(small), 10);
    EXPECT_EQ(difference(small, interpreted(small)), "");
}

TEST(Passes, ExpandFetches) {
    expect_pass([](const SmallKernel& small) { return expand_fetches(small.kernel); },
                [](const Instruction& it) { return it.op == Op::fetch; });
}

TEST(Passes, ExpandSyncs) {
    expect_pass([](const SmallKernel& small) { return expand_syncs(small.kernel); },
                [](const Instruction& it) { return it.op == Op::sync || it.op == Op::exit_unless; });
}

TEST(Passes, SplitShortAccesses) {
    expect_pass([](const SmallKernel& small) { return split_short_accesses(small.kernel); },
                [](const Instruction& it) { return is_access(it.op) && it.bytes == 2 && it.space != Space::shared; });
}

template <Space Where>
void expect_widened() {
    expect_pass([](const SmallKernel& small) { return widen_accesses(small.kernel, Where); },
                [](const Instruction& it) { return is_access(it.op) && it.bytes < 4 && it.space == Where; });
}

TEST(Passes, WidenAccesses) {
    expect_widened<Space::global>();
    expect_widened<Space::table>();
    expect_widened<Space::shared>();
}

TEST(Builder, ReadsATableEntryOnceAndGlobalMemoryEachTime) {
    for (const auto& [space, loads] : {std::pair{Space::table, 1}, {Space::global, 2}}) {
        Builder code;
        const Place place{space, code.input(Op::binding)};
        const Value first = code.load(place, 8)[0];
        code.store({Space::shared, 0}, 4, Values{first + code.load(place, 8)[1]});
        EXPECT_EQ(std::ranges::count(code.finish(), Op::load, &Instruction::op), loads);
    }
}

TEST(Builder, DropsACarryThatNothingUses) {
    Builder code;
    const Values last = code.loop(4, {1, 2}, [](Value, const Values& now) { return Values{now[0] + 1, now[1] + 1}; });
    code.store({Space::shared, 0}, 4, last);
    EXPECT_EQ(std::ranges::count(code.finish(), Op::carry, &Instruction::op), 1);
}

TEST(Builder, RefusesAValueFromInsideALoopAfterIt) {
    Builder code;
    Value inside;
    code.loop(4, {}, [&](Value counter, const Values&) {
        inside = counter + 1;
        return Values{};
    });
    EXPECT_THROW(code.store({Space::shared, 0}, 4, Values{inside}), Error);
}

// Of two warps.
std::string fault_of(const std::function<void(Builder&, Value lane, Value warp)>& write) {
    Builder code;
    const Value lane = code.input(Op::lane);
    write(code, lane, code.input(Op::warp));
    try {
        interpret({.code = code.finish(), .warps = 2, .shared_bytes = 256}, nullptr, {}, {});
    } catch (const std::runtime_error& error) {
        return error.what();
    }
    return "no fault";
}

TEST(Interpreter, CatchesRacesThatASyncOrBarrierWouldPrevent) {
    const auto write_twice = [](int distance, std::optional<Op> between) {
        return fault_of([&](Builder& code, Value lane, Value warp) {
            const Value own = multiply_add(warp, kLanes, lane);
            code.store({Space::shared, own * 4}, 4, Values{1});
            if (between) code.add({.op = *between}, {});
            code.store({Space::shared, ((own | distance) - (own & distance)) * 4}, 4, Values{2});
        });
    };
    EXPECT_EQ(write_twice(1, {}), "kernel fault: lanes race for shared address 4");
    EXPECT_EQ(write_twice(1, Op::sync), "no fault");
    EXPECT_EQ(write_twice(kLanes, Op::sync), "kernel fault: warps race for shared address 128");
    EXPECT_EQ(write_twice(kLanes, Op::barrier), "no fault");
}

TEST(Interpreter, CatchesABarrierThatNotEveryThreadReaches) {
    const auto barriers = [](Builder& code, Value count) {
        code.loop(count, {}, [&](Value, const Values&) {
            code.barrier();
            return Values{};
        });
    };
    EXPECT_EQ(fault_of([&](Builder& code, Value lane, Value) { barriers(code, lane); }),
              "kernel fault: some lanes never reach a sync or barrier");
    EXPECT_EQ(fault_of([&](Builder& code, Value, Value warp) { barriers(code, warp + 1); }),
              "kernel fault: some warps never reach a barrier");
    EXPECT_EQ(fault_of([&](Builder& code, Value, Value warp) {
                  code.exit_unless(less(0, warp));
                  code.barrier();
              }),
              "kernel fault: some warps never reach a barrier");
}

}  // namespace
}  // namespace pixmill::test
