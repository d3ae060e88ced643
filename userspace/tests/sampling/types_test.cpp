// SPDX-License-Identifier: MIT
#include "../throws.hpp"

#include <chainpmu/branch_filter.hpp>
#include <chainpmu/data_source.hpp>

#include <random>

using namespace chainpmu;

namespace {

bool mentions(const std::vector<std::string>& sentences, std::string_view phrase)
{
    return std::any_of(sentences.begin(), sentences.end(), [&](const std::string& sentence) {
        return sentence.find(phrase) != std::string::npos;
    });
}

static_assert(!std::is_default_constructible_v<branch_filter>);
static_assert(!std::is_constructible_v<branch_filter, std::uint64_t>);
static_assert(!std::is_constructible_v<branch_filter, branch_request>);
static_assert(!std::is_constructible_v<branch_filter, branch_privilege>);
static_assert(!std::is_constructible_v<branch_filter, transaction_state>);
static_assert(!std::is_constructible_v<branch_filter, branch_output>);

TEST(BranchFilter, EachOfPerfsWordsIsItsBit)
{
    const std::vector<std::string> words{"u",         "k",         "hv",       "any",   "any_call",
                                         "any_ret",   "ind_call",  "abort_tx", "in_tx", "no_tx",
                                         "cond",      "stack",     "ind_jmp",  "call",  "no_flags",
                                         "no_cycles", "save_type", "hw_index", "priv",  "counter"};
    for (std::size_t bit = 0; bit < words.size(); ++bit) {
        EXPECT_EQ(branch_request::parse(words[bit]).value(), 1U << bit);
        EXPECT_EQ(branch_request(1U << bit).spelling(), words[bit]);
    }
}

TEST(BranchFilter, EncodesItsParts)
{
    const branch_filter filter = branch_filter(branch_kind::any_call)
                                     .with(branch_kind::abort)
                                     .with(branch_privilege::user)
                                     .with(transaction_state::inside)
                                     .with(branch_output::type);
    EXPECT_EQ(filter.encode(), 0x10191U);
    EXPECT_EQ(filter.request().spelling(), "any_call,abort_tx,u,in_tx,save_type");
    EXPECT_EQ(filter.with(transaction_state::outside).encode(), 0x10291U);
    EXPECT_EQ(filter.with(transaction_state::either).encode(), 0x10091U);
    EXPECT_EQ(branch_filter::parse("U, Any_Call,abort_tx,IN_TX,save_type"), filter);
}

TEST(BranchFilter, NeitherAndBothStatesAreTheSame)
{
    EXPECT_EQ(branch_filter::parse("any,in_tx,no_tx"), branch_filter(branch_kind::any));
    EXPECT_EQ(branch_filter::decode(0x308).encode(), 0x8U);
    EXPECT_EQ(branch_request(0x308).transaction(), transaction_state::either);
}

TEST(BranchFilter, WhatSelectsNothingIsRefused)
{
    EXPECT_TRUE(throws(EINVAL, {"zero", "'any'"}, [] { branch_filter::decode(0); }));
    EXPECT_TRUE(throws(EINVAL, {"'u,k' selects nothing"}, [] { branch_filter::decode(3); }));
    EXPECT_TRUE(throws(EINVAL, {"selects nothing"}, [] { branch_filter::parse("u,in_tx"); }));
    EXPECT_TRUE(throws(EINVAL, {"selects nothing"}, [] { branch_filter::parse("save_type"); }));
    EXPECT_TRUE(throws(EINVAL, {"0x100000"}, [] { branch_filter::decode(0x100008); }));
    EXPECT_TRUE(throws(EINVAL, {"0x0"}, [] { branch_filter{branch_kind{}}; }));
    EXPECT_EQ(branch_filter::parse("abort_tx").request().kinds(), branch_kind::abort);
    EXPECT_EQ(branch_filter::parse("u").encode(), 0x9U);
}

TEST(BranchFilter, AWrongWordIsNamed)
{
    EXPECT_TRUE(throws(EINVAL, {"'calls'", "any_call"}, [] { branch_filter::parse("u,calls"); }));
    EXPECT_TRUE(throws(EINVAL, {"''"}, [] { branch_filter::parse(""); }));
    EXPECT_TRUE(throws(EINVAL, {"''"}, [] { branch_filter::parse("any,"); }));
    EXPECT_TRUE(throws(EINVAL, {"\\x1b"}, [] { branch_filter::parse("\x1b[2J"); }));
}

TEST(BranchFilter, EveryValueFallsIntoItsParts)
{
    std::mt19937_64 random(1);
    for (int round = 0; round < 2000; ++round) {
        const std::uint64_t value = random();
        const branch_request request(value);
        EXPECT_EQ(request.privileges().bits() + request.kinds().bits() + request.outputs().bits() +
                      request.unknown_bits(),
                  value & ~0x300ULL);
        const branch_request known(value & 0xfffff);
        EXPECT_EQ(branch_request::parse(known.spelling()), known);
    }
}

TEST(BranchFilter, EffectsOnEachHardware)
{
    // Intel LBR, AMD LBR, AMD BRS, Arm BRBE: records, more, nothing, EINVAL or EOPNOTSUPP.
    const std::vector<std::pair<std::string, std::string>> cases{
        {"any", "rrrr"},
        {"u,k", "IIII"},
        {"any_call,u", "rrIr"},
        {"in_tx", "nOIO"},
        {"save_type", "nnIO"},
        {"abort_tx", "rOIO"},
        {"any,in_tx,no_tx", "rOIO"},
        {"any,no_tx", "mOIO"},
        {"any,u,k,in_tx", "mOIO"},
        {"any,u,in_tx", "rOIO"},
        {"cond,u,k,in_tx", "rOIO"},
        {"any,u,k,in_tx,save_type", "rOIO"},
        {"stack,u", "rOIO"},
        {"stack,any", "IOIO"},
        {"any,no_flags", "rOIr"},
        {"any,hv", "nnrr"}};

    const auto effects = [](branch_request request) {
        std::string letters;
        for (const auto hardware : {branch_hardware::intel_lbr, branch_hardware::amd_lbr,
                                    branch_hardware::amd_brs, branch_hardware::arm_brbe}) {
            const branch_effect effect = request.effect_on(hardware);
            letters += effect.error == EOPNOTSUPP ? 'O' : "rmnI"[static_cast<int>(effect.what)];
        }
        return letters;
    };
    for (const auto& [spelling, expected] : cases) {
        EXPECT_EQ(effects(branch_request::parse(spelling)), expected) << spelling;
    }
    EXPECT_EQ(effects(branch_request(0)), "IIII");
    EXPECT_EQ(effects(branch_request(1ULL << 40 | 8)), "IIII");
}

TEST(BranchFilter, EachTrapHasAWarning)
{
    const auto warnings = [](const char* spelling) {
        return branch_request::parse(spelling).warnings();
    };
    EXPECT_TRUE(warnings("any_call,cond,u,save_type").empty());
    EXPECT_TRUE(mentions(branch_request(0).warnings(), "Zero does not mean everything"));
    EXPECT_TRUE(mentions(branch_request(1ULL << 63 | 8).warnings(), "0x8000000000000000"));
    EXPECT_TRUE(mentions(warnings("u"), "Use any,u."));
    EXPECT_TRUE(mentions(warnings("no_tx"), "selects nothing"));
    EXPECT_TRUE(mentions(warnings("any,in_tx,no_tx"), "the same as neither"));
    EXPECT_TRUE(mentions(warnings("cond,no_tx"), "refuse no_tx"));
    EXPECT_TRUE(mentions(warnings("any,u,k,in_tx"), "Add save_type"));
    EXPECT_TRUE(mentions(warnings("cond,abort_tx"), "is a kind"));
    EXPECT_TRUE(mentions(warnings("any,abort_tx"), "already includes abort_tx"));
    EXPECT_TRUE(mentions(warnings("any,hv"), "ignore hv"));
}

TEST(BranchEntry, HasEveryField)
{
    const std::uint64_t word =
        0b1101 | 0xbeefULL << 4 | 15U << 20 | 2U << 24 | 1U << 26 | 3ULL << 30 | 1ULL << 40;
    const branch_entry entry{.from = 1,
                             .to = 2,
                             .mispredicted = true,
                             .in_transaction = true,
                             .abort = true,
                             .cycles = 0xbeef,
                             .type = branch_type::extended,
                             .speculation = branch_speculation::non_speculative,
                             .extended_type = extended_branch_type::data_fault,
                             .privilege = privilege_level::hypervisor,
                             .unknown_bits = 1ULL << 40};
    EXPECT_EQ(branch_entry::decode(1, 2, word), entry);
    for (int bit = 0; bit < 64; ++bit) {
        EXPECT_EQ(branch_entry::decode(1, 2, 1ULL << bit).encode(), 1ULL << bit);
    }
    EXPECT_TRUE(throws(EINVAL, {"4 bits"},
                       [] { return branch_entry{.type = static_cast<branch_type>(16)}.encode(); }));
}

constexpr std::uint64_t kernel = 0xffff800008000000;

// The `cycles` of the entries that are selected.
std::vector<int> selected(const char* spelling, const std::vector<branch_entry>& recorded)
{
    std::vector<int> marks;
    for (const branch_entry& entry : branch_filter::parse(spelling).apply(recorded)) {
        marks.push_back(entry.cycles);
    }
    return marks;
}

TEST(BranchSelector, SelectsByKindPrivilegeAndState)
{
    using enum branch_type;
    using marks = std::vector<int>;
    const std::vector<branch_entry> recorded{
        {.from = 8, .to = 9, .predicted = true, .cycles = 1, .type = conditional},
        {.from = 8, .to = 9, .in_transaction = true, .cycles = 2, .type = call},
        {.from = 8, .to = 9, .in_transaction = true, .abort = true, .cycles = 3},
        {.from = 8, .to = kernel, .cycles = 4, .type = system_call},
        {.from = kernel, .to = kernel, .cycles = 5, .type = indirect_call},
        {.from = kernel, .to = 9, .cycles = 6, .type = system_call_return},
        {.from = 8, .to = 9, .cycles = 7, .type = indirect_jump},
        {.predicted = true, .cycles = 8}};

    EXPECT_EQ(selected("any", recorded), (marks{1, 2, 3, 4, 5, 6, 7}));
    EXPECT_EQ(selected("any,in_tx,no_tx", recorded), selected("any", recorded));
    EXPECT_EQ(selected("any,in_tx", recorded), (marks{2, 3}));
    EXPECT_EQ(selected("any,no_tx", recorded), (marks{1, 4, 5, 6, 7}));
    EXPECT_EQ(selected("abort_tx", recorded), (marks{3}));
    EXPECT_EQ(selected("cond,abort_tx", recorded), (marks{1, 3}));
    EXPECT_EQ(selected("any_call", recorded), (marks{2, 4, 5}));
    EXPECT_EQ(selected("call,ind_jmp", recorded), (marks{2, 7}));
    EXPECT_EQ(selected("ind_call,any_ret", recorded), (marks{5, 6}));
    EXPECT_EQ(selected("u", recorded), (marks{1, 2, 3, 7}));
    EXPECT_EQ(selected("k", recorded), (marks{4, 5}));
    EXPECT_EQ(selected("u,k,hv", recorded), selected("any", recorded));
    EXPECT_EQ(selected("ind_call,u", recorded), marks{});
}

TEST(BranchSelector, ARecordedPrivilegeComesBeforeTheAddress)
{
    const std::vector<branch_entry> recorded{
        {.from = 8, .to = 9, .cycles = 1, .privilege = privilege_level::hypervisor},
        {.from = 8, .to = 9, .cycles = 2, .privilege = privilege_level::user}};
    EXPECT_EQ(selected("hv", recorded), std::vector{1});
    EXPECT_EQ(selected("u", recorded), std::vector{2});
}

TEST(BranchSelector, WhatTheRecordingLacksIsAnError)
{
    const std::vector<branch_entry> bare{{.from = 8, .to = 9}, {.predicted = true}};
    EXPECT_TRUE(throws(ENODATA, {"type", "save_type"}, [&] { selected("any_call", bare); }));
    EXPECT_TRUE(throws(ENODATA, {"flags"}, [&] { selected("any,no_tx", bare); }));
    EXPECT_TRUE(throws(ENODATA, {"flags"}, [&] { selected("abort_tx", bare); }));
    EXPECT_TRUE(throws(ENODATA, {"privilege"}, [&] { selected("hv", bare); }));
    EXPECT_TRUE(throws(ENODATA, {"stack"}, [&] { selected("stack", bare); }));
    EXPECT_EQ(selected("any,cond,abort_tx,u", bare).size(), 1U);
}

TEST(BranchSelector, CountsTheEntriesThatItCouldNotJudge)
{
    branch_selector selector(branch_kind::conditional);
    EXPECT_FALSE(selector.selects({.from = 8, .to = 9}));
    EXPECT_TRUE(selector.selects({.from = 8, .to = 9, .type = branch_type::conditional}));
    selector.finish();
    EXPECT_EQ(selector.untyped(), 1U);
}

using facts = std::vector<data_source::fact>;

TEST(DataSource, DecodesALockedLoad)
{
    const data_source source(0x1026a100142);
    EXPECT_EQ(source.describe(), (facts{{"operation", "load"},
                                        {"level", "L1"},
                                        {"level flags", "hit, L1"},
                                        {"snoop", "none"},
                                        {"TLB", "hit, L1, L2"},
                                        {"lock", "locked"}}));
    EXPECT_EQ(data_source()
                  .with(memory_operation::load)
                  .with({memory_level_flag::hit, memory_level_flag::l1})
                  .with(memory_level::l1)
                  .with(memory_snoop::none)
                  .with({memory_tlb::hit, memory_tlb::l1, memory_tlb::l2})
                  .with(memory_lock::locked)
                  .with(memory_block::not_available),
              source);
    EXPECT_TRUE(source.warnings().empty());
}

TEST(DataSource, RemoteAndForwardedAreDifferentBits)
{
    EXPECT_EQ(data_source(1ULL << 37).describe(), (facts{{"location", "remote"}}));
    EXPECT_EQ(data_source(1ULL << 38).describe(), (facts{{"snoop", "forwarded"}}));
    EXPECT_EQ(data_source(1ULL << 39).describe(), (facts{{"snoop", "from a peer"}}));
    EXPECT_TRUE(mentions(data_source(1ULL << 37).warnings(), "4.14 to 5.9"));
    EXPECT_TRUE(mentions(data_source(1ULL << 38).warnings(), "4.14 to 5.9"));
}

TEST(DataSource, EveryBitBelongsToOneField)
{
    for (int bit = 0; bit < 64; ++bit) {
        for (const data_source source : {data_source(1ULL << bit), data_source(~(1ULL << bit))}) {
            // Starting from the opposite shows that each field is replaced whole.
            EXPECT_EQ(data_source((~source.value() << 13 >> 13) | source.unknown_bits())
                          .with(source.operation())
                          .with(source.level_flags())
                          .with(source.level())
                          .with(source.snoop())
                          .with(source.lock())
                          .with(source.tlb())
                          .with_remote_bit(source.remote_bit())
                          .with(source.blocked())
                          .with(source.hops())
                          .with(source.region()),
                      source);
        }
        const bool says_not_available =
            bit == 0 || bit == 5 || bit == 19 || bit == 24 || bit == 26 || bit == 40;
        EXPECT_EQ(data_source(1ULL << bit).describe().size(), says_not_available ? 0U : 1U) << bit;
    }
}

TEST(DataSource, UnknownValuesAreNumbers)
{
    EXPECT_EQ(data_source(7ULL << 43 | 21ULL << 46 | 1ULL << 60).describe(),
              (facts{{"hops", "7"}, {"region", "21"}, {"unknown bits", "0x1000000000000000"}}));
    EXPECT_TRUE(
        throws(EINVAL, {"3 bits"}, [] { return data_source().with(static_cast<memory_hops>(8)); }));
}

TEST(DataSource, TheKernelsDefaultIsNotAvailable)
{
    for (const std::uint64_t value : {0ULL, 0x5080021ULL, 0x1e05080021ULL}) {
        EXPECT_FALSE(data_source(value).is_available());
        EXPECT_EQ(data_source(value).served_by(), "unknown");
        EXPECT_TRUE(data_source(value).describe().empty());
    }
}

TEST(DataSource, ServedByReadsBothLevelFields)
{
    using enum memory_level_flag;
    const data_source none;
    EXPECT_EQ(none.with({hit, fill_buffer}).served_by(), "fill buffer");
    EXPECT_EQ(none.with({hit, l2}).with(memory_level::not_available).served_by(), "L2");
    EXPECT_EQ(none.with({hit, remote_ram_2_hops}).served_by(), "remote RAM");
    EXPECT_EQ(none.with(memory_level::any_cache).with_remote_bit(true).served_by(), "remote cache");
    EXPECT_EQ(none.with({miss, l1}).served_by(), "beyond L1");
    EXPECT_EQ(none.with({miss, l3}).with(memory_level::l3).served_by(), "beyond L3");
    EXPECT_EQ(none.with({miss, l3}).with(memory_level::ram).served_by(), "RAM");
    EXPECT_EQ(none.with({miss, uncached}).served_by(), "uncached memory");
    EXPECT_TRUE(mentions(none.with({miss, l1}).warnings(), "not where it was served"));
}

} // namespace
