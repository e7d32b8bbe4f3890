#pragma once

#include <string>

// Logs with collector details, in which each expected value follows from the parameters.

namespace gclens {

/// 40 Young GCs of G1 with gc+phases=debug, one a second. GC(n) copies objects for an average of
/// `objectCopyMs` + n ms, and GC(20) for 300 ms more. Its slowest worker takes twice the average.
std::string makeG1DebugLog(int objectCopyMs = 10);

/// The same pauses in the syntax of JDK 8, with -XX:+PrintReferenceGC and the JVM banner.
std::string makeLegacyG1Log(int objectCopyMs = 10);

/// One major collection of ZGC around a minor one. "http-1" stalls for 30 ms and 20 ms, and "batch (2)" for 5
/// ms.
std::string makeZgcStallLog();

/// Two young cycles and a global one of generational Shenandoah, with -Xlog:gc*,gc+age=debug. In cycle n, the
/// cleanups take the heap from 60 MB to 30 MB and from 34 MB to 20 + n MB.
std::string makeGenerationalShenandoahLog();

} // namespace gclens
