import java.nio.file.Path;
import java.time.Duration;
import jdk.jfr.Recording;

// Records a JFR file whose stacks lie in several checkpoints, which the JDK writes a second apart:
//
//   java Checkpoints.java && gzip -9n checkpoints.jfr
public class Checkpoints {
    static long spin() {
        long end = System.nanoTime() + 400_000_000, x = 0;
        while (System.nanoTime() < end) {
            for (int i = 0; i < 100_000; i++) x += i * x + 1;
        }
        return x;
    }

    static void first() { spin(); }

    static void second() { spin(); }

    public static void main(String[] args) throws Exception {
        try (Recording recording = new Recording()) {
            recording.enable("jdk.ActiveSetting");
            recording.enable("jdk.ExecutionSample").withPeriod(Duration.ofMillis(20));
            recording.start();
            first();
            Thread.sleep(2500);
            Thread other = new Thread(Checkpoints::second, "worker-1");
            other.start();
            other.join();
            recording.dump(Path.of("checkpoints.jfr"));
        }
    }
}
