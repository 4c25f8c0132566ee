#include "ui/session/Stream.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"
#include "tests/support/Sounds.h"
#include "ui/session/Focus.h"

using namespace stemma;
using namespace stemma::test;

class StreamTest : public QObject {
    Q_OBJECT

private slots:
    void whatIsHeardIsWhatIsExported()
    {
        const Document document(demoAnalysis());
        const Gains gains = gainsOfOnly(document, {2});
        Stream stream;
        stream.setCue({std::make_shared<HeardMix>(HeardMix{document, gains}), {0, 100'000}});
        stream.next(900);
        const AudioBlock exported = renderSources(document, {gains}, {0, 100'000})[0];
        for (Index position = 900; position < 90'000; position += 900) {
            QVERIFY(std::ranges::equal(stream.next(900).samples.row(0),
                                       exported.row(0).subspan(position, 900)));
        }
    }

    void noChangeClicks()
    {
        // A ramp, so that a jump to any other position would be a step.
        AudioBlock ramp(1, 5000);
        std::ranges::generate(ramp.cells(), [level = 0.5F]() mutable { return level += 1e-4F; });
        const Document document(recordingOf(ramp));
        const auto at = [&](float gain) {
            return std::make_shared<HeardMix>(HeardMix{document, {gain}});
        };
        const SampleRange whole{0, 4000};
        Stream stream;
        float previous = 0;
        for (const Stream::Cue& cue : {Stream::Cue{at(1), whole},
                                       {at(0.1F), whole},
                                       {at(1), whole, false, 1, 2000},
                                       {nullptr, whole, false, 1},
                                       {at(1), {0, 3700}, true, 1},
                                       {at(1), {0, 1610}, false, 1},
                                       {at(0.1F), {0, 1610}, false, 1}}) {
            stream.setCue(cue);
            for (int block = 0; block < 3; ++block) {
                const AudioBlock samples = stream.next(400).samples;
                for (const float sample : samples.row(0)) {
                    COMPARE_NEAR(sample, previous, 0.005F);
                    previous = sample;
                }
            }
        }
    }
};

STEMMA_TEST(StreamTest)
#include "StreamTest.moc"
