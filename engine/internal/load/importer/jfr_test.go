package importer

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"proflens/engine/internal/store/events"
	"proflens/internal/threads"
)

func TestJFRGivesEachThreadItsRecordedLoad(t *testing.T) {
	p := loadCorpus(t, "open-faults/producers/zip-pool.jfr.gz")
	pools := p.sums("", func(s *profile.Sample) string { return threads.Pool(tag("thread")(s)) })
	wantNear(t, "zip", pools["zip-%d"], 8700e6, 0.03)
	wantNear(t, "parse", pools["parse-%d"], 2700e6, 0.03)
	wantNear(t, "Deflater", p.sums("", leaf)["java.util.zip.Deflater.deflateBytesBytes"], 8700e6, 0.03)
	wantNear(t, "native samples", p.total("native_samples"), 483, 0)
}

func TestJFRLeavesOutWhatWasAllocatedBeforeIt(t *testing.T) {
	p := loadCorpus(t, "open-faults/producers/first-alloc.jfr.gz")
	p.wantWarnings()
	wantNear(t, "tinyHeartbeat", p.sums("", leaf)["Svc.tinyHeartbeat"], 1_600_000, 0.1)
	wantNear(t, "realHog", p.sums("", tag("class"))["long[]"], p.total(""), 0.01)
	wantNear(t, "samples", p.total("alloc_samples"), 1175, 0)
}

func TestRecordedJavaWaits(t *testing.T) {
	s := newStudio(t, "java", "javac", "jfr")
	s.run("javac -J-XX:TieredStopAtLevel=1 Waits.java")
	own := s.run("java -Xmx32m -XX:+UseG1GC -XX:TieredStopAtLevel=1 -Xlog:gc:gc.log Waits waits.jfr")
	p, summary := s.load("waits.jfr"), s.run("jfr summary waits.jfr")
	if last := p.SampleType[len(p.SampleType)-1].Type; last != "wall" || p.DefaultSampleType == "wall" {
		t.Errorf("the last sample type is %s, and the default %s", last, p.DefaultSampleType)
	}
	wantNear(t, "sleep against the program", p.cum("wall", "Waits.nap;java.lang.Thread.sleep"), s.figure(own, "nap"), 0.05)
	p.wantOneThingAtATime()

	for frames, want := range map[string]string{
		"Waits.nap;": "sleep", "Waits.enter": "sync", "Waits.acquire;": "sync", "Waits.query;": "sync", "SocketInputStream.read;": "network",
		"Waits.consume;": "idle", "Waits.receive;": "idle", "ThreadPoolExecutor.getTask;": "idle", "TimerThread.mainLoop;java.lang.Object.wait": "idle",
		"ServerSocket.accept;": "idle", "Waits.main;java.lang.Thread.join;": "idle",
	} {
		got := p.sums("wall", func(s *profile.Sample) string {
			if !strings.Contains(stack(s), frames) {
				return ""
			}
			return tag("status")(s)
		})
		if all := p.cum("wall", frames); all == 0 || got[want] < all*3/4 {
			t.Errorf("the status under %s is %v, not %s", frames, got, want)
		}
	}
	// Its sleeps are below the threshold, and must not pass for work.
	dozer := p.sums("wall", func(s *profile.Sample) string { return tag("thread")(s) + " " + stack(s) })
	if dozer["dozer (not recorded)"] == 0 {
		t.Error("short sleeps are not shown as not recorded")
	}

	marks := &p.Events.Marks
	var pauses int64
	for _, pause := range marks.Pauses {
		if pause.Kind == events.GCPause {
			pauses++
		}
	}
	wantNear(t, "pauses against jfr", pauses, s.figure(summary, "jdk.GCPhasePause"), 0)
	wantNear(t, "heap sizes against jfr", int64(len(marks.Heap)), s.figure(summary, "jdk.GCHeapSummary"), 0)
	log, _ := os.ReadFile(s.file("gc.log"))
	if logged := int64(len(regexp.MustCompile(`Pause .*ms`).FindAll(log, -1))); pauses < 2 || pauses > logged || !strings.Contains(string(marks.Texts), "G1Full") {
		t.Errorf("%d pauses named %s, where the log has %d", pauses, marks.Texts, logged)
	}
	names, woken := p.threadsOfTracks(), map[string]string{}
	for _, w := range marks.Wakeups {
		woken[names[w.Woken]] = names[w.Waker]
	}
	if woken["enterer"] != "main" || woken["receiver"] != "main" {
		t.Errorf("wakers: %v", woken)
	}
}

// threadsOfTracks returns the tag thread of each track's events.
func (p imported) threadsOfTracks() map[events.Track]string {
	names := map[events.Track]string{}
	for event := range p.Events.Len() {
		names[p.Events.Track(event)] = tag("thread")(p.Sample[event])
	}
	return names
}

// wantOneThingAtATime checks that the events of a track do not overlap, and that some have a track.
func (p imported) wantOneThingAtATime() {
	p.t.Helper()
	ends := map[events.Track]int64{}
	for event, start := range p.Events.Times {
		if track := p.Events.Track(event); track != events.NoTrack {
			if start < ends[track] {
				p.t.Fatalf("on track %d, %s starts at %d, before %d", track, stack(p.Sample[event]), start, ends[track])
			}
			ends[track] = start + p.Events.Duration(event)
		}
	}
	if len(ends) == 0 {
		p.t.Error("no event has a track")
	}
}

func TestJFRWallTimeOfTheCorpus(t *testing.T) {
	p := loadCorpus(t, "corpus/jfr/jdk-datadog.jfr")
	p.wantOneThingAtATime()
	if parked := p.sums("park_time", tag("status")); parked["idle"] != p.total("park_time") {
		t.Errorf("only workers park, but the statuses are %v", parked)
	}
	// Running time agrees with the recorded load.
	p = loadCorpus(t, "open-faults/producers/zip-pool.jfr.gz")
	p.wantOneThingAtATime()
	zip := p.sums("wall", func(s *profile.Sample) string { return threads.Pool(tag("thread")(s)) + " " + tag("status")(s) })
	wantNear(t, "running", zip["zip-%d running"], 8700e6, 0.05)
	if zip["zip-%d gc"] == 0 {
		t.Error("no time is lost to pauses")
	}
	// Waits for locks alone do not add up to wall time.
	loadCorpus(t, "corpus/jfr/kafka-cpu-lock-alloc.jfr.gz").wantTypes("samples/count cpu/nanoseconds alloc_samples/count alloc_space/bytes " +
		"lock_count/count lock_time/nanoseconds park_count/count park_time/nanoseconds")
}
