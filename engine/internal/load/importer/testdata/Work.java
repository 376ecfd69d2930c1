import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import jdk.jfr.Recording;

/** Records a known amount of work into a file, and prints its own counters. No event holds the environment. */
public class Work {
    static volatile Object kept;

    static void deep(int depth, Runnable work) {
        if (depth == 0) work.run(); else deep(depth - 1, work);
    }

    public static void main(String[] args) throws Exception {
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        try (var recording = new Recording()) {
            for (var event : new String[] {"ObjectAllocationInNewTLAB", "ObjectAllocationOutsideTLAB", "ObjectAllocationSample", "ThreadPark"})
                recording.enable("jdk." + event).withStackTrace().withoutThreshold();
            recording.enable("jdk.ExecutionSample").withPeriod(Duration.ofMillis(10));
            recording.enable("jdk.ActiveSetting");
            recording.start();
            long before = threads.getCurrentThreadAllocatedBytes();
            Runnable allocate = () -> { for (int i = 0; i < 400_000; i++) kept = new byte[1008]; };
            allocate.run();
            System.out.println("bytes " + (threads.getCurrentThreadAllocatedBytes() - before));
            deep(100, () -> LockSupport.parkNanos(50_000_000));
            recording.stop();
            recording.dump(Path.of(args[0]));
        }
    }
}
