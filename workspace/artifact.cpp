#include "workspace/artifact.h"

#include "logparse/model/source_path.h"

#include <fmt/core.h>

namespace gclens {

std::string Artifact::formatFileNames() const
{
    return fmt::format("{}{}", getSourceFileName(m_sourceNames.front()),
                       m_sourceNames.size() > 1 ? fmt::format(" and {} more", m_sourceNames.size() - 1) : "");
}

} // namespace gclens
