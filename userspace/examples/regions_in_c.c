// SPDX-License-Identifier: MIT
// The C interface: the cheapest read, and named regions.
#include <chainpmu/chainpmu.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static void check(int error)
{
    if (error != 0) {
        fprintf(stderr, "%s\n", chainpmu_error());
        exit(EXIT_FAILURE);
    }
}

static void work(int rounds)
{
    volatile uint32_t state = 1;
    for (int round = 0; round < rounds; ++round) {
        state = state * 1664525 + 1013904223;
    }
}

int main(void)
{
    const char* names[] = {"instructions", "cycles"};
    struct chainpmu_set* set = NULL;
    struct chainpmu_profile* profile = NULL;
    uint64_t before = 0;
    uint64_t after = 0;
    char* report = NULL;

    check(chainpmu_open(&set, names, 1, NULL));
    check(chainpmu_start(set));
    check(chainpmu_read_value(set, &before));
    work(1000);
    check(chainpmu_read_value(set, &after));
    printf("instructions: %" PRIu64 "\n", after - before);
    chainpmu_close(set);

    check(chainpmu_profile_open(&profile, names, 2, NULL));
    for (int rounds = 100; rounds <= 1000; rounds += 100) {
        struct chainpmu_region region;
        check(chainpmu_region_enter(profile, "work", &region));
        work(rounds);
        chainpmu_region_leave(&region);
    }
    check(chainpmu_profile_report(profile, CHAINPMU_FORMAT_TEXT, &report));
    fputs(report, stdout);
    free(report);
    chainpmu_profile_close(profile);
    return EXIT_SUCCESS;
}
