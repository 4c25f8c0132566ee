#include "ui/session/Session.h"

#include "ui/session/Words.h"

#include <QDir>
#include <QStandardPaths>

namespace stemma {

Session::Session()
{
    connect(&m_history, &History::changed, this, &Session::followHistory);
}

const RegionSummary& Session::summary(const Step& step) const
{
    if (step.search && !m_summaries.contains(step.region())) {
        m_summaries.emplace(step.region(), RegionSummary::of(*step.region()));
    }
    return m_summaries.at(step.region());
}

QString Session::dataFolder()
{
    return QStandardPaths::writableLocation(QStandardPaths::AppDataLocation);
}

QString Session::outputBase() const
{
    const QFileInfo file(m_projectPath.isEmpty() ? toText(recording().path()) : m_projectPath);
    const bool besideIt = QFileInfo(file.path()).isWritable() && file.path() != dataFolder();
    return (besideIt ? file.dir() : QDir::home()).filePath(toText(recording().path().stem()));
}

void Session::setProjectPath(const QString& path, const QByteArray& stamp)
{
    m_projectPath = path;
    m_projectStamp = stamp;
    emit projectPathChanged();
}

void Session::begin(const Reading& reading)
{
    m_history.begin(reading.document);
    m_document = m_inHistory = reading.document;
    m_isWhole = reading.isWhole;
    m_summaries = reading.summaries;
    m_projectPath = reading.isProject ? reading.path : QString();
    m_projectStamp = reading.stamp;
    emit opened(reading.path);
    emit regionsChanged();
    emit documentChanged();
    emit projectPathChanged();
    emit m_history.changed();
}

void Session::grow(const Reading& reading)
{
    m_history.begin(reading.document);
    m_document = m_inHistory = reading.document;
    m_isWhole = reading.isWhole;
    emit recordingGrew();
    emit regionsChanged();
    emit documentChanged();
}

void Session::edit(const QString& name, const Document& next, int gesture)
{
    if (isWhole() && next != document()) {
        m_history.push(Words::literal(name.simplified()), next, gesture);
    }
}

void Session::complete(const Document& next, int gesture)
{
    if (m_history.continues(gesture) && !m_history.canRedo()) {
        edit({}, next, gesture);
    } else if (next != document()) {
        show(next);
        if (m_history.isClean()) {
            m_history.resetClean();
        }
    }
}

void Session::setDocument(const Document& document)
{
    const bool wasClean = m_history.isClean();
    m_history.begin(document);
    wasClean ? m_history.setClean() : m_history.resetClean();
}

void Session::addSummary(const RegionPtr& region, const RegionSummary& summary)
{
    std::erase_if(m_summaries, [](const auto& entry) { return entry.first.expired(); });
    m_summaries.emplace(region, summary);
}

void Session::followHistory()
{
    if (isOpen() && m_inHistory != m_history.document()) {
        m_inHistory = m_history.document();
        show(*m_inHistory);
    }
}

void Session::show(const Document& next)
{
    const Document before = std::exchange(*m_document, next);
    if (!before.hasRegionsOf(document())) {
        emit regionsChanged();
    }
    emit documentChanged();
}

} // namespace stemma
