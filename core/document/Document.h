#pragma once

#include "core/document/Step.h"

#include <map>

namespace stemma {

/// A recording, a stack of steps and the sources that they share its sound out to, as one value.
/// Every edit returns a new document, so undo only swaps documents.
class Document {
public:
    /// With no step, all of the sound is the rest.
    explicit Document(RecordingPtr recording) : Document(std::move(recording), {}, {}) {}
    /// One step over the analysis's whole recording.
    explicit Document(const AnalysisPtr& analysis);
    /// As it was saved. The steps have unlike ids.
    Document(RecordingPtr recording, std::vector<Step> steps, std::map<SourceId, Source> known);

    const RecordingPtr& recording() const { return m_recording; }
    /// From the lowest, on or off. Each works on what those before it leave.
    const std::vector<Step>& steps() const { return m_steps; }
    /// Those that are on, and beneath this one if there is such a step.
    Stack stack(std::optional<StepId> beneath = {}) const;
    /// Null if there is none.
    const Step* step(StepId id) const;
    const Step& stepOf(int component) const { return *step(component / componentsPerStep); }
    StepId freeStepId() const;
    /// Whether it takes all of the recording, as the analysis of a whole file does.
    bool takesEverything(const Step& step) const;
    /// Whether the very same regions sound in both, in the same order.
    bool hasRegionsOf(const Document& other) const;

    /// In order of id, so the rest is first if there is any. Only a pinned source can be empty.
    const std::vector<Source>& sources() const { return m_sources; }
    /// Null if there is none.
    const Source* source(SourceId id) const;
    /// With no components, and also those whose steps are off or whose sound later steps have all
    /// taken. One that hints alone have pinned is not pinned here.
    const std::map<SourceId, Source>& knownSources() const { return m_known; }
    /// The id that a new source would get.
    SourceId freeId() const;
    /// Those that are on.
    Hints hints() const;

    /// Of the steps that are on, from the lowest.
    std::vector<int> components() const;
    SourceId ownerOf(int component) const
    {
        return stepOf(component).ownerOf(component % componentsPerStep);
    }
    /// The sum of the components' shares of their regions. That of a search has none.
    double weight(std::span<const int> components) const;

    /// How many searches have found a sound in a step's area, and displace none of its leaves. They
    /// count among its sources, as the others do through those leaves.
    int searchesBeside(const Step& step) const;

    /// The one splice. The step replaces that of its id, or else goes on top. The plain analysis of
    /// a whole file goes beneath all others. Its cut gives out the leaves that nothing holds.
    [[nodiscard]] Document withStep(Step step) const;
    [[nodiscard]] Document withoutStep(StepId id) const;
    /// Splices a changed copy of a step.
    [[nodiscard]] Document withChanged(StepId id, const std::function<void(Step&)>& change) const;

    /// These two act on the lowest step, unless one is named.
    [[nodiscard]] Document withCutHeight(double fraction, std::optional<StepId> id = {}) const;
    /// Moves the cut to give this many sources, or as near as the pins allow.
    [[nodiscard]] Document withSourceCount(int count, std::optional<StepId> id = {}) const;
    /// Pins components to a source, along with what it holds already. An unused id makes a new one.
    [[nodiscard]] Document withAssigned(std::span<const int> components, SourceId id) const;
    /// Pins the source too.
    [[nodiscard]] Document withStyle(SourceId id, const SourceStyle& style) const;
    /// Names a source that a step mentions, without pinning it.
    [[nodiscard]] Document withFirstName(SourceId id, const std::string& name) const;
    /// Gives the source's components back to the cut, and forgets its style, its hints and its
    /// searches.
    [[nodiscard]] Document withDissolved(SourceId id) const;
    /// Gives these components back to the cut, unless a later step takes their source apart.
    [[nodiscard]] Document withReleased(std::span<const int> components) const;

    bool operator==(const Document&) const = default;

private:
    Leaf& leafOf(int component);
    void pin(SourceId id);
    /// Later steps that left a component alone go on doing so in its new source, if they take
    /// nothing else of that.
    void spareAlike(int component, SourceId id, const Document& before);
    /// No search displaces it any more.
    void bringBack(int component);
    void release(int component);
    /// First unpins the unnamed sources that had pinned components in `before`, and have none now.
    void regroupAfter(const Document& before);

    // Regrouping.cpp has these, which bring all else into line after an edit.
    void regroup();
    void forgetUnused();
    void displace();
    void applyCut(Step& step);
    void listSources();

    RecordingPtr m_recording;
    std::vector<Step> m_steps;
    std::map<SourceId, Source> m_known;
    std::vector<Source> m_sources;
};

} // namespace stemma
