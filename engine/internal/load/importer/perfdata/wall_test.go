package perfdata_test

import (
	"bufio"
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"proflens/engine"
	"proflens/engine/internal/load/importer"
	"proflens/engine/internal/load/importer/format"
	"proflens/engine/internal/store/events"
	"proflens/model"
)

// wallBy adds up wall time by a key of each sample.
func wallBy(p *profile.Profile, key func(*profile.Sample) string) map[string]int64 {
	sums := map[string]int64{}
	for _, s := range p.Sample {
		if value := s.Value[len(s.Value)-1]; value != 0 {
			sums[key(s)] += value
		}
	}
	return sums
}

func flatWall(t *testing.T, p *engine.Profile, statuses string) map[string]int64 {
	t.Helper()
	flat := map[string]int64{}
	q := model.Query{}.With(model.Filter{Kind: model.TagFocus, Text: "status=" + statuses})
	for _, row := range must(engine.Analyze(p).Top(t.Context(), q)).Rows {
		flat[row.Name] += row.Flat
		flat[""] += row.Flat
	}
	return flat
}

func TestKnownWaitsOfARealProgram(t *testing.T) {
	const both = "-e cpu-clock/freq=999/ -e sched:sched_switch -e sched:sched_waking --switch-events "
	for name, args := range map[string]string{
		"DWARF":          both + "-m 8M --call-graph dwarf",
		"frame pointers": both + "-g",
		"switches alone": "-e cpu-clock -e sched:sched_switch -g",
		"piped":          "-e sched:sched_switch --switch-events -g -o -",
	} {
		t.Run(name, func(t *testing.T) {
			l := newLab(t)
			if err := exec.Command("perf", "stat", "-e", "sched:sched_switch", "true").Run(); err != nil {
				t.Skip("the scheduler's tracepoints need more rights than recording does")
			}
			run(t, "testdata", "gcc", "-O2", "-g", "-pthread", "-fno-omit-frame-pointer", "waits.c", "-o", l.path("waits"))
			write(t, l.path("run"), []byte("#!/bin/sh\nexec ./waits >times\n"))
			p := symbolize(t, open(t, l.record(args+" ./run")))
			times := strings.Fields(string(must(os.ReadFile(l.path("times")))))
			for function, status := range map[string]string{"nap": "sleep", "acquire": "sync", "receive": "network", "drain": "io"} {
				want := must(strconv.ParseInt(times[slices.Index(times, function)+1], 10, 64))
				if function == "receive" && name != "DWARF" {
					function = "" // glibc's recv overwrites the frame pointer, so only the total can be held to it
				}
				// On a busy machine, some of that time passes in the queue for a CPU.
				waited, ready := flatWall(t, p, status)[function], flatWall(t, p, "ready")[function]
				if waited+ready < want*95/100 || waited < want/2 || waited > want*105/100 {
					t.Errorf("%s took %d ns, and has %d of %s and %d of ready", function, want, waited, status, ready)
				}
			}
			// Three workers and the main thread have nothing to do for 1.3 s.
			if idle := flatWall(t, p, "idle")[""]; idle < 4e9 {
				t.Errorf("%d ns are idle", idle)
			}
		})
	}
}

// A scheduler writes the records of a process whose threads are numbered from 100.
type scheduler struct {
	*writer
	// records are held back, to be written out of order as the buffers of several CPUs are.
	records [][]byte
	// hidden is what the kernel's own ids are higher by, as in a container.
	hidden int
}

const (
	clockID = 1 + iota
	switchID
	wakingID
)

const (
	process  = 100
	sleeping = 1
	runnable = 0x100
)

func newScheduler(switchRecords bool, hidden int) *scheduler {
	const attrSize, sampleIDAll, contextSwitch, updateName, layout, raw = 128, 1 << 18, 1 << 26, 2, 0x10127, 0x400
	w := &writer{data: append([]byte("PERFILE2"), words(16)...)}
	flags := uint64(sampleIDAll)
	if switchRecords {
		flags |= contextSwitch
	}
	for i, name := range []string{"cpu-clock", "sched:sched_switch", "sched:sched_waking"} {
		id := uint64(clockID + i)
		w.record(64, 0, words(pair(1+min(i, 1), attrSize), uint64(i), 1, layout|raw*uint64(min(i, 1)), 0, flags, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, id))
		w.record(78, 0, words(updateName, id), padded(name))
	}
	return &scheduler{writer: w, hidden: hidden}
}

