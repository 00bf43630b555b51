#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <initializer_list>

namespace reconcile {

/// Caps the threads of all later parallel work.
void limit_threads(int threads);

/// Caps the threads of the parallel work inside `work`; 0 leaves them all.
void with_threads(int threads, const std::function<void()>& work);

struct Stopped : std::exception {};

/// While one lives, the parallel loops that this thread starts throw `Stopped` once the flag is set.
class StopScope {
 public:
  explicit StopScope(const std::atomic<bool>* flag);
  StopScope(const StopScope&) = delete;
  StopScope& operator=(const StopScope&) = delete;
  ~StopScope();

 private:
  const std::atomic<bool>* outer_;
};

void parallel_for(int size, const std::function<void(int)>& body);

/// Calls `body(begin, end)` on runs of `block_size` indices, in parallel.
void for_each_block(int size, int block_size, const std::function<void(int begin, int end)>& body);

/// Runs tasks that do not depend on one another side by side.
void run_together(std::initializer_list<std::function<void()>> tasks);

/// A job's work, which may run beside others, returns the step that must run in order.
using OrderedStep = std::function<void()>;
using Job = std::function<OrderedStep()>;

/// Runs jobs until `next` returns an empty one, with only a few in flight. The error thrown is the first in order,
/// whatever the number of threads.
void run_ordered(const std::function<Job()>& next);

}  // namespace reconcile
