#pragma once

#include "core/base/Matrix.h"

#include <QJsonObject>
#include <QTest>

#include <filesystem>

/// Fails, and shows both values, unless they are within a tolerance. NaN always fails.
#define COMPARE_NEAR(actual, expected, tolerance)                                                  \
    QVERIFY2(std::abs((actual) - (expected)) <= (tolerance),                                       \
             qPrintable(QString("%1, but expected %2").arg(actual).arg(expected)))

namespace stemma::test {

std::filesystem::path fixturePath(const std::string& name);

/// Values that an outside tool computed; see tests/fixtures/make_fixtures.py.
class Fixture {
public:
    explicit Fixture(const QString& name);

    double number(const char* key) const { return m_json[key].toDouble(); }
    /// A flat list becomes one row.
    Table<double> table(const char* key) const;
    Matrix matrix(const char* key) const;

private:
    QJsonObject m_json;
};

/// The largest difference, relative to the largest expected value. NaN if there is one, and
/// infinite if the sizes differ.
double relativeError(std::span<const float> actual, std::span<const float> expected);

/// The message of the FileError that the action throws; empty if it throws none.
QString refusalOf(const std::function<void()>& action);

} // namespace stemma::test
