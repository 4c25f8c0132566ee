#include "core/methods/Analysis.h"
#include "core/methods/learned/Network.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"
#include "tests/support/Sounds.h"

#include <numbers>
#include <set>

using namespace stemma;
using namespace stemma::test;

namespace {

constexpr double sceneSeconds = 4;

template <typename Wave>
AudioBlock sampled(int rateHz, Wave wave)
{
    AudioBlock samples(1, std::llround(sceneSeconds * rateHz));
    for (Index n = 0; n < samples.columns(); ++n) {
        samples(0, n) = static_cast<float>(wave(static_cast<double>(n) / rateHz));
    }
    return samples;
}

/// Partials that are struck at even intervals.
AudioBlock strikes(int rateHz, std::initializer_list<double> partialsHz, double period)
{
    return sampled(rateHz, [=](double time) {
        const double age = std::fmod(time, period);
        double sum = 0;
        for (const double hz : partialsHz) {
            sum += std::sin(2 * std::numbers::pi * hz * age);
        }
        return sum * std::exp(-6 * age / period);
    });
}

/// Each channel takes the two sounds with the gains in its row.
RecordingPtr mixed(const AudioBlock& a, const AudioBlock& b,
                   const std::vector<std::array<float, 2>>& gains, int rateHz)
{
    AudioBlock samples(std::ssize(gains), a.columns());
    for (Index channel = 0; channel < samples.rows(); ++channel) {
        for (Index n = 0; n < samples.columns(); ++n) {
            samples(channel, n) = gains[channel][0] * a(0, n) + gains[channel][1] * b(0, n);
        }
    }
    return recordingOf(samples, rateHz);
}

/// How closely the better of two stems gives a sound back in the first channel, in dB.
double clarityDb(const AnalysisPtr& analysis, const AudioBlock& sound, float gain)
{
    Mix mix{std::vector<int>(analysis->components().count()), Matrix(2, 2)};
    mix.gains(0, 0) = mix.gains(1, 1) = 1;
    for (const NodeId leaf : analysis->tree.leaves(analysis->tree.cutInto(2)[1])) {
        mix.groupOfComponent[leaf] = 1;
    }
    double best = -qInf();
    for (const AudioBlock& stem :
         analysis->decomposition->render(analysis->recording(), {0, sound.columns()}, mix)) {
        best = std::max(best, snrDb(stem.row(0), sound.row(0), gain));
    }
    return best;
}

} // namespace

class LearnedTest : public QObject {
    Q_OBJECT

    const Fixture m_fixture{"network"};

private slots:
    void theNetworkMatchesScikitLearn()
    {
        const Network network(m_fixture.matrix("parameters").cells());
        // scikit-learn computes in double precision, and the network in single.
        QCOMPARE_LT(relativeError(network.chances(m_fixture.matrix("inputs")),
                                  m_fixture.matrix("chances").cells()),
                    1e-5);
    }

    void weightsThatDoNotFitAreRefused()
    {
        const Matrix parameters = m_fixture.matrix("parameters");
        const auto all = parameters.cells();
        QVERIFY_THROWS_EXCEPTION(std::invalid_argument, Network(all.first(0)));
        QVERIFY_THROWS_EXCEPTION(std::invalid_argument, Network(all.first(all.size() - 1)));
        QVERIFY_THROWS_EXCEPTION(std::invalid_argument, Network(all).chances(Matrix(1, 99)));
    }

    void soundsAreCounted()
    {
        QCOMPARE(demoAnalysis()->likelySources, 3);
        QCOMPARE(analyse(recordingOf(noise(1, 64000)), {})->likelySources, 1);
        QCOMPARE(analyse(recordingOf(AudioBlock(1, 64000)), {})->likelySources, 1);
    }

    void anyRateAndLevelSeparates_data()
    {
        QTest::addColumn<int>("rateHz");
        QTest::addColumn<float>("gain");
        QTest::newRow("8 kHz") << 8000 << 0.1F;
        QTest::newRow("44.1 kHz, faint") << 44100 << 1e-6F;
        QTest::newRow("192 kHz") << 192000 << 0.1F;
    }
    void anyRateAndLevelSeparates()
    {
        QFETCH(int, rateHz);
        QFETCH(float, gain);
        // The partials interleave, so no split by frequency would do.
        const AudioBlock slow = strikes(rateHz, {440, 1210, 2390}, 0.9);
        const AudioBlock fast = strikes(rateHz, {700, 1750, 3100}, 0.37);
        const AnalysisPtr analysis = analyse(mixed(slow, fast, {{gain, gain}}, rateHz), {});
        QCOMPARE_GT(clarityDb(analysis, slow, gain), 15.0);
    }

    void likeSoundsAreToldApartByTheirPlaces()
    {
        constexpr int rateHz = 16000;
        const AudioBlock hiss = noise(1, std::llround(sceneSeconds * rateHz));
        const auto bursts = [&](int first) {
            return sampled(rateHz, [&](double time) {
                const bool on = static_cast<int>(time * 4) % 2 == first;
                return on ? hiss(0, std::llround(time * rateHz)) : 0;
            });
        };
        const RecordingPtr recording = mixed(bursts(0), bursts(1), {{1, 0.4F}, {0.4F, 1}}, rateHz);
        Settings settings;
        const double with = clarityDb(analyse(recording, settings), bursts(0), 1);
        settings.components.channelCue = false;
        QCOMPARE_GT(with, 12.0);
        QCOMPARE_GT(with, clarityDb(analyse(recording, settings), bursts(0), 1) + 4);
    }

    void everyDistanceAndLinkageGivesItsOwnRisingTree()
    {
        const AnalysisPtr first = demoAnalysis();
        std::set<double> heightSums;
        for (const Distance distance :
             {Distance::Learned, Distance::MfccCosine, Distance::Activation}) {
            for (const Linkage linkage :
                 {Linkage::WeightedWard, Linkage::Average, Linkage::Complete}) {
                Settings settings = first->settings;
                settings.tree.distance = distance;
                settings.tree.linkage = linkage;
                const AnalysisPtr analysis =
                    analyse(first->decomposition->recording, settings, {}, first);
                QCOMPARE(analysis->decomposition, first->decomposition);
                QCOMPARE(analysis->likelySources, first->likelySources);
                const Tree& tree = analysis->tree;
                double sum = 0;
                for (NodeId id = 0; id < tree.root(); ++id) {
                    QCOMPARE_LE(tree.node(id).height, tree.node(tree.node(id).parent).height);
                    sum += tree.node(id).height;
                }
                QVERIFY(heightSums.insert(sum).second);
            }
        }
    }

    void learnedMasksBeatPlainOnesOnAToneInNoise()
    {
        constexpr int rateHz = 16000;
        const AudioBlock bell = strikes(rateHz, {440, 1210, 2390}, 0.9);
        const RecordingPtr recording = mixed(bell, noise(1, bell.columns()), {{1, 2}}, rateHz);
        Settings settings;
        const AnalysisPtr learned = analyse(recording, settings);
        settings.learnedMasks = false;
        QCOMPARE_GT(clarityDb(learned, bell, 1),
                    clarityDb(analyse(recording, settings, {}, learned), bell, 1) + 0.3);
    }

    void oneComponentIsOneSource()
    {
        Settings settings;
        settings.components.count = 1;
        QCOMPARE(analyse(recordingOf(noise(2, 5000)), settings)->likelySources, 1);
    }
};

STEMMA_TEST(LearnedTest)
#include "LearnedTest.moc"
