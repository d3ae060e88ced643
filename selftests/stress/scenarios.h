/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Each runs in a process of its own, with the module loaded, and fails by exiting.
 * Documentation/development/stress.md says what they do.
 */
#ifndef STRESS_SCENARIOS_H
#define STRESS_SCENARIOS_H

void stress_failed_allocations(unsigned int stride);
void stress_failed_registrations(unsigned int rounds);
void stress_reload(unsigned int rounds);
void stress_load_offline(unsigned int rounds);
void stress_leftovers(unsigned int rounds);
void stress_unload(unsigned int rounds);
void stress_hotplug(unsigned int rounds);
void stress_idle(unsigned int rounds);
void stress_suspend(unsigned int rounds);
void stress_hibernate(unsigned int rounds);
void stress_in_tree_sampling(unsigned int rounds);
void stress_exhaustion(unsigned int rounds);
void stress_user_access(unsigned int rounds);
void stress_rival_module(unsigned int rounds);
void stress_long_stall(unsigned int rounds);
void stress_guest(unsigned int rounds);
void stress_random_calls(unsigned int calls);
void stress_many_events(unsigned int events);
void stress_many_tasks(unsigned int tasks);
void stress_leaks(unsigned int rounds);

#endif
