#pragma once

#include "core/io/audio/Area.h"
#include "core/methods/pointing/Passage.h"
#include "core/methods/pointing/Planes.h"
#include "core/methods/pointing/Spectra.h"

namespace stemma::pointing {

/// The most of a box that is listened to.
constexpr double longestExampleSeconds = 12;
/// What sounds this near to a box tells what in it is not meant.
constexpr double flankSeconds = 2.5;

/// Where an example lies, with planes for its frames and those that flank it.
struct Place {
    FrameRange frames;
    Matrix boxed; ///< 1 inside its boxes.
    Matrix mask;  ///< The share of each cell that is the sound.
    Matrix powers;
};

/// What is known of a sound from one occurrence of it.
struct Example {
    Spectra spectra;
    /// One row. None if the network could not hear it, or if only its spectra are known.
    Matrix fingerprint{};
    Matrix shares = Matrix(1, kindCount); ///< Of each layer, or zeros if they are not known.
    /// None if it comes from another recording.
    std::optional<Place> place{};
};

/// The loudest stretch of a box's samples that is not too long.
SampleRange loudestPart(const Recording& recording, SampleRange samples);

/// 1 in the cells that any of the boxes touches. Their channels are ignored.
Matrix cellsIn(std::span<const Area> boxes, const FrameGrid& grid, FrameRange frames);

/// These samples, with their flanks.
Passage flanked(const Recording& recording, const FrameGrid& grid, SampleRange samples,
                Index contextSeconds = Passage::usualContextSeconds);
/// What the networks are told of the cells in and around a box. The sound that is meant stands out
/// from the flanks, and is seldom the voice or the background.
Planes boxFeatures(const Passage& passage, const Matrix& boxed);
/// Above the bands that the network hears, all in a box that is not background is taken.
Matrix withUnheard(Matrix shares, const Passage& passage, const Matrix& boxed);

/// Works out which sound is meant by some boxes that lie near each other, unless all that is in
/// them is meant. Runs on all threads.
Example exampleIn(const Recording& recording, const FrameGrid& grid, std::span<const Area> boxes,
                  bool isAll, const Judges& judges);
/// The same in two halves, for a caller that has more use for the passage.
Passage passageAround(const Recording& recording, const FrameGrid& grid,
                      std::span<const Area> boxes);
Example exampleIn(const Passage& passage, std::span<const Area> boxes, bool isAll,
                  const Judges& judges);

/// Some examples of one sound, as a search on one grid uses them.
struct Query {
    Query(std::vector<Example> given, const FrameGrid& grid);

    std::vector<Example> examples;
    Matrix fingerprints;
    Matrix shares = Matrix(1, kindCount);
    Matrix spectra; ///< Also a little higher and lower, since no sound returns at the same pitch.
    Matrix profile; ///< One row: their sum.
    /// Whether enough of it lies in the grid's band to know it by.
    bool isInBand = false;

    /// What the networks are told of the query as a whole, as one row.
    Matrix traits() const;
    /// One of the places' planes in these frames, and 0 where they have none.
    Matrix placed(Matrix Place::* plane, FrameRange frames) const;
};

} // namespace stemma::pointing
