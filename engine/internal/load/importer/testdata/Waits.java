import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.*;
import java.util.concurrent.locks.ReentrantLock;
import jdk.jfr.Recording;

/** Records waits of every kind into a file, and prints how long some took by its own clock. No event holds the environment. */
public class Waits {
    interface Job { void run() throws Exception; }

    static final Object monitor = new Object();
    static final ReentrantLock lock = new ReentrantLock();
    static final BlockingQueue<Integer> queue = new LinkedBlockingQueue<>(), connections = new ArrayBlockingQueue<>(1);
    static final ArrayDeque<Integer> mailbox = new ArrayDeque<>();
    static volatile Object kept;

    static Thread start(String name, Job job) {
        var thread = new Thread(() -> { try { job.run(); } catch (Exception e) { throw new IllegalStateException(e); } }, name);
        thread.start();
        return thread;
    }

    static void timed(String name, Job job) throws Exception {
        long before = System.nanoTime();
        job.run();
        System.out.println(name + " " + (System.nanoTime() - before));
    }

    static void nap() throws Exception { for (int i = 0; i < 3; i++) Thread.sleep(300); }
    static void enter() { synchronized (monitor) { kept = null; } }
    static void acquire() { lock.lock(); lock.unlock(); }
    static void consume() throws Exception { while (queue.take() > 0) {} }
    static void receive() throws Exception { synchronized (mailbox) { while (mailbox.size() < 3) mailbox.wait(); } }
    static Integer query() throws Exception { return connections.take(); }
    static void read(ServerSocket server) throws Exception { try (var socket = server.accept()) { socket.getInputStream().read(); } }

    static void compute() {
        for (long end = System.nanoTime() + 400_000_000; System.nanoTime() < end; )
            for (int i = 0; i < 1000; i++) kept = new byte[100];
    }

    static void doze() throws Exception { for (int i = 0; i < 100; i++) Thread.sleep(1); }

    public static void main(String[] args) throws Exception {
        try (var recording = new Recording(); var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            for (var event : "ThreadSleep ThreadPark JavaMonitorEnter JavaMonitorWait SocketRead".split(" "))
                recording.enable("jdk." + event).withStackTrace().withThreshold(Duration.ofMillis(50));
            for (var event : "ActiveSetting ThreadStart ThreadEnd GarbageCollection GCPhasePause GCPhaseConcurrent GCHeapSummary ExecuteVMOperation".split(" "))
                recording.enable("jdk." + event);
            recording.enable("jdk.ExecutionSample").withPeriod(Duration.ofMillis(10));
            recording.enable("jdk.NativeMethodSample").withPeriod(Duration.ofMillis(20));
            recording.start();

            var pool = Executors.newFixedThreadPool(1);
            var timer = new Timer("timer");
            pool.submit(Waits::query);
            timer.schedule(new TimerTask() { public void run() {} }, 100, 100);
            var others = new ArrayDeque<Thread>();
            others.add(start("consumer", Waits::consume));
            others.add(start("receiver", Waits::receive));
            others.add(start("server", () -> read(server)));
            lock.lock();
            synchronized (monitor) {
                others.add(start("enterer", Waits::enter));
                others.add(start("acquirer", Waits::acquire));
                timed("nap", Waits::nap);
            }
            lock.unlock();
            connections.put(1);
            try (var socket = new Socket(server.getInetAddress(), server.getLocalPort())) {
                for (int i = 2; i >= 0; i--) {
                    queue.put(i);
                    synchronized (mailbox) { mailbox.add(i); mailbox.notify(); }
                    Thread.sleep(200);
                }
                socket.getOutputStream().write(1);
            }
            pool.shutdown();
            timer.cancel();
            start("dozer", Waits::doze).join();
            start("computer", Waits::compute).join();
            System.gc();
            for (var thread : others) thread.join();
            recording.stop();
            recording.dump(Path.of(args[0]));
        }
    }
}
