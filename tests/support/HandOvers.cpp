// ThreadSanitizer cannot see the locks inside Qt and oneTBB, which are not built for it. The linker
// sends the calls that hand work to another thread through here, and these tell it of the order
// that those locks give. Nothing is suppressed.
#include "core/base/Parallel.h"

#include <QCoreApplication>
#include <QThreadPool>

#include <sanitizer/tsan_interface.h>

#define WRAPPED(symbol) asm("__wrap_" symbol)
#define ORIGINAL(symbol) asm("__real_" symbol)

namespace stemma::test {

using Slot = QtPrivate::QSlotObjectBase;
using Task = std::function<void(Index)>;

bool realInvoke(QObject*, Slot*, Qt::ConnectionType, void*) ORIGINAL(STEMMA_INVOKE);
bool invoke(QObject* receiver, Slot* slot, Qt::ConnectionType type, void* result)
    WRAPPED(STEMMA_INVOKE);
void realStart(QThreadPool*, std::function<void()>, int) ORIGINAL(STEMMA_START);
void start(QThreadPool* pool, std::function<void()> job, int priority) WRAPPED(STEMMA_START);
void realLoop(Index, const Task&, const Progress&) ORIGINAL(STEMMA_LOOP);
void loop(Index count, const Task& task, const Progress& progress) WRAPPED(STEMMA_LOOP);

bool invoke(QObject* receiver, Slot* slot, Qt::ConnectionType type, void* result)
{
    static const bool watching =
        QInternal::registerCallback(QInternal::EventNotifyCallback, [](void** receiverAndEvent) {
            __tsan_acquire(receiverAndEvent[0]);
            return false;
        });
    __tsan_release(receiver);
    return watching && realInvoke(receiver, slot, type, result);
}

void start(QThreadPool* pool, std::function<void()> job, int priority)
{
    auto* held = new std::function(std::move(job));
    __tsan_release(pool);
    const auto run = [pool, held] {
        __tsan_acquire(pool);
        (*held)();
        delete held;
        __tsan_release(pool);
    };
    realStart(pool, run, priority);
}

void loop(Index count, const Task& task, const Progress& progress)
{
    struct Joining {
        char begun = 0;
        char ended = 0;
        ~Joining() { __tsan_acquire(&ended); }
    } marks;
    const Task marked = [&](Index index) {
        __tsan_acquire(&marks.begun);
        const QScopeGuard release([&] { __tsan_release(&marks.ended); });
        task(index);
    };
    __tsan_release(&marks.begun);
    realLoop(count, marked, progress);
}

} // namespace stemma::test
