#pragma once

#include <functional>

namespace reconcile {

/// Caps the threads of all later parallel work.
void limit_threads(int threads);

void parallel_for(int size, const std::function<void(int)>& body);

/// A job's work, which may run beside others, returns the step that must run in order.
using OrderedStep = std::function<void()>;
using Job = std::function<OrderedStep()>;

/// Runs jobs until `next` returns an empty one, with only a few in flight. The error thrown is the first in order,
/// whatever the number of threads.
void run_ordered(const std::function<Job()>& next);

}  // namespace reconcile
