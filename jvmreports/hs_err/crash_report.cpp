#include "jvmreports/hs_err/crash_report.h"

#include "jvmreports/report_line.h"
#include "logparse/lexer/cursor.h"

namespace gclens::hs_err {

std::string_view toString(CrashKind kind)
{
    switch (kind) {
    case CrashKind::Unknown: break;
    case CrashKind::Signal: return "signal";
    case CrashKind::OutOfMemory: return "out-of-memory";
    case CrashKind::InternalError: return "internal-error";
    }
    return {};
}

std::string_view Frame::describeType() const
{
    switch (type) {
    case 'V': return "JVM";
    case 'v': return "JVM stub";
    case 'j': return "Interpreted";
    case 'C': return "Native";
    default: return "Compiled";
    }
}

std::string Frame::formatName() const
{
    if (function.empty() || library.empty())
        return function.empty() && library.empty() ? "an unknown address" : function + library;
    return function + " (" + library + ')';
}

std::optional<Frame> parseFrame(std::string_view text)
{
    if (text.size() < 3 || text[1] != ' ' || !std::string_view("VvCjJA").contains(text[0]))
        return std::nullopt;
    Frame frame{text[0]};
    text = trimSpaces(text.substr(2));
    if (frame.isJava()) {
        // J 1234% c2 a.B.run()V java.base (25 bytes) @ 0x00007f
        const std::string_view method = text.substr(0, text.find('('));
        frame.function = method.substr(method.rfind(' ') + 1);
        return text.contains('(') ? std::optional(frame) : std::nullopt;
    }
    if (text.starts_with('[') && text.contains(']')) {
        const std::string_view location = findTextBetween(text, "[", "]").value_or("");
        frame.library = location.substr(0, location.rfind("+0x"));
        text = trimSpaces(text.substr(location.size() + 2));
    }
    if (!text.starts_with("0x"))
        frame.function = text.substr(0, std::min(text.rfind("+0x"), text.rfind(" 0x")));
    return frame;
}

} // namespace gclens::hs_err
