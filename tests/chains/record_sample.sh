#!/usr/bin/env bash
# usage: record_sample.sh JAVA_HOME
# Records resources/samples/shop-incident.tar.xz with JDK 25. A dump and a recording contain paths, the host name and
# the environment, so the JVM runs in new namespaces that have neutral ones. That requires root.
set -euo pipefail
if [[ $1 != --inside ]]; then
    root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
    exec env -i PATH=/usr/bin:/bin unshare --uts --mount --pid --fork --mount-proc "$0" --inside "$(realpath "$1")" "$root"
fi
java_home=$2 root=$3
hostname shop
for directory in /opt /srv; do
    mount -t tmpfs none "$directory"
done
mkdir -p /opt/java /srv/shop/{classes,incident,tmp}
mount --bind "$java_home" /opt/java
/opt/java/bin/javac -d /srv/shop/classes "$root/tests/chains/Shop.java"
cd /srv/shop/incident

recording=settings=profile
for event in InitialEnvironmentVariable InitialSystemProperty InitialSecurityProperty SystemProcess OSInformation \
    CPUInformation CPUTimeStampCounter VirtualizationInformation NativeLibrary NativeLibraryLoad NetworkUtilization \
    SwapSpace ContainerConfiguration ThreadDump; do
    recording+=",jdk.$event#enabled=false"
done
ulimit -c 0
env -i /opt/java/bin/java -Xmx64m -XX:+UseG1GC -XX:+HeapDumpOnOutOfMemoryError -XX:+CrashOnOutOfMemoryError \
    -XX:ErrorFile=/srv/shop/tmp/hs_err.log "-XX:StartFlightRecording:$recording" -XX:FlightRecorderOptions:repository=/srv/shop/tmp \
    '-Xlog:gc*,safepoint:file=gc.log:time,uptime,level,tags:filecount=9,filesize=200k' \
    -Dos.version=6 -Duser.name=shop -Duser.home=/srv/shop -Dshop.step=6000 -cp /srv/shop/classes Shop heap >console.log 2>&1 &
pid=$!
for index in 1 2 3; do
    sleep 8
    /opt/java/bin/jcmd "$pid" Thread.print >"threads-$index.txt"
done
wait "$pid" || true
mv hs_err_pid*.jfr recording.jfr
tar --create --owner=0 --group=0 --numeric-owner --sort=name -- * | xz -6 >"$root/resources/samples/shop-incident.tar.xz"
