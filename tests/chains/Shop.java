import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** A service with one planted fault, which record.sh selects. It compiles with JDK 8. */
public class Shop {
    static final Map<Integer, Item> catalog = new HashMap<>();
    static volatile Object sink;

    public static void main(String[] arguments) throws Exception {
        sink = System.getenv("SHOP_TOKEN");
        String scenario = arguments[0];
        long stepNanos = Long.getLong("shop.step", 1000) * 1000;
        for (int id = 0; scenario.equals("healthy") && id < 20_000; id++)
            catalog.put(id, new Item(makeNote(id)));
        startThread("request-1", () -> {
            while (true) {
                renderPage();
                LockSupport.parkNanos(stepNanos);
            }
        });
        System.out.println("Ready");
        if (scenario.equals("lock"))
            Ledger.startContention();
        if (scenario.equals("cpu"))
            startThread("pricing", PriceEngine::searchForever);
        if (scenario.equals("safepoint"))
            startThread("indexer", SearchIndex::rebuildForever);
        for (int step = 0;; step++) {
            for (int count = 0; scenario.equals("heap") && count < 8; count++)
                CartService.add(makeNote(step));
            if (scenario.equals("metaspace"))
                PluginRegistry.reload();
            if (scenario.equals("native") && step < 1200)
                BufferPool.acquire();
            if (scenario.equals("gc-threads") && step < 50_000)
                catalog.put(step, new Item(""));
            else if (scenario.equals("gc-threads"))
                catalog.put(step % 50_000, new Item(""));
            else
                LockSupport.parkNanos(stepNanos);
        }
    }

    /** No report may show this text. */
    static String makeNote(int number) {
        return "private-note-" + number;
    }

    static void renderPage() {
        for (int count = 0; count < 16; count++)
            sink = new byte[4096];
    }

    static void startThread(String name, Runnable task) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        thread.start();
    }
}

class Item {
    final String note;
    final byte[] thumbnail = new byte[1000];

    Item(String note) {
        this.note = note;
    }
}

class Cart {
    static final List<Item> items = new ArrayList<>();
}

class CartService {
    static void add(String note) {
        Cart.items.add(new Item(note));
    }
}

class Ledger {
    static final Ledger instance = new Ledger();

    static void startContention() {
        Shop.startThread("nightly-batch", () -> {
            while (true) {
                instance.reconcile();
                LockSupport.parkNanos(1_000_000);
            }
        });
        for (int index = 1; index <= 20; index++) {
            Shop.startThread("checkout-" + index, () -> {
                while (true) {
                    LockSupport.parkNanos(20_000_000);
                    instance.post();
                }
            });
        }
    }

    synchronized void reconcile() {
        LockSupport.parkNanos(2_500_000_000L);
    }

    synchronized void post() {
        Shop.sink = this;
    }
}

class PriceEngine {
    static void searchForever() {
        for (long price = 1;;)
            price = findBestPrice(price);
    }

    static long findBestPrice(long price) {
        for (long round = 0; round < 1_000_000; round++)
            price = price * 6364136223846793005L + round % (price | 1);
        return price;
    }
}

class SearchIndex {
    static volatile long checksum;

    static void rebuildForever() {
        for (int round = 0;; round++)
            checksum = hashAll(round < 20_000 ? 100 : 500_000_000);
    }

    /** Under Serial and Parallel, a compiled counted loop has no safepoint poll. */
    static long hashAll(int count) {
        long hash = 1;
        for (int index = 0; index < count; index++)
            hash = hash * 31 + (hash >>> 7) + index;
        return hash;
    }
}

class BufferPool {
    static final List<ByteBuffer> buffers = new ArrayList<>();

    static void acquire() {
        buffers.add(ByteBuffer.allocateDirect(100_000));
    }
}

class Plugin {
}

class PluginLoader extends ClassLoader {
    Class<?> define(byte[] bytes) {
        return defineClass("Plugin", bytes, 0, bytes.length);
    }
}

class PluginRegistry {
    static final List<Class<?>> plugins = new ArrayList<>();
    static byte[] classFile;

    static void reload() throws IOException {
        if (classFile == null) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (InputStream stream = PluginRegistry.class.getResourceAsStream("Plugin.class")) {
                for (int value; (value = stream.read()) >= 0;)
                    bytes.write(value);
            }
            classFile = bytes.toByteArray();
        }
        for (int count = 0; count < 8; count++)
            plugins.add(new PluginLoader().define(classFile));
    }
}
