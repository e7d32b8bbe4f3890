import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Does a fixed amount of work whose GC behaviour the system properties select. Sizes are in MB. */
public class Workload {
    private static final int OBJECT_BYTES = 256;
    private static final int OBJECTS_PER_MB = (1 << 20) / (OBJECT_BYTES + 16);
    private static volatile Object sink;

    public static void main(String[] arguments) throws InterruptedException {
        final int allocatedMb = Integer.getInteger("allocated", 1500);
        final int pacingMs = Integer.getInteger("pacingMs", 1); // Sleep time for each allocated MB.
        final int queuedPercent = Integer.getInteger("queuedPercent", 5); // Of the allocated objects.
        final int arrayKb = Integer.getInteger("arrayKb", 0); // One array for each allocated MB.
        final int directKb = Integer.getInteger("directKb", 0); // One direct buffer for each allocated MB.
        final int explicitGcIntervalMb = Integer.getInteger("explicitGcInterval", 0);
        final int classCount = Integer.getInteger("classes", 0);
        final int leakedKb = Integer.getInteger("leakedKb", 0); // For each allocated MB.
        final int leakedClassCount = Integer.getInteger("leakedClasses", 0); // For each allocated MB.
        if (Boolean.getBoolean("countedLoop"))
            startCountedLoop();

        final byte[][] liveSet = new byte[Integer.getInteger("live", 10) * OBJECTS_PER_MB][];
        for (int index = 0; index < liveSet.length; ++index)
            liveSet[index] = new byte[OBJECT_BYTES];
        // An object in the queue lives until the queue wraps around.
        final byte[][] queue = new byte[Integer.getInteger("queued", 1) * OBJECTS_PER_MB][];
        final List<Object> retained = new ArrayList<>();
        loadClasses(classCount, retained);

        int queueIndex = 0;
        for (int megabyte = 1; megabyte <= allocatedMb; ++megabyte) {
            for (int index = 0; index < OBJECTS_PER_MB; ++index) {
                final byte[] object = new byte[OBJECT_BYTES];
                sink = object;
                if (index % 100 < queuedPercent)
                    queue[queueIndex++ % queue.length] = object;
            }
            for (int index = 0; index < leakedKb; ++index)
                retained.add(new byte[1024]);
            loadClasses(leakedClassCount, retained);
            if (arrayKb > 0)
                sink = new byte[arrayKb << 10];
            if (directKb > 0)
                sink = ByteBuffer.allocateDirect(directKb << 10);
            if (explicitGcIntervalMb > 0 && megabyte % explicitGcIntervalMb == 0)
                System.gc();
            if (pacingMs > 0)
                Thread.sleep(pacingMs);
        }
        sink = new Object[] {liveSet, retained};
    }

    private static void loadClasses(int classCount, List<Object> instances) {
        for (int index = 0; index < classCount; ++index)
            instances.add(Proxy.newProxyInstance(new URLClassLoader(new URL[0]), new Class<?>[] {List.class},
                                                 (proxy, method, values) -> null));
    }

    /** Under Serial and Parallel, a compiled loop with an int counter has no safepoint poll. */
    private static void startCountedLoop() {
        final Thread thread = new Thread(() -> {
            for (long hash = 1; ; sink = hash) {
                for (int index = 0; index < 200_000_000; ++index)
                    hash = hash * 31 + (hash >>> 7);
            }
        });
        thread.setDaemon(true);
        thread.start();
    }
}
