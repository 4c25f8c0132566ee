#pragma once

#include "core/document/Document.h"
#include "core/dsp/IdealMasks.h"
#include "core/output/display/Levels.h"

namespace stemma {

/// Who owns the sound at each point of a picture: parts, such as components, put into groups.
class Shares {
public:
    virtual ~Shares() = default;

    /// Writes one column's amplitudes, into groups x paddedRows(). A group's share goes with the
    /// square, which is near enough to any mask for the eye. Safe to call from several threads.
    virtual void column(int column, std::span<const int> groupOfPart, Matrix& amplitudes) const = 0;
};

/// For each step that is on, whether it takes each of the document's components(), and the rest.
/// A last row says which of those are displaced.
std::vector<std::vector<bool>> takenParts(const Document& document);

/// The parts are a document's components(), and last the rest. It follows any regrouping with no
/// transform, as long as takenParts() stays the same.
class ComponentShares : public Shares {
public:
    ComponentShares(const Document& document, const Viewport& viewport);

    void column(int column, std::span<const int> groupOfPart, Matrix& amplitudes) const override;

private:
    struct Sheet {
        PatchPtr patch;
        PatchPlace place;
        Index firstPart;
        bool isSearch;
        std::vector<bool> takesKind;
    };

    /// Where steps lie on each other, each shares out the sound of the parts that it takes.
    void stackUp(int column, std::span<const int> groupOfPart, Matrix& amplitudes) const;

    std::vector<Sheet> m_sheets;
    /// Parts are of one kind if the same steps take them, and all or none are displaced.
    std::vector<int> m_kindOfPart;
    std::vector<bool> m_isDisplacedKind;
};

/// The parts are references, shared out by an ideal mask.
class IdealShares : public Shares {
public:
    IdealShares(std::vector<Levels> references, IdealMask kind);

    void column(int column, std::span<const int> groupOfPart, Matrix& amplitudes) const override;

private:
    std::vector<Levels> m_references;
    IdealMask m_kind;
};

/// Some components over one reference's ideal binary mask, as in Vinyes's slides. The parts are
/// the four ways in which the two can agree or differ.
class OverlayShares : public Shares {
public:
    enum Part { Neither, OnlyIdeal, OnlyChosen, Both, Parts };

    /// `chosen` is 1 or 0 for each component, and last for the rest.
    OverlayShares(ComponentShares components, std::vector<int> chosen,
                  std::vector<Levels> references, int reference);

    void column(int column, std::span<const int> groupOfPart, Matrix& amplitudes) const override;

private:
    ComponentShares m_components;
    std::vector<int> m_chosen;
    std::vector<int> m_isReference;
    IdealShares m_ideal;
};

/// The component that is strongest at a point, if a step takes it.
std::optional<int> componentAt(const Document& document, double sample, double hz);

} // namespace stemma