func (s *scheduler) hold(kind, misc int, parts ...[]byte) {
	var w writer
	w.record(kind, misc, parts...)
	s.records = append(s.records, w.data)
}

func (s *scheduler) sample(id, time uint64, tid int, addr uint64, fields ...uint64) {
	body := words(id, addr, pair(process, tid), time, 1000, 2, userMark, addr)
	if len(fields) > 0 {
		body = slices.Concat(body, words(uint64(8*len(fields) + 4))[:4], words(fields...), make([]byte, 4))
	}
	s.hold(9, user, body)
}

func (s *scheduler) kernelID(tid int) int {
	if tid == 0 {
		return 0
	}
	return tid + s.hidden
}

func (s *scheduler) switches(time uint64, from, to int, state, addr uint64) {
	s.sample(switchID, time, from, addr, pair(0, s.kernelID(from)), 0, 0, pair(s.kernelID(from), 0), state, 0, 0, pair(s.kernelID(to), 0))
}

func (s *scheduler) switchRecord(time uint64, tid, misc int) {
	s.hold(14, misc, words(pair(process, tid), time, clockID))
}

func (s *scheduler) wakes(time uint64, waker, woken int, inInterrupt bool) {
	flags := 0
	if inInterrupt {
		flags = 8 << 16
	}
	s.sample(wakingID, time, waker, 0x3000, pair(flags, s.kernelID(waker)), 0, 0, pair(s.kernelID(woken), 0))
}

func (s *scheduler) convert(t *testing.T, random *rand.Rand) (*profile.Profile, *events.Table) {
	t.Helper()
	random.Shuffle(len(s.records), func(i, j int) { s.records[i], s.records[j] = s.records[j], s.records[i] })
	converted, err := importer.Convert(t.Context(), bufio.NewReaderSize(bytes.NewReader(slices.Concat(s.data, bytes.Join(s.records, nil))), 1<<20), format.Place{})
	if err != nil {
		t.Fatal(err)
	}
	return must(profile.ParseUncompressed(converted.Data)), converted.Events
}

// simulate runs threads on one CPU, and returns each one's time by status, and the number of wakeups that a thread made.
func (s *scheduler) simulate(random *rand.Rand, switchRecords bool) (want map[string]int64, wakeups int) {
	const threads, out, preempt = 4, 1 << 13, 1 << 14
	want = map[string]int64{}
	status, onCPU, now := map[int]string{process: "running"}, process, uint64(1e9)
	for tid := process + 1; tid < process+threads; tid++ {
		status[tid] = "other"
	}
	switchTo := func(next int, state uint64) {
		s.switches(now, onCPU, next, state, 0x2000)
		misc := out
		if status[onCPU], status[next] = "other", "running"; state == runnable {
			status[onCPU], misc = "ready", out|preempt
		}
		if switchRecords {
			s.switchRecord(now, onCPU, misc)
			s.switchRecord(now, next, 0)
		}
		onCPU = next
	}
	s.sample(clockID, now, onCPU, 0x1000)
	for range 300 {
		passed := 100_000 + random.Uint64N(1e6)
		for tid, st := range status {
			if tid != 0 { // the idle loop is no thread
				want[fmt.Sprint(tid, " ", st)] += int64(passed)
			}
		}
		now += passed
		switch other := process + random.IntN(threads); {
		case status[other] == "other":
			inInterrupt := onCPU == 0 || random.IntN(2) == 0
			s.wakes(now, onCPU, other, inInterrupt)
			if status[other] = "ready"; !inInterrupt {
				wakeups++
			}
		case status[other] == "ready":
			switchTo(other, []uint64{sleeping, runnable}[random.IntN(2)])
		case random.IntN(2) == 0:
			switchTo(0, sleeping)
		default:
			s.sample(clockID, now, onCPU, 0x1000)
		}
	}
	return want, wakeups
}

