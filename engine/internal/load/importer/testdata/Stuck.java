import java.io.File;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.Phaser;
import java.util.concurrent.locks.LockSupport;

/** Gets its threads stuck in known places, and has them dumped into jstack.txt and bean.txt. */
public class Stuck {
    static void cross(Object first, Object second, Phaser both) {
        synchronized (first) {
            both.arriveAndAwaitAdvance();
            synchronized (second) {}
        }
    }

    static void deep(int depth, CountDownLatch there) {
        if (depth > 0) deep(depth - 1, there);
        there.countDown();
        while (true) LockSupport.park();
    }

    public static void main(String[] args) throws Exception {
        var pool = Executors.newFixedThreadPool(3);
        for (int i = 0; i < 3; i++) pool.submit(() -> {}).get();
        Object a = new Object(), b = new int[0];
        var both = new Phaser(2);
        new Thread(() -> cross(a, b, both), "left").start();
        new Thread(() -> cross(b, a, both), "right").start();
        var there = new CountDownLatch(1);
        new Thread(() -> deep(1500, there), "deep").start();
        there.await();
        var threads = ManagementFactory.getThreadMXBean();
        while (threads.findDeadlockedThreads() == null) Thread.sleep(5);

        var text = new StringBuilder();
        var all = threads.dumpAllThreads(true, true);
        for (var thread : all) text.append(thread);
        Files.writeString(Path.of("bean.txt"), text);
        System.out.println("threads " + all.length);
        new ProcessBuilder("jstack", "-l", "" + ProcessHandle.current().pid()).redirectOutput(new File("jstack.txt")).start().waitFor();
        System.exit(0);
    }
}
