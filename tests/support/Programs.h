#pragma once

#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QTemporaryDir>

namespace stemma::test {

struct Outcome {
    int status;
    QByteArray output;
    QByteArray errors;

    QJsonObject json() const { return QJsonDocument::fromJson(output).object(); }
};

inline Outcome runIn(const QTemporaryDir& folder, const QString& program, const QString& arguments)
{
    QProcess process;
    process.setWorkingDirectory(folder.path());
    process.start(program, QProcess::splitCommand(arguments));
    const bool exited = process.waitForFinished(-1) && process.exitStatus() == QProcess::NormalExit;
    return {exited ? process.exitCode() : -1, process.readAllStandardOutput(),
            process.readAllStandardError()};
}

} // namespace stemma::test
