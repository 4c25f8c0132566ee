// The NMF kernel, as a share of the machine's peak. docs/speed.md says what each figure means.

#include "core/base/Parallel.h"
#include "core/methods/nmf/Nmf.h"
#include "tests/bench/FmaPeak.h"

#include <benchmark/benchmark.h>

#include <chrono>
#include <thread>

using namespace stemma;

namespace {

double secondsOf(const std::function<void()>& work)
{
    const auto began = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
}

/// Operations per second, on all threads that are allowed.
double peak()
{
    std::vector<double> operations(Index{50} * threadCount());
    const double seconds = secondsOf([&] {
        parallelFor(std::ssize(operations),
                    [&](Index task) { operations[task] = test::runMultiplyAdds(); });
    });
    return operations.front() * static_cast<double>(operations.size()) / seconds;
}

/// Plain iterations: four products of the whole size each, and two divisions that are not counted.
void kernel(benchmark::State& state)
{
    const Index frames = state.range(0);
    const Index bins = state.range(1);
    const Index components = state.range(2);
    setThreadCount(static_cast<int>(state.range(3)));
    const Matrix data = randomFactors(1, bins, frames, 1).bases;
    const Factors start = randomFactors(frames, bins, components, 2);
    const auto operations = static_cast<double>(8 * frames * bins * components);
    const int iterations = std::max(3, static_cast<int>(2e10 / operations));

    std::vector<double> rates;
    std::vector<double> shares;
    for ([[maybe_unused]] const auto round : state) {
        // From the start of the first iteration to that of the last, so without the layout.
        std::vector<std::chrono::steady_clock::time_point> starts;
        factorise(data, start, {iterations + 1}, Progress([&](double) {
                      starts.push_back(std::chrono::steady_clock::now());
                      return true;
                  }));
        const double seconds =
            std::chrono::duration<double>(starts.back() - starts.end()[-1 - iterations]).count() /
            iterations;
        state.SetIterationTime(seconds);
        rates.push_back(operations / seconds);
        shares.push_back(rates.back() / peak());
    }
    for (auto* values : {&rates, &shares}) {
        std::ranges::sort(*values);
    }
    state.counters["GFLOP/s"] = rates[rates.size() / 2] / 1e9;
    state.counters["% of peak"] = 100 * shares[shares.size() / 2];
}

void addShapes(benchmark::internal::Benchmark* cases)
{
    // 10 s and 3 min at 48 kHz, under the paper's window.
    constexpr Index clip = 236;
    constexpr Index take = 4220;
    constexpr Index bins = 2049;
    const Index all = std::thread::hardware_concurrency();
    for (const Index threads : {Index{1}, all}) {
        for (const Index frames : {clip, take}) {
            for (const Index components : {20, 60, 61, 180, 300}) {
                cases->Args({frames, bins, components, threads});
            }
        }
    }
    for (const auto& [frames, oddBins] :
         {std::pair{241, 2049}, {1024, 1024}, {1001, 1537}, {4097, 769}}) {
        cases->Args({frames, oddBins, 60, all});
    }
}

} // namespace

extern const auto* const registered = benchmark::RegisterBenchmark("kernel", kernel)
                                          ->Apply(addShapes)
                                          ->ArgNames({"frames", "bins", "K", "threads"})
                                          ->UseManualTime()
                                          ->Iterations(7)
                                          ->Unit(benchmark::kMillisecond);
