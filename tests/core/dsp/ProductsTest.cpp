#include "core/dsp/Products.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"
#include "tests/support/Sounds.h"

#include <hwy/targets.h>

using namespace stemma;
using namespace stemma::test;

class ProductsTest : public QObject {
    Q_OBJECT

private slots:
    void everyTargetMatchesThePlainFormula()
    {
        const std::vector terms{6, 0, 3, 4};
        for (const auto target : hwy::SupportedAndGeneratedTargets()) {
            hwy::SetSupportedTargetsForTest(target);
            // Sizes that leave something over from each kind of tile.
            for (const auto& [rows, columns] : {std::pair{1, 1}, {5, 32}, {12, 151}}) {
                const Matrix left = noise(rows, 7, 1);
                const Matrix right = noise(7, columns, 2);
                Matrix sums = noise(rows, columns, 3);
                Matrix expected = sums;
                addProduct(sums.cells(), left, right, terms);
                for (Index cell = 0; cell < std::ssize(sums.cells()); ++cell) {
                    for (const int term : terms) {
                        expected.cells()[cell] +=
                            left(cell / columns, term) * right(term, cell % columns);
                    }
                }
                // A few roundings of a float, since only some targets fuse a multiply-add.
                QCOMPARE_LT(relativeError(sums.cells(), expected.cells()), 1e-6);
            }
        }
    }
};

STEMMA_TEST(ProductsTest)
#include "ProductsTest.moc"
