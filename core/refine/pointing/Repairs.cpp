#include "core/refine/pointing/Repairs.h"

#include "core/refine/pointing/Pointing.h"

namespace stemma {

Document withRepair(const Document& document, const Shape& shape, Repair repair, SourceId id)
{
    Area within = hullOf(shape);
    if (hostOf(document.stack(), within) == nullptr) {
        return document;
    }
    if (repair.aim == Aim::KeepOnly) {
        within.lowHz = 0;
        within.highHz = document.recording()->rateHz() / 2.0;
    }
    return withSearch(document, id, within).withChanged(document.freeStepId(), [&](Step& step) {
        step.search.value().aim = repair.aim;
        for (const Area& box : shape) {
            step.correction.hints.push_back({id, box.samples, box.lowHz, box.highHz,
                                             repair.isExact ? HintKind::Exact : HintKind::Mostly});
        }
    });
}

Document withRemoval(const Document& document, const Shape& shape, Repair repair,
                     const std::string& name)
{
    const auto bin = std::ranges::find_if(document.sources(), [&](const Source& source) {
        return source.style.name == name && source.style.muted;
    });
    if (bin != document.sources().end()) {
        return withRepair(document, shape, repair, bin->id);
    }
    const SourceId id = document.freeId();
    const Document next = withRepair(document, shape, repair, id);
    return next == document ? next : next.withStyle(id, {.name = name, .muted = true});
}

} // namespace stemma