func TestWallTimeIsThatOfASimulatedScheduler(t *testing.T) {
	for seed := range uint64(40) {
		random, switchRecords := rand.New(rand.NewPCG(seed, 0)), seed%2 == 0
		s := newScheduler(switchRecords, int(seed/2%2*5000))
		want, wakeups := s.simulate(random, switchRecords)
		p, table := s.convert(t, random)
		got := wallBy(p, func(s *profile.Sample) string { return s.Label["tid"][0] + " " + s.Label["status"][0] })
		if !maps.Equal(got, want) || len(table.Marks.Wakeups) != wakeups || p.DefaultSampleType != "wall" {
			t.Fatalf("seed %d: got %v and %d wakeups, want %v and %d", seed, got, len(table.Marks.Wakeups), want, wakeups)
		}
		ends := map[events.Track]int64{}
		for event, time := range table.Times {
			if track := table.Track(event); track != events.NoTrack {
				if time != ends[track] {
					t.Fatalf("seed %d: track %d goes on at %d after %d", seed, track, time, ends[track])
				}
				ends[track] = time + table.Duration(event)
			}
		}
		for _, w := range table.Marks.Wakeups {
			if addr := p.Sample[w.Sample].Location[0].Address; addr != 0x3000 || w.Waker == w.Woken {
				t.Fatalf("seed %d: %+v is at %#x", seed, w, addr)
			}
		}
	}
}

func TestShortRunsGoToTheNextCPUSampleAndNotToTheWait(t *testing.T) {
	s := newScheduler(true, 0)
	s.hold(3, 0, words(pair(process, 101)), padded("asleep"), words(0, 0, 0))
	s.hold(3, 0, words(pair(200, 200)), padded("perf-exec"), words(0, 0, 0))
	for run := range uint64(3) {
		s.switchRecord(1e6*(1+run), process, 0)
		s.switches(1e6*(1+run)+100, process, 0, sleeping, 0x2000)
		s.switchRecord(1e6*(1+run)+100, process, 1<<13)
	}
	s.sample(clockID, 2e6+50, process, 0x1000)
	p, _ := s.convert(t, rand.New(rand.NewPCG(1, 1)))
	got := wallBy(p, func(s *profile.Sample) string {
		return fmt.Sprintf("%s %s %#x", s.Label["tid"][0], s.Label["status"][0], s.Location[0].Address)
	})
	if want := map[string]int64{"100 running 0x1000": 300, "100 other 0x2000": 2e6 - 200, "101 idle 0x0": 2e6 + 100}; !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestNoWallTimeWhereNothingSaysWhenWaitsEnded(t *testing.T) {
	s := newScheduler(false, 0)
	s.data = slices.Delete(s.data, 16, 16+8+136+8+16+16) // the event cpu-clock
	s.switches(1e6, process, 7, sleeping, 0x2000)
	s.switches(2e6, process, 7, sleeping, 0x2000)
	p := read(t, slices.Concat(s.data, bytes.Join(s.records, nil)))
	wantWarning(t, p, "not when they ended")
	if types := parsed(p).SampleType; types[len(types)-1].Type == "wall" {
		t.Error("there is wall time")
	}
}

func TestWallTimeOffTheCPU(t *testing.T) {
	for file, want := range map[string]int64{"offcpu-new.perf.data.gz": 2.6e9, "offcpu-old.perf.data.gz": 2e9} {
		p := openMapped(t, file)
		if got := flatWall(t, p, "other"); got[""] != want || got["wait_for_disk"] != 2e9 {
			t.Errorf("%s waited %v", file, got)
		}
		if got, want := flatWall(t, p, "running")[""], cumulative(t, p, model.Query{SampleType: "cpu-clock"})[""]; got != want {
			t.Errorf("%s ran for %d, and has %d of CPU time", file, got, want)
		}
	}
}
