#include "tests/support/Fixtures.h"

#include "core/base/Errors.h"

#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>

namespace stemma::test {

std::filesystem::path fixturePath(const std::string& name)
{
    return std::filesystem::path(STEMMA_FIXTURES) / name;
}

Fixture::Fixture(const QString& name)
{
    QFile file(fixturePath(name.toStdString() + ".json"));
    if (!file.open(QIODevice::ReadOnly)) {
        qFatal("cannot open %s", qPrintable(file.fileName()));
    }
    m_json = QJsonDocument::fromJson(file.readAll()).object();
}

Table<double> Fixture::table(const char* key) const
{
    QJsonArray rows = m_json[key].toArray();
    if (rows.isEmpty()) {
        qFatal("the fixture has no list called %s", key);
    }
    if (!rows[0].isArray()) {
        rows = QJsonArray{QJsonValue(rows)};
    }
    Table<double> table(rows.size(), rows[0].toArray().size());
    for (Index row = 0; row < table.rows(); ++row) {
        const QJsonArray values = rows[row].toArray();
        for (Index column = 0; column < table.columns(); ++column) {
            table(row, column) = values[column].toDouble();
        }
    }
    return table;
}

Matrix Fixture::matrix(const char* key) const
{
    const Table<double> values = table(key);
    Matrix matrix(values.rows(), values.columns());
    std::ranges::copy(values.cells(), matrix.cells().begin());
    return matrix;
}

double relativeError(std::span<const float> actual, std::span<const float> expected)
{
    if (actual.size() != expected.size()) {
        return std::numeric_limits<double>::infinity();
    }
    double error = 0;
    double peak = std::numeric_limits<double>::min();
    for (std::size_t index = 0; index < actual.size(); ++index) {
        const double difference = std::abs(static_cast<double>(actual[index]) - expected[index]);
        if (std::isnan(difference)) {
            return difference;
        }
        error = std::max(error, difference);
        peak = std::max<double>(peak, std::abs(expected[index]));
    }
    return error / peak;
}

QString refusalOf(const std::function<void()>& action)
{
    try {
        action();
    } catch (const FileError& error) {
        return error.what();
    }
    return {};
}

} // namespace stemma::test
