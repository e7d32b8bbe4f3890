#pragma once

#include "logparse/formats/application_log/application_log_parser.h"
#include "logparse/formats/common/common_parser.h"
#include "logparse/formats/ibm_j9/ibm_j9_parser.h"
#include "logparse/formats/jrockit/jrockit_parser.h"
#include "logparse/formats/jstat/jstat_parser.h"
#include "logparse/formats/legacy/legacy_parser.h"
#include "logparse/formats/metronome/metronome_parser.h"
#include "logparse/formats/native_image/native_image_parser.h"
#include "logparse/formats/openj9/openj9_parser.h"
#include "logparse/formats/snapshot/heap_info_parser.h"
#include "logparse/formats/unified/unified_parser.h"
#include "logparse/formats/unsupported/unsupported_parser.h"

#include <tuple>

namespace gclens {

class LexerRuleTable;

/// One FormatParser for each log format. Of lexer rules with the same prefix, those of the earlier parser are
/// tried first, so append a new format.
using FormatParsers
    = std::tuple<unified::UnifiedParser, legacy::LegacyParser, common::CommonParser, snapshot::HeapInfoParser,
                 jstat::JstatParser, openj9::OpenJ9Parser, metronome::MetronomeParser, ibm_j9::IbmJ9Parser,
                 jrockit::JrockitParser, native_image::NativeImageParser,
                 application_log::ApplicationLogParser, unsupported::UnsupportedParser>;

/// Returns the lexer rules of all `FormatParsers`.
const LexerRuleTable& getLexerRuleTable();

} // namespace gclens
