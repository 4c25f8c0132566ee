#include "core/io/audio/AudioReader.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"
#include "tests/support/Sounds.h"

#include <sndfile.h>

using namespace stemma;
using namespace stemma::test;

namespace {

QString refusalOf(const std::filesystem::path& path)
{
    return test::refusalOf([&] { readRecording(path); });
}

void saveAs(int format, const AudioBlock& mono, const std::filesystem::path& path)
{
    SF_INFO info{0, 48000, 1, format, 0, 0};
    SNDFILE* file = sf_open(path.c_str(), SFM_WRITE, &info);
    sf_write_float(file, mono.cells().data(), mono.columns());
    sf_close(file);
}

} // namespace

class AudioTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;

private slots:
    void readsEachFormatByContent_data()
    {
        QTest::addColumn<int>("format");
        QTest::addColumn<double>("tolerance");
        // For integers, a few steps of the format in a sine that peaks at half of full scale.
        QTest::newRow("WAV") << (SF_FORMAT_WAV | SF_FORMAT_FLOAT) << 0.0;
        QTest::newRow("AIFF") << (SF_FORMAT_AIFF | SF_FORMAT_PCM_16) << 2e-4;
        QTest::newRow("CAF") << (SF_FORMAT_CAF | SF_FORMAT_PCM_24) << 1e-6;
        QTest::newRow("FLAC") << (SF_FORMAT_FLAC | SF_FORMAT_PCM_24) << 1e-6;
        QTest::newRow("Ogg, which is lossy") << (SF_FORMAT_OGG | SF_FORMAT_VORBIS) << 0.1;
    }
    void readsEachFormatByContent()
    {
        QFETCH(int, format);
        QFETCH(double, tolerance);
        AudioBlock sine(1, 70001);
        for (int sample = 0; sample < sine.columns(); ++sample) {
            sine(0, sample) = static_cast<float>(0.5 * std::sin(sample * 0.05));
        }
        const auto path = m_scratch / "-naïve 鳥 100%.txt";
        saveAs(format, sine, path);
        const RecordingPtr recording = readRecording(path);
        QCOMPARE(recording->rateHz(), 48000);
        QCOMPARE_LE(relativeError(samplesOf(*recording).cells(), sine.cells()), tolerance);
    }

    void refusalsNameTheFileAndTheCause()
    {
        saveBytes("", m_scratch / "empty.wav");
        saveBytes(QByteArray("Not a sound. ").repeated(50), m_scratch / "text.wav");
        saveAs(SF_FORMAT_WAV | SF_FORMAT_PCM_16, AudioBlock(1, 0), m_scratch / "header.wav");
        saveAs(SF_FORMAT_WAV | SF_FORMAT_FLOAT, AudioBlock(1, 9, 1e30F), m_scratch / "huge.wav");
        QVERIFY(refusalOf(m_scratch / "gone.wav").contains("gone.wav: cannot be opened: No such"));
        QVERIFY(refusalOf(m_scratch / "empty.wav").contains("empty.wav: is empty"));
        QVERIFY(refusalOf(m_scratch / "text.wav").contains("text.wav: is not audio"));
        QVERIFY(refusalOf(m_scratch / "header.wav").contains("header.wav: holds no samples"));
        QVERIFY(refusalOf(m_scratch / "huge.wav").contains("huge.wav: is damaged"));
        QVERIFY(refusalOf(m_scratch / "").contains("is a folder"));
    }

    void nonFiniteSamplesBecomeSilenceWithAWarning()
    {
        AudioBlock samples(1, 10, 0.25F);
        samples(0, 3) = std::numeric_limits<float>::quiet_NaN();
        samples(0, 4) = std::numeric_limits<float>::infinity();
        saveAs(SF_FORMAT_WAV | SF_FORMAT_FLOAT, samples, m_scratch / "nan.wav");
        const RecordingPtr recording = readRecording(m_scratch / "nan.wav");
        QVERIFY(recording->read({3, 5}) == AudioBlock(1, 2));
        QVERIFY(recording->warnings().at(0).starts_with("2 samples"));
    }

    void integerFormatsRoundAndComeBackExactly()
    {
        for (const auto& [format, bits] : {std::pair{SampleFormat::Pcm16, 16},
                                           {SampleFormat::Pcm24, 24},
                                           {SampleFormat::Flac, 24}}) {
            AudioBlock samples = noise(2, 5000);
            samples(1, 7) = -1;
            save(*recordingOf(samples), m_scratch / "first", format);
            const RecordingPtr first = readRecording(m_scratch / "first");
            QCOMPARE_LE(relativeError(samplesOf(*first).cells(), samples.cells()),
                        std::ldexp(1.0, -bits));
            save(*first, m_scratch / "second", format);
            QCOMPARE(bytesOf(m_scratch / "second"), bytesOf(m_scratch / "first"));
        }
    }

    void aRecordingBeyondItsMemoryBudgetReadsTheSame()
    {
        const AudioBlock values = noise(5, 600);
        Recording inMemory(8000, 2);
        Recording spilled(8000, 2, {}, 5000);
        for (Index piece = 0; piece < values.rows(); ++piece) {
            inMemory.append(values.row(piece));
            spilled.append(values.row(piece));
        }
        const AudioBlock read = spilled.read({-10, 1510});
        QVERIFY(read == inMemory.read({-10, 1510}));
        QVERIFY(spilled.read({950, 1234}) == inMemory.read({950, 1234}));
        QCOMPARE(read(0, 9), 0.0F);
        QCOMPARE(read(1, 1509), values(4, 599));
        QCOMPARE(read(1, 1510), 0.0F);
    }
};

STEMMA_TEST(AudioTest)
#include "AudioTest.moc"
