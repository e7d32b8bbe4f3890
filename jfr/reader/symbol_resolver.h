#pragma once

#include "jfr/reader/constant_pools.h"
#include "jfr/symbols.h"

namespace gclens::jfr {

/// Converts the constants of one chunk to symbols, each only once. Every method throws CorruptInputError.
class SymbolResolver {
public:
    SymbolResolver(const ConstantPools& pools, Symbols& symbols)
        : m_pools(pools)
        , m_symbols(symbols)
    {
    }

    /// Returns the name of a class or a thread, the reference chain of an old object, or else the text.
    StringId resolveText(const Value& value);
    StackId resolveStack(const Value& stackTrace);

private:
    StackId readStack(const Value& stackTrace);
    FrameId resolveFrame(const Type* methodType, std::uint64_t methodKey, std::int32_t lineNumber);

    const ConstantPools& m_pools;
    Symbols& m_symbols;
    DenseIndex<1> m_textAddresses;
    std::vector<StringId> m_texts;
    DenseIndex<1> m_stackAddresses;
    std::vector<StackId> m_stacks;
    DenseIndex<2> m_frameKeys;
    std::vector<FrameId> m_frames;
    std::vector<FrameId> m_currentFrames;
};

/// Converts "java/lang/String" or "[[B" to Java's syntax. Removes the suffix of a lambda or another hidden
/// class, which differs between runs.
std::string formatClassName(std::string_view name);

} // namespace gclens::jfr
