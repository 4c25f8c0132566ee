#pragma once

#include <QObject>

#include <map>
#include <memory>

namespace stemma::test {

/// The test classes of this program, by name.
inline std::map<std::string, std::unique_ptr<QObject> (*)()>& registry()
{
    static std::map<std::string, std::unique_ptr<QObject> (*)()> classes;
    return classes;
}

template <typename Class>
bool enrol(const char* name)
{
    registry()[name] = []() -> std::unique_ptr<QObject> { return std::make_unique<Class>(); };
    return true;
}

} // namespace stemma::test

/// In place of QTEST_MAIN, so that many classes share one program.
#define STEMMA_TEST(Class) const bool isEnrolled##Class = stemma::test::enrol<Class>(#Class);
