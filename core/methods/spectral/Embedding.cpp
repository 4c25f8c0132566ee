#include "core/methods/spectral/Embedding.h"

#include <Spectra/SymEigsSolver.h>

namespace stemma {
namespace {

using Vector = Eigen::VectorXd;

struct Eigenpair {
    double value;
    Vector vector;
};

/// Spectra's tolerance is relative to the eigenvalue, so this keeps the wanted ones far from zero.
constexpr double shift = 2;

/// D^-1/2 W D^-1/2 + shift, with the eigenvalues that are known moved below all others.
class Operator {
public:
    using Scalar = double;

    /// Spectra needs more dimensions than its basis has, so a small graph is padded with zeros.
    Operator(const Graph& graph, const Vector& roots, const std::vector<Eigenpair>& known,
             Index leastSize, const Progress& progress)
        : m_graph(graph), m_roots(roots), m_known(known),
          m_size(std::max(graph.nodes(), leastSize)), m_progress(progress)
    {
    }

    Index rows() const { return m_size; }

    // NOLINTNEXTLINE(readability-identifier-naming): Spectra calls it by this name.
    void perform_op(const double* in, double* out) const
    {
        // The number of products is not known beforehand; this many is usual.
        constexpr double usualProducts = 60;
        ++m_products;
        m_progress.report(m_products / (m_products + usualProducts));

        const Index nodes = m_graph.nodes();
        const Eigen::Map<const Vector> values(in, nodes);
        const Vector scaled = values.cwiseQuotient(m_roots);
        std::fill(out + nodes, out + m_size, 0.0);
        m_graph.multiply({scaled.data(), scaled.data() + nodes}, {out, out + nodes});
        Eigen::Map<Vector> product(out, nodes);
        product = product.cwiseQuotient(m_roots) + shift * values;
        for (const auto& [value, vector] : m_known) {
            product -= (value + shift - 0.5) * vector.dot(values) * vector;
        }
    }

private:
    const Graph& m_graph;
    const Vector& m_roots;
    const std::vector<Eigenpair>& m_known;
    Index m_size;
    const Progress& m_progress;
    mutable double m_products = 0;
};

/// The leading pairs among those that are not known yet.
std::vector<Eigenpair> furtherPairs(const Graph& graph, const Vector& roots,
                                    const std::vector<Eigenpair>& known, Index count,
                                    const EigenOptions& options, const Progress& progress)
{
    const Index basis = 2 * count + 10;
    Operator matrix(graph, roots, known, basis + 1, progress);
    Spectra::SymEigsSolver<Operator> solver(matrix, count, basis);
    // The same start would again have no part in what the last search missed.
    const Vector start = Spectra::SimpleRandom<double>(known.size()).random_vec(matrix.rows());
    solver.init(start.data());
    solver.compute(Spectra::SortRule::LargestAlge, options.mostRestarts, options.tolerance / shift);
    if (solver.info() != Spectra::CompInfo::Successful) {
        throw std::runtime_error("spectral clustering did not converge on this sound; "
                                 "try another window or number of sources, or the NMF method");
    }
    const Vector values = solver.eigenvalues();
    const Eigen::MatrixXd vectors = solver.eigenvectors();
    std::vector<Eigenpair> pairs;
    for (Index index = 0; index < count; ++index) {
        pairs.push_back({values[index] - shift, vectors.col(index).head(graph.nodes())});
    }
    return pairs;
}

} // namespace

Embedding embed(const Graph& graph, Index count, const EigenOptions& options,
                const Progress& progress)
{
    count = std::min(count, graph.nodes());
    const std::vector<double> degrees = graph.degrees();
    const Vector roots = Eigen::Map<const Vector>(degrees.data(), graph.nodes()).cwiseSqrt();
    std::vector<Eigenpair> pairs{{1, roots.normalized()}};
    if (count > 1) {
        std::ranges::move(
            furtherPairs(graph, roots, pairs, count - 1, options, progress.part(0, 0.7)),
            std::back_inserter(pairs));
    }
    // Lanczos can miss copies of a repeated eigenvalue, which a graph in several pieces has.
    for (Index check = 0; check < count - 2 && std::ssize(pairs) < graph.nodes(); ++check) {
        Eigenpair next = furtherPairs(graph, roots, pairs, 1, options,
                                      progress.part(0.7, 1).step(check, count))[0];
        if (next.value <= pairs[count - 1].value + options.tolerance) {
            break;
        }
        const auto place = std::find_if(pairs.begin() + 1, pairs.end(), [&](const Eigenpair& pair) {
            return pair.value < next.value;
        });
        pairs.insert(place, std::move(next));
    }

    Embedding embedding{{}, Matrix(graph.nodes(), count), {}};
    const Vector& first = pairs[0].vector;
    for (Index column = 0; column < count; ++column) {
        embedding.eigenvalues.push_back(pairs[column].value);
        for (Index node = 0; node < graph.nodes(); ++node) {
            embedding.coordinates(node, column) =
                static_cast<float>(pairs[column].vector[node] / first[node]);
        }
    }
    for (Index node = 0; node < graph.nodes(); ++node) {
        embedding.weights.push_back(static_cast<float>(first[node] * first[node]));
    }
    return embedding;
}

} // namespace stemma
