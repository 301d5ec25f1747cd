// Many kernels clear the branch predictor at each switch, and then every jump that is taken stalls.
// These lay out the path of a cgroup that switches often as one straight line.
#pragma once

#define USUALLY(condition) __builtin_expect(!!(condition), 1)
#define SELDOM(condition) __builtin_expect(!!(condition), 0)
