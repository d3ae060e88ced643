// SPDX-License-Identifier: MIT
#include "support.hpp"

namespace {

// The selftests have the same comparison, and compare_test.sh tests that one.
void expect_the_selftests_verdicts()
{
    constexpr std::uint64_t wrap = std::uint64_t{1} << 32;

    for (const auto& [due, bound] : {std::pair{wrap / 4096, 10'585UL}, {1000 * wrap, wrap / 4}}) {
        for (const std::uint64_t count :
             {due - bound - 1, due - bound, due - 1, due, due + 1, due + bound, due + bound + 1}) {
            const std::string command = "./count_is_between " + std::to_string(due) + ' ' +
                                        std::to_string(due) + ' ' + std::to_string(count) +
                                        " 2>/dev/null";
            // NOLINTNEXTLINE(bugprone-command-processor,cert-env33-c): the words are numbers
            EXPECT_EQ(bool{count_is(due, count)}, std::system(command.c_str()) == 0) << command;
        }
    }
    EXPECT_FALSE(count_is(0, std::nullopt));
}

TEST(Support, ComparesCountsAsTheSelftestsDoOnAnEmulatedBoard)
{
    EXPECT_TRUE(passes_in_child([] {
        setenv("BOARD_HAS", "pmu", 1);
        EXPECT_FALSE(count_is(1000, 1001));
        expect_the_selftests_verdicts();
    }));
}

TEST(Support, ComparesCountsAsTheSelftestsDoOnAHost)
{
    EXPECT_TRUE(passes_in_child([] {
        unsetenv("BOARD_HAS");
        EXPECT_TRUE(count_is(1000, 1001));
        expect_the_selftests_verdicts();
    }));
}

} // namespace
