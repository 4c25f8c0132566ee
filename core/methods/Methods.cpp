#include "core/methods/Methods.h"

namespace stemma {
namespace {

std::vector<MethodEntry>& entries()
{
    static std::vector all{nmfMethod(), spectralMethod(), layersMethod()};
    return all;
}

} // namespace

std::span<const MethodEntry> methods()
{
    return entries();
}

const MethodEntry& methodOf(const Settings& settings)
{
    static const MethodEntry ofStems = stemsMethod();
    return settings.components.stems.empty()
               ? entries().at(static_cast<std::size_t>(settings.components.method))
               : ofStems;
}

Method addMethod(const MethodEntry& entry)
{
    entries().push_back(entry);
    return static_cast<Method>(entries().size() - 1);
}

bool giveSameComponents(const Settings& first, const Settings& second)
{
    return first.components == second.components && first.maskExponent == second.maskExponent &&
           first.learnedMasks == second.learnedMasks &&
           (!methodOf(first).takesSourceCount || first.cut.sources == second.cut.sources);
}

} // namespace stemma
