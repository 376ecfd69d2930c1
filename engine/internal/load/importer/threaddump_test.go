package importer

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/profile"

	"proflens/engine/internal/load/importer/threaddump"
)

const threadDumpText = `4242:
2026-03-01 14:25:01
Full thread dump OpenJDK 64-Bit Server VM (17.0.15+6 mixed mode, sharing):

Threads class SMR info:
_java_thread_list=0x00007f52a0001eb0, length=3, elements={
0x00007f52f4011800, 0x00007f52f424d000, 0x00007f52f4251000
}

"worker-1" #14 prio=5 os_prio=0 cpu=8.24ms elapsed=3.76s tid=0x00007f52f4011800 nid=0x10 runnable  [0x00007f52fae51000]
   java.lang.Thread.State: RUNNABLE
	at java.util.zip.Deflater.deflateBytesBytes(java.base@17.0.15/Native Method)
	at shop.Store.save(Store.java:12)
	- locked <0x00000001> (a shop.Store)
	at shop.Main$$Lambda$1/0x0000000800c01000.run(Unknown Source)

   Locked ownable synchronizers:
	- None

"worker-2" #15 [17] prio=5 os_prio=0 tid=0x00007f52f424d000 nid=17 waiting for monitor entry  [0x00007f52c4e07000]
   java.lang.Thread.State: BLOCKED (on object monitor)
	at shop.Store.save(Store.java:11)
	- waiting to lock <0x00000001> (a shop.Store)
	at shop.Main$$Lambda$2/0x0000000800c01228.run(Unknown Source)

"the "idle" one" #16 daemon prio=5 tid=0x00007f52f4251000 nid=0x12 in Object.wait()  [0x00007f52c4d06000]
   java.lang.Thread.State: WAITING (on object monitor)
	at java.lang.Object.wait(java.base@17.0.15/Native Method)
	- waiting on <0x00000001> (a shop.Store)
	at shop.Store.await(Store.java:30)
	- locked <0x00000001> (a shop.Store)

"VM Thread" os_prio=0 cpu=33.95ms elapsed=13.75s tid=0x00007f52f4244800 nid=0x13 runnable

JNI global refs: 9, weak refs: 0
`

var threadDumpStacks = sums{
	"shop.Main$$Lambda_.run;shop.Store.save;java.util.zip.Deflater.deflateBytesBytes": 1,
	"shop.Main$$Lambda_.run;shop.Store.save":                                          1,
	"shop.Store.await;java.lang.Object.wait":                                          1,
	"":                                                                                1,
}

func tagValues(keys ...string) func(*profile.Sample) string {
	return func(s *profile.Sample) string {
		var values []string
		for _, key := range keys {
			values = append(values, tag(key)(s))
		}
		return strings.Join(values, "|")
	}
}

func TestThreadDump(t *testing.T) {
	const exception = "\njava.io.IOException: closed\n\tat shop.Other.read(Other.java:1)\n\n"
	for name, text := range map[string]string{
		"clean":           threadDumpText,
		"amid a log":      "Started shop\n" + exception + threadDumpText + exception,
		"with a prefix":   "INFO | jvm 1 | " + strings.ReplaceAll(threadDumpText, "\n", "\nINFO | jvm 1 | "),
		"double-spaced":   strings.ReplaceAll(threadDumpText, "\n", "\n\n"),
		"without indents": strings.NewReplacer("\t", "", "   ", "", "\n\n", "\n").Replace(threadDumpText),
	} {
		t.Run(name, func(t *testing.T) {
			p := load(t, text)
			p.wantWarnings()
			p.wantTypes("threads/count")
			p.want("", stack, threadDumpStacks)
			p.want("", tagValues("thread", "tid", "state", "class", "blocked by"), sums{
				"worker-1|16|RUNNABLE||": 1, "worker-2|17|BLOCKED|shop.Store|worker-1": 1, `the "idle" one|18|WAITING|shop.Store|`: 1, "VM Thread|19|||": 1,
			})
			if want := time.Date(2026, 3, 1, 14, 25, 1, 0, time.Local); p.TimeNanos != want.UnixNano() {
				t.Errorf("recorded at %v", time.Unix(0, p.TimeNanos))
			}
		})
	}
	t.Run("an exception between threads is nobody's stack", func(t *testing.T) {
		p := load(t, strings.Replace(threadDumpText, `"VM Thread"`, exception+`"VM Thread"`, 1))
		p.want("", stack, threadDumpStacks)
	})
	t.Run("cut", func(t *testing.T) {
		before, _, _ := strings.Cut(threadDumpText, `"VM Thread"`)
		load(t, before).wantWarnings("the thread dump is incomplete: 1 cut off")
		wantError(t, strings.NewReader(before[:strings.Index(before, `"`)]), "ends before its first thread")
	})
}

