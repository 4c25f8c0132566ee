#include "tests/support/Encodings.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"

#include <QtEndian>

using namespace stemma;
using namespace stemma::test;

namespace {

using Sizes = std::vector<Index>;

QByteArray bigEndian(quint64 number, int bytes)
{
    QByteArray all(8, 0);
    qToBigEndian(number, all.data());
    return all.last(bytes);
}

QByteArray withCrc(const QByteArray& bytes, quint64 polynomial, int bits)
{
    quint64 crc = 0;
    for (const unsigned char byte : bytes) {
        crc ^= quint64{byte} << (bits - 8);
        for (int bit = 0; bit < 8; ++bit) {
            crc = crc << 1 ^ ((crc >> (bits - 1) & 1) * polynomial);
        }
    }
    return bytes + bigEndian(crc, bits / 8);
}

/// Mono FLAC at 48 kHz with its samples stored as they are (RFC 9639), since no encoder at hand
/// writes these kinds.
struct Flac {
    QByteArray header;
    QByteArrayList frames;
    AudioBlock samples;

    /// Files from before 2007 numbered blocks of varying size by their samples, with no flag.
    Flac(const Sizes& sizes, int bits, bool numbersSamples)
        : samples(Encodings::tones(1, 48000, std::ranges::fold_left(sizes, Index{0}, std::plus())))
    {
        header = QByteArray("fLaC") + QByteArray::fromHex("80000022") +
                 bigEndian(std::ranges::min(sizes), 2) + bigEndian(std::ranges::max(sizes), 2) +
                 QByteArray(6, 0) +
                 bigEndian(48000LL << 44 | (bits - 1LL) << 36 | samples.columns(), 8) +
                 QByteArray(16, 0);
        Index first = 0;
        for (const Index size : sizes) {
            const auto number = static_cast<char16_t>(numbersSamples ? first : frames.size());
            QByteArray frame = withCrc(QByteArray::fromHex(bits == 32 ? "fff87a0e" : "fff87a08") +
                                           QString(QChar(number)).toUtf8() + bigEndian(size - 1, 2),
                                       0x07, 8) +
                               '\2';
            for (const float sample : samples.row(0).subspan(first, size)) {
                frame += bigEndian(std::llround(std::ldexp(sample, bits - 1)), bits / 8);
            }
            frames += withCrc(frame, 0x8005, 16);
            first += size;
        }
    }
};

} // namespace

class FlacTest : public QObject {
    Q_OBJECT

    const Encodings m_files;

private slots:
    void rareKindsAreReadExactly_data()
    {
        QTest::addColumn<Sizes>("sizes");
        QTest::addColumn<int>("bits");
        QTest::addColumn<bool>("numbersSamples");
        QTest::newRow("old variable blocks")
            << Sizes{1152, 576, 576, 1152, 288, 288, 576} << 16 << true;
        QTest::newRow("32 bits") << Sizes(8, 4096) << 32 << false;
        QTest::newRow("last block stated as the least")
            << Sizes{1024, 1024, 1024, 1024, 100} << 16 << false;
    }
    void rareKindsAreReadExactly()
    {
        QFETCH(Sizes, sizes);
        QFETCH(int, bits);
        QFETCH(bool, numbersSamples);
        const Flac flac(sizes, bits, numbersSamples);
        const QByteArray tag = QByteArray::fromHex("49443304000000000010") + QByteArray(16, 0);
        for (const QByteArray& before : {QByteArray(), tag}) {
            const RecordingPtr read = m_files.read(before + flac.header + flac.frames.join());
            QCOMPARE(warningsOf(*read), "");
            QCOMPARE(read->rateHz(), 48000);
            QVERIFY(samplesOf(*read) == flac.samples);
        }
    }

    void aPieceOfAStreamStartsAtItsFirstWholeFrame()
    {
        for (const int bits : {16, 32}) {
            const Flac flac(Sizes(20, 1024), bits, false);
            const QByteArray piece = flac.frames.sliced(9).join();
            const QByteArray stump = flac.frames[8].last(700);
            for (const QByteArray& before :
                 {QByteArray(), stump, flac.header, QByteArray(flac.header + stump)}) {
                const RecordingPtr read = m_files.read(before + piece);
                QVERIFY(!warningsOf(*read).contains("silence"));
                QVERIFY(samplesOf(*read) == flac.samples.columnsIn({9L * 1024, 20L * 1024}));
            }
        }
    }

    void damageKeepsItsLengthIn32Bits()
    {
        // More frames than libFLAC makes up by itself.
        Flac flac(Sizes(100, 256), 32, false);
        for (const Range frames : {Range{0, 2}, Range{10, 80}}) {
            for (const Index frame : frames.indices()) {
                flac.frames[frame].fill('x');
                std::ranges::fill(flac.samples.row(0).subspan(frame * 256, 256), 0.0F);
            }
        }
        const RecordingPtr read = m_files.read(flac.header + flac.frames.join());
        QCOMPARE(warningsOf(*read), "it is damaged, and 0.38 s of it became silence");
        // libFLAC 1.4 also silences the frame after a gap.
        for (const SampleRange range :
             {SampleRange{0, 80L * 256}, SampleRange{81L * 256, 100L * 256}}) {
            QVERIFY(read->read(range) == flac.samples.columnsIn(range));
        }
        QVERIFY(warningsOf(*m_files.read(flac.header + flac.frames.first(9).join()))
                    .contains("cut short"));
    }
};

STEMMA_TEST(FlacTest)
#include "FlacTest.moc"
