// SPDX-License-Identifier: MIT
// Reports GoogleTest's results in TAP, as the selftests do.
#include <gtest/gtest.h>

#include <iostream>

namespace {

class tap_printer : public testing::EmptyTestEventListener {
    void OnTestProgramStart(const testing::UnitTest& tests) override
    {
        std::cout << "TAP version 13\n1.." << tests.test_to_run_count() << '\n' << std::flush;
    }

    void OnTestPartResult(const testing::TestPartResult& result) override
    {
        if (result.skipped()) {
            directive_ = std::string(" # SKIP ") + result.message();
            return;
        }

        std::cout << "# " << (result.file_name() != nullptr ? result.file_name() : "") << ':'
                  << result.line_number() << ": Failure:";
        std::istringstream message(result.message());
        for (std::string line; std::getline(message, line);) {
            std::cout << ' ' << line;
        }
        std::cout << '\n' << std::flush;
    }

    void OnTestEnd(const testing::TestInfo& test) override
    {
        std::cout << (test.result()->Failed() ? "not ok " : "ok ") << ++number_ << ' '
                  << test.test_suite_name() << '.' << test.name() << directive_ << '\n'
                  << std::flush;
        directive_.clear();
    }

    int number_ = 0;
    std::string directive_;
};

} // namespace

int main(int argc, char** argv)
{
    testing::InitGoogleTest(&argc, argv);
    testing::TestEventListeners& listeners = testing::UnitTest::GetInstance()->listeners();
    delete listeners.Release(listeners.default_result_printer());
    listeners.Append(new tap_printer);
    return RUN_ALL_TESTS();
}
