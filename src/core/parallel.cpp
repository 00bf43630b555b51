#include "reconcile/core/parallel.h"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <exception>
#include <optional>

namespace reconcile {
namespace {

constexpr auto parallelism = tbb::global_control::max_allowed_parallelism;

OrderedStep rethrow_later() {
  return [error = std::current_exception()] { std::rethrow_exception(error); };
}

}  // namespace

void limit_threads(int threads) {
  static std::optional<tbb::global_control> control;
  control.emplace(parallelism, threads);
}

void parallel_for(int size, const std::function<void(int)>& body) {
  if (size == 1) return body(0);
  tbb::parallel_for(0, size, body);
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
