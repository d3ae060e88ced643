// SPDX-License-Identifier: MIT
// arm64's frames, in made-up samples of frames.S.
#include "profiled.hpp"
#include "stacks/unwinder.hpp"

#include <sstream>

namespace unwinding_test {
namespace {

using namespace chainpmu::cli;
using numbers = std::vector<std::uint64_t>;

constexpr std::uint64_t stack = 0x7f'0000'0000;

class Unwinding : public in_scratch_folder {
protected:
    void SetUp() override
    {
        std::istringstream listed(
            run("aarch64-linux-gnu-gcc -static -nostdlib -o p $inputs/frames.S; nm p").out);
        std::uint64_t address = 0;
        for (std::string type, name; listed >> std::hex >> address >> type >> name;) {
            at[name] = address;
        }
        const auto binary = symbols::elf_file::open(folder.path("p"));
        ASSERT_TRUE(binary);
        const symbols::segment text = binary->segments().at(0);
        code.map({text.address, text.address + text.size, text.offset,
                  std::make_shared<stacks::code_file>(
                      perf_data::file_id{}, [binary] { return std::shared_ptr(binary); })});
    }

    // `walk` is what the kernel finds, and `registers` are x29, x30 and sp.
    numbers unwind(numbers walk, const numbers& registers, const numbers& copy = {})
    {
        const auto arm64 = stacks::register_numbers::of("aarch64");
        walk.insert(walk.begin(), PERF_CONTEXT_USER);
        numbers chain;
        result = stacks::unwinder(arm64, 127)
                     .unwind({.chain = walk,
                              .register_mask = arm64.mask(),
                              .registers = registers,
                              .stack = copy},
                             code, chain);
        return {chain.begin() + 1, chain.end()};
    }

    std::map<std::string, std::uint64_t> at;
    stacks::address_space code;
    stacks::unwound result;
};

TEST_F(Unwinding, ALeafsCallerIsInTheLinkRegister)
{
    for (const char* leaf : {"leaf", "undescribed"}) {
        EXPECT_EQ(unwind({at[leaf], at["in_start"]}, {stack, at["in_with_record"], stack}),
                  (numbers{at[leaf], at["in_with_record"], at["in_start"]}));
        EXPECT_FALSE(result.needs_copy);
    }
}

TEST_F(Unwinding, AStaleLinkRegisterIsNoCaller)
{
    EXPECT_EQ(unwind({at["in_with_record"], at["in_start"]}, {stack, at["in_with_record"], stack}),
              (numbers{at["in_with_record"], at["in_start"]}));
}

TEST_F(Unwinding, APrologueHasNotYetSetTheFramePointer)
{
    EXPECT_EQ(
        unwind({at["in_prologue"], at["in_start"]}, {stack + 32, at["in_with_record"], stack}),
        (numbers{at["in_prologue"], at["in_with_record"], at["in_start"]}));
    EXPECT_FALSE(result.needs_copy);
}

TEST_F(Unwinding, SignaturesAreTakenOffForAnySizeOfAddress)
{
    for (const std::uint64_t signature : {0x007f'0000'0000'0000UL, 0x0055'5580'0000'0000UL}) {
        EXPECT_EQ(unwind({at["leaf"]}, {stack, at["in_with_record"] | signature, stack},
                         {0, at["in_start"] | signature}),
                  (numbers{at["leaf"], at["in_with_record"], at["in_start"]}));
    }
}

TEST_F(Unwinding, AFunctionWithoutARecordNeedsTheCopyAndIsNeverSkipped)
{
    const numbers walk{at["leaf"], at["in_start"]};
    const numbers registers{stack + 16, at["in_without_record"], stack};

    EXPECT_EQ(unwind(walk, registers),
              (numbers{at["leaf"], at["in_without_record"], stacks::cut_mark}));
    EXPECT_EQ(result.end, stacks::ending::no_copy);

    // The copy ends before the next record, and the kernel's walk goes on from there.
    EXPECT_EQ(unwind(walk, registers, {at["in_with_record"], 0}),
              (numbers{at["leaf"], at["in_without_record"], at["in_with_record"], at["in_start"]}));
    EXPECT_EQ(result.end, stacks::ending::whole);
    EXPECT_TRUE(result.needs_copy);
}

TEST_F(Unwinding, WhatFollowsABrokenFramePointerIsDropped)
{
    EXPECT_EQ(
        unwind({at["in_with_record"], 0xffff'8000'0000'1000, at["in_start"]}, {stack, 0, stack}),
        (numbers{at["in_with_record"], stacks::cut_mark}));
}

} // namespace
} // namespace unwinding_test
