#include "ui/session/DefaultOutput.h"

#include <QScopeGuard>

#include <pulse/pulseaudio.h>

namespace stemma {
namespace {

void forget(pa_operation* operation)
{
    if (operation != nullptr) {
        pa_operation_unref(operation);
    }
}

void release(pa_context* context)
{
    if (context != nullptr) {
        pa_context_disconnect(context);
        pa_context_unref(context);
    }
}

} // namespace

DefaultOutput::DefaultOutput() : m_loop(pa_threaded_mainloop_new())
{
    if (m_loop == nullptr) {
        throw std::bad_alloc();
    }
    connect();
    pa_threaded_mainloop_start(m_loop);
}

DefaultOutput::~DefaultOutput()
{
    pa_threaded_mainloop_stop(m_loop);
    release(m_context);
    pa_threaded_mainloop_free(m_loop);
}

QByteArray DefaultOutput::id()
{
    pa_threaded_mainloop_lock(m_loop);
    const QScopeGuard unlock([this] { pa_threaded_mainloop_unlock(m_loop); });
    // The server may have been restarted.
    if (m_context == nullptr || !PA_CONTEXT_IS_GOOD(pa_context_get_state(m_context))) {
        connect();
    }
    return m_id.data();
}

void DefaultOutput::connect()
{
    release(m_context);
    m_id = {};
    m_context = pa_context_new(pa_threaded_mainloop_get_api(m_loop), "Stemma");
    if (m_context == nullptr) {
        return;
    }
    pa_context_set_state_callback(
        m_context,
        [](pa_context* context, void* self) {
            if (pa_context_get_state(context) == PA_CONTEXT_READY) {
                forget(
                    pa_context_subscribe(context, PA_SUBSCRIPTION_MASK_SERVER, nullptr, nullptr));
                static_cast<DefaultOutput*>(self)->ask();
            }
        },
        this);
    pa_context_set_subscribe_callback(
        m_context,
        [](pa_context*, pa_subscription_event_type_t, std::uint32_t, void* self) {
            static_cast<DefaultOutput*>(self)->ask();
        },
        this);
    pa_context_connect(m_context, nullptr, PA_CONTEXT_NOAUTOSPAWN, nullptr);
}

void DefaultOutput::ask()
{
    const auto take = [](pa_context*, const pa_server_info* server, void* self) {
        auto& id = static_cast<DefaultOutput*>(self)->m_id;
        qstrncpy(id.data(), server != nullptr ? server->default_sink_name : nullptr, id.size());
    };
    forget(pa_context_get_server_info(m_context, take, this));
}

} // namespace stemma
