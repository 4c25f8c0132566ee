#include "core/output/display/Colouring.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/output/display/ShadeKernel.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace stemma::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::ScalableTag<float>;
using Floats = hn::Vec<Tag>;
constexpr Tag d;
constexpr hn::RebindToSigned<Tag> integers;

HWY_INLINE Floats all(float value)
{
    return hn::Set(d, value);
}

HWY_INLINE Floats channelOf(Pixel pixel, unsigned shift)
{
    return all(static_cast<float>(pixel >> shift & 0xFFU));
}

/// One channel of a tint, from 0 to 255. Dim tints are deepened, or they would turn to mud. The
/// loudest points pale, which keeps their detail visible.
HWY_INLINE auto lit(Floats tint, Floats brightness)
{
    const Floats rising = (all(1.53F) * brightness + all(0.17F)) * brightness + all(0.02F);
    const Floats strength = hn::Min(rising, all(1));
    const Floats lack = all(255) - tint;
    const Floats deepened = all(1) - (all(1) - strength) * lack * all(0.5F / 255);
    return hn::ConvertTo(integers, tint * strength * deepened + lack * (rising - strength));
}

} // namespace

void shadeOnTarget(const Matrix& amplitudes, std::span<const Ink> inks,
                   std::span<const float> brightness, float perNeper, const Ramp* ramp,
                   std::span<Pixel> pixels)
{
    const bool dims = std::ranges::any_of(inks, [](const Ink& ink) { return ink.gain != 1; });
    for (Index first = 0; first < amplitudes.columns(); first += static_cast<Index>(hn::Lanes(d))) {
        Floats total = all(1e-30F);
        Floats kept = all(1e-36F);
        Floats red = all(0);
        Floats green = all(0);
        Floats blue = all(0);
        for (Index group = 0; group < amplitudes.rows(); ++group) {
            const Floats amplitude = hn::LoadU(d, &amplitudes(group, first));
            const Floats weight = amplitude * amplitude * all(inks[group].gain);
            total = hn::MulAdd(amplitude, amplitude, total);
            kept = kept + weight;
            red = hn::MulAdd(weight, channelOf(inks[group].colour, 16), red);
            green = hn::MulAdd(weight, channelOf(inks[group].colour, 8), green);
            blue = hn::MulAdd(weight, channelOf(inks[group].colour, 0), blue);
        }
        Floats light = hn::LoadU(d, &brightness[first]);
        if (dims) {
            light = light + all(perNeper) * hn::Log(d, hn::Min(kept / total + all(1e-12F), all(1)));
        }
        light = hn::Min(hn::Max(light, all(0)), all(1));
        auto* out = reinterpret_cast<std::int32_t*>(&pixels[first]);
        if (ramp != nullptr) {
            hn::StoreU(hn::GatherIndex(integers,
                                       reinterpret_cast<const std::int32_t*>(ramp->data()),
                                       hn::ConvertTo(integers, light * all(255))),
                       integers, out);
        } else {
            const Floats scale = all(1) / kept;
            hn::StoreU(hn::ShiftLeft<24>(hn::Set(integers, -1)) +
                           hn::ShiftLeft<16>(lit(red * scale, light)) +
                           hn::ShiftLeft<8>(lit(green * scale, light)) + lit(blue * scale, light),
                       integers, out);
        }
    }
}

} // namespace stemma::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stemma {

HWY_EXPORT(shadeOnTarget);

void shade(const Matrix& amplitudes, std::span<const Ink> inks, std::span<const float> brightness,
           float perNeper, const Ramp* ramp, std::span<Pixel> pixels)
{
    HWY_DYNAMIC_DISPATCH(shadeOnTarget)(amplitudes, inks, brightness, perNeper, ramp, pixels);
}

} // namespace stemma
#endif