func TestOtherFormsOfThreadDumps(t *testing.T) {
	place := func(s *profile.Sample) string {
		line := s.Location[0].Line[0]
		return fmt.Sprint(tagValues("thread", "state")(s), " ", stack(s), " ", line.Function.Filename, ":", line.Line)
	}
	for want, text := range map[string]string{
		"(unnamed)| a.B$$Lambda_.run;java.lang.Thread.sleep Thread.java:5": "7\n2026-03-01T14:25:01.5Z\n21.0.1+12\n\n#21 \"\" virtual\n      java.base/java.lang.Thread.sleep(Thread.java:5)\n      a.B$$Lambda/0x00007f0001000a00.run(Unknown Source)\n",
		"(unnamed)| a.B.run B.java:1":                                      "os_prio=0 cpu=2.87ms tid=0x1 nid=0x2 runnable\n\tat a.B.run(B.java:1)\n",
		"main|WAITING a.B.run B.kt:2":                                      "#3 \"main\" WAITING 2026-03-01T14:25:01.5Z\n    at a.B.run(B.kt:2)\n",
		"main|RUNNABLE a.B.main;a.B.has spaces :0":                         "\"main\" - Thread t@1\n   java.lang.Thread.State: RUNNABLE\n\tat app//a.B.has spaces(Native Method)\n\tat loader/shop@1.2/a.B.main(B.java:3)\n",
		"carrier| a.Pool.run;a.Task.run;a.Task.work Task.java:9":           "\"carrier\" #9 tid=0x1 nid=5\n   Carrying virtual thread #21\n\tat a.Pool.run(Pool.java:1)\n   Mounted virtual thread #21\n\tat a.Task.work(Task.java:9)\n\tat a.Task.run(Task.java:2)\n",
	} {
		p := load(t, text)
		p.wantWarnings()
		p.want("", place, sums{want: 1})
	}
}

// However many dumps a text has, with titles or without, each counts its own threads and no others.
func TestThreadDumpsAreNeverAddedUp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 40 {
		var text strings.Builder
		var want []sums
		for range 2 + random.IntN(4) {
			if round%2 == 0 {
				text.WriteString("Full thread dump OpenJDK (17):\n")
			}
			counts := sums{}
			for id := range 1 + random.IntN(6) {
				method := fmt.Sprint("a.B.m", random.IntN(3))
				counts[method]++
				fmt.Fprintf(&text, "\"t\" tid=0x1 nid=%d\n\tat %s(B.java:1)\n\n", id+1, method)
			}
			want = append(want, counts)
		}
		p := load(t, text.String())
		if p.Format != threaddump.Several || len(p.SampleType) != len(want) {
			t.Fatalf("%d dumps give %s with %v", len(want), p.Format, p.SampleType)
		}
		for i, counts := range want {
			p.want(p.SampleType[i].Type, stack, counts)
		}
	}
}

func TestPublicThreadDumps(t *testing.T) {
	for file, want := range map[string][2]int64{"jstack-11.log": {24, 10}, "jstack-7-large.log.gz": {143, 133}} {
		p := loadCorpus(t, "more-formats/"+file)
		p.wantWarnings()
		if got := [2]int64{p.total(""), p.total("") - p.sums("", tag("state"))[""]}; got != want {
			t.Errorf("%s has %d threads, %d with a state; want %d", file, got[0], got[1], want)
		}
	}
}

func TestRecordedThreadDumps(t *testing.T) {
	s := newStudio(t, "java", "jstack")
	own := s.run("java -XX:+UseSerialGC -XX:TieredStopAtLevel=1 Stuck.java")
	jstack, bean := s.load("jstack.txt"), s.load("bean.txt")
	wantNear(t, "threads against jstack's", jstack.total(""), int64(strings.Count(readFile(t, s.file("jstack.txt")), " nid=")), 0)
	wantNear(t, "threads against the bean's", bean.total(""), s.figure(own, "threads"), 0)
	for _, p := range []imported{jstack, bean} {
		p.wantWarnings("the thread dump is incomplete")
		waits := p.sums("", tagValues("thread", "state", "class", "blocked by"))
		if waits["left|BLOCKED|int[]|right"] != 1 || waits["right|BLOCKED|java.lang.Object|left"] != 1 {
			t.Errorf("the threads are %v", waits)
		}
		wantNear(t, "threads in cross", p.cum("", "Stuck.cross"), 2, 0)
		wantNear(t, "cut stacks", p.cum("", "(truncated);Stuck.deep"), 1, 0)
	}
	wantNear(t, "deadlocked threads", jstack.sums("", tag("deadlock"))["yes"], 2, 0)
}

func FuzzThreadDump(f *testing.F) {
	fuzz(f, threadDumpText, threadDumpText+"Found one Java-level deadlock:\n\"worker-2\":\n"+threadDumpText,
		"\"a\" Id=1 BLOCKED on [I@1\n\tat app//a.B.c(B.java:1)\n\t-  blocked on [I@1\n\t...\n",
		"2026-03-01T14:25:01Z\n#1 \"a\" virtual\n  a.B.c(B.java)\nMounted virtual thread #2\n#1 \"b\"\n")
}
