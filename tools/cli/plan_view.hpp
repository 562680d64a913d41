#pragma once

#include <set>

#include "hivelink/plan.hpp"

namespace hivelink::cli {

/// The changes as a diff, then their count.
void print_plan(const Plan& plan);

/// `made` is null for a plan that was not to be applied.
void print_plan_json(const Plan& plan, const std::set<const Change*>* made, Secrets secrets);

}  // namespace hivelink::cli
