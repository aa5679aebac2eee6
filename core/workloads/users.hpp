#pragma once

#include "code/workload.hpp"

namespace locklab::users {

inline constexpr Parameter userCount{
    "users", "Users", "Different users that the requests are dealt out to", 1, 100'000, 1};

inline constexpr Fact absent{"user-absent", "looks user {id} up and finds no row"};
inline constexpr Fact present{"user-present", "looks user {id} up and finds a row"};
inline constexpr Fact inserted{"user-inserted", "inserts row {n} for user {id}", true};
inline constexpr Fact updated{"user-updated", "updates the row of user {id}", true};

Workloads workloads();

}  // namespace locklab::users
