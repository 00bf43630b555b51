#include "reconcile/core/parallel.h"

#include <pthread.h>
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <exception>
#include <optional>
#include <utility>

namespace reconcile {
namespace {

constexpr auto parallelism = tbb::global_control::max_allowed_parallelism;

/// A forked process, as Python's multiprocessing makes, has TBB's locks but not its threads.
bool is_forked = false;
[[maybe_unused]] const int fork_watch = pthread_atfork(nullptr, nullptr, [] { is_forked = true; });

thread_local const std::atomic<bool>* stop_flag = nullptr;

OrderedStep rethrow_later() {
  return [error = std::current_exception()] { std::rethrow_exception(error); };
}

}  // namespace

void limit_threads(int threads) {
  static std::optional<tbb::global_control> control;
  control.emplace(parallelism, threads);
}

void with_threads(int threads, const std::function<void()>& work) {
  threads == 0 || is_forked ? work() : tbb::task_arena(threads).execute(work);
}

StopScope::StopScope(const std::atomic<bool>* flag) : outer_(std::exchange(stop_flag, flag)) {}
StopScope::~StopScope() { stop_flag = outer_; }

void parallel_for(int size, const std::function<void(int)>& body) {
  const auto step = [&body, flag = stop_flag](int i) {
    if (flag != nullptr && *flag) throw Stopped();
    const StopScope inherited(flag);
    body(i);
  };
  if (size > 1 && !is_forked) {
    // Otherwise an error elsewhere in an outer loop would cancel this one, and it would return with work undone.
    tbb::task_group_context context(tbb::task_group_context::isolated);
    return tbb::parallel_for(0, size, step, context);
  }
  for (int i = 0; i < size; ++i) step(i);
}

void for_each_block(int size, int block_size, const std::function<void(int, int)>& body) {
  parallel_for((size + block_size - 1) / block_size,
               [&](int block) { body(block * block_size, std::min(size, (block + 1) * block_size)); });
}

void run_together(std::initializer_list<std::function<void()>> tasks) {
  parallel_for(static_cast<int>(tasks.size()), [&](int i) { tasks.begin()[i](); });
}

void run_ordered(const std::function<Job()>& next) {
  bool failed = false;
  const auto read = [&](tbb::flow_control& flow) -> Job {
    try {
      Job job = failed ? Job() : next();
      if (!job) flow.stop();
      return job;
    } catch (...) {
      failed = true;
      return [step = rethrow_later()] { return step; };
    }
  };
  const auto work = [](const Job& job) -> OrderedStep {
    try {
      // Otherwise a thread that waits inside the job could take up a read, and block the job with it.
      return tbb::this_task_arena::isolate(job);
    } catch (...) {
      return rethrow_later();
    }
  };
  // TBB leaks the items in flight when a stage throws, so the error waits until they have drained.
  std::exception_ptr error;
  std::atomic<bool> stopped = false;
  const auto finish = [&](const OrderedStep& step) {
    try {
      if (!stopped) step();
    } catch (...) {
      error = std::current_exception();
      stopped = true;
    }
  };
  const auto read_unless_stopped = [&](tbb::flow_control& flow) {
    failed = failed || stopped;
    return read(flow);
  };
  tbb::parallel_pipeline(4 * tbb::global_control::active_value(parallelism),
                         tbb::make_filter<void, Job>(tbb::filter_mode::serial_in_order, read_unless_stopped) &
                             tbb::make_filter<Job, OrderedStep>(tbb::filter_mode::parallel, work) &
                             tbb::make_filter<OrderedStep, void>(tbb::filter_mode::serial_in_order, finish));
  if (error) std::rethrow_exception(error);
}

}  // namespace reconcile
