package perfdata_test

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"

	"proflens/engine"
	"proflens/internal/testinput"
	"proflens/model"
)

// story has a process that forks, maps code over other code, and has its id used again.
// The samples come first, as they may from another processor's buffer.
func story() *writer {
	w := newWriter(0)
	for time := uint64(15); time < 70; time += 10 {
		w.sample(time*1000, 1, 0x1800)
		w.sample(time*1000, 2, 0x1800)
	}
	w.fork(60_000, 2, 1)
	w.rename(50_000, 1, "renamed")
	w.exec(40_000, 2, "child")
	w.mmap(41_000, 2, 0x1000, 0x1000, 0, "/none/child", "cc")
	w.mmap(30_000, 1, 0x1400, 0x800, 0, "/none/plugin", "bb")
	w.fork(20_000, 2, 1)
	w.exec(10_000, 1, "parent")
	w.mmap(11_000, 1, 0x1000, 0x1000, 0, "/none/parent", "aa")
	return w
}

func TestChangesApplyInOrderOfTime(t *testing.T) {
	got := map[string]int64{}
	for _, s := range parsed(read(t, story().data)).Sample {
		m := s.Location[0].Mapping
		got[fmt.Sprint(s.Label["pid"][0], " ", s.Label["thread"][0], " ", m.File, " ", m.BuildID)] += s.Value[0]
	}
	want := map[string]int64{
		"1 parent /none/parent aa": 2, "1 parent /none/plugin bb": 2, "1 renamed /none/plugin bb": 2,
		"2 :2 [unknown] ": 1, "2 parent /none/parent aa": 2, "2 child /none/child cc": 2, "2 renamed /none/plugin bb": 1,
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %v\nwant %v", got, want)
	}
}

func TestEveryFormOfARecordingIsTheSame(t *testing.T) {
	want := parsed(read(t, story().data)).String()
	for name, data := range map[string][]byte{"file": story().asFile(), "zstd": story().compressed(81), "newer zstd": story().compressed(83)} {
		if got := parsed(read(t, data)).String(); got != want {
			t.Errorf("as %s it is\n%s\nwant\n%s", name, got, want)
		}
	}
}

func TestSamplesHaveTimes(t *testing.T) {
	p := read(t, story().data)
	if got := p.Info().Duration.Microseconds(); got != 50 {
		t.Errorf("it lasts %d µs, want 50", got)
	}
	if got := cumulative(t, p, model.Query{Time: model.TimeRange{From: 10_000, To: 30_000}})[""]; got != 4 {
		t.Errorf("%d samples in the range, want 4", got)
	}
}

func TestAGzippedRecordingIsTheSame(t *testing.T) {
	plain := must(os.ReadFile(testinput.Path(t, "corpus/perf-data/callgraph-3.8.perf.data")))
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	must(w.Write(plain))
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	if parsed(read(t, packed.Bytes())).String() != parsed(read(t, plain)).String() {
		t.Error("they differ")
	}
}

func TestNewerCompressedRecordsAreRead(t *testing.T) {
	// Counted by inflating the records with the zstd program.
	for name, want := range map[string]int64{"compressed2.perf.data": 7, "compressed2-pipe.perf.data": 547} {
		p := open(t, testinput.Path(t, "corpus/perf-data/"+name))
		if got := cumulative(t, p, model.Query{})[""]; got != want || warns(p, "damaged") {
			t.Errorf("%s has %d samples, want %d; warnings %q", name, got, want, p.Info().Warnings)
		}
	}
}

func TestLostSamplesAreStated(t *testing.T) {
	wantWarning(t, open(t, testinput.Path(t, "corpus/perf-data/lost_samples-4.4.perf.data")), "perf lost 2 of 193 samples")

	// perf repeats at the end, without a time, what the kernel has reported.
	w := story()
	w.record(2, 0, words(0, 8), stamp(70_000, 1))
	w.record(13, 0, words(8), stamp(0, 0))
	wantWarning(t, read(t, w.data), "perf lost 8 of 20 samples (40.0%)")
}

func TestACutRecordingGivesWhatItHasAndSaysSo(t *testing.T) {
	for _, name := range []string{"group_desc-4.14.perf.data", "compressed2.perf.data"} {
		whole := must(os.ReadFile(testinput.Path(t, "corpus/perf-data/"+name)))
		all := cumulative(t, read(t, whole), model.Query{})[""]
		var last int64
		for size := 8; size < len(whole); size += 197 {
			p, err := engine.Read(t.Context(), "cut", bytes.NewReader(whole[:size]), engine.Options{})
			if err != nil {
				if last > 0 || !strings.Contains(err.Error(), "perf.data") {
					t.Fatalf("%s cut at %d: %v", name, size, err)
				}
				continue
			}
			got := cumulative(t, p, model.Query{})[""]
			if got < last || got < all && !warns(p, "cut short") {
				t.Fatalf("%s cut at %d has %d samples after %d, and warns %q", name, size, got, last, p.Info().Warnings)
			}
			last = got
		}
		if last != all {
			t.Errorf("%s has %d samples when its very end is cut, want %d", name, last, all)
		}
	}
}

func TestWhatCannotBeUnwoundIsMarked(t *testing.T) {
	w := newWriter(0xff0fff)
	w.mmap(1, 1, 0x1000, 0x1000, 0, "/none/server", "abcdef")
	w.rawSample(2, 1, 0x1100, []uint64{8: 0x1100, 19: 0}, make([]byte, 64))
	p := read(t, w.data)
	wantWarning(t, p, "In 1 of 1 sample (100%) the stack could not be followed")
	wantWarning(t, p, "for want of /none/server (not found)")
	if got := cumulative(t, p, model.Query{}); got["[unfinished stack]"] != 1 || got["[server]"] != 1 {
		t.Errorf("got %v", got)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(story().data)
	raw := newWriter(0xff0fff)
	raw.mmap(1, 1, 0x1000, 0x1000, 0, "//anon", "")
	raw.rawSample(2, 1, 0x1100, []uint64{6: 0x8000, 7: 0x8000, 8: 0x1100, 19: 0}, words(0x8010, 0x1200, 0, 0x1300))
	f.Add(raw.data)
	f.Add(story().asFile())
	waits := newScheduler(true, 0)
	waits.simulate(rand.New(rand.NewPCG(1, 1)), true)
	f.Add(slices.Concat(waits.data, bytes.Join(waits.records[:20], nil)))
	older, newer := simpleperfRecording(0)
	f.Add(older)
	f.Add(newer)
	f.Add(story().compressed(81))
	f.Add(story().compressed(83))
	f.Fuzz(func(t *testing.T, data []byte) {
		if !bytes.HasPrefix(data, []byte("PERFILE2")) {
			return
		}
		p, err := engine.Read(t.Context(), "fuzzed", bytes.NewReader(data), engine.Options{})
		if err == nil {
			parsed(p)
		} else if strings.Contains(err.Error(), "internal error") {
			t.Fatal(err)
		}
	})
}
