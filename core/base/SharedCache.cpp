#include "core/base/SharedCache.h"

#include <atomic>
#include <list>
#include <map>
#include <mutex>

namespace stemma::cache {
namespace {

struct Entry {
    Key key;
    std::shared_ptr<const void> value;
    Index bytes;
};

std::mutex guard;
std::list<Entry> newestFirst;
std::map<Key, std::list<Entry>::iterator> places;
Index freeBytes = 64'000'000;

} // namespace

std::uint64_t newOwner()
{
    static std::atomic<std::uint64_t> last;
    return ++last;
}

std::shared_ptr<const void> find(const Key& key)
{
    const std::scoped_lock lock(guard);
    const auto found = places.find(key);
    if (found == places.end()) {
        return nullptr;
    }
    newestFirst.splice(newestFirst.begin(), newestFirst, found->second);
    return found->second->value;
}

void keep(const Key& key, std::shared_ptr<const void> value, Index bytes)
{
    constexpr Index bytesPerEntry = 256;
    const std::scoped_lock lock(guard);
    if (!places.contains(key)) {
        newestFirst.push_front({key, std::move(value), bytes + bytesPerEntry});
        places.emplace(key, newestFirst.begin());
        freeBytes -= newestFirst.front().bytes;
    }
    for (; freeBytes < 0; newestFirst.pop_back()) {
        freeBytes += newestFirst.back().bytes;
        places.erase(newestFirst.back().key);
    }
}

} // namespace stemma::cache
