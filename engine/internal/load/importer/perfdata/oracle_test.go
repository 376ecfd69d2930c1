package perfdata_test

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"proflens/engine"
	"proflens/engine/internal/load/importer/perfdata"
	"proflens/internal/testinput"
)

// A shown is a sample as `perf script` shows it.
type shown struct {
	// outline has the thread and each frame's binary, with the function where that is the test's own program.
	// addresses say where in the binaries the frames are.
	outline   string
	addresses []uint64
}

// add takes an offset in a file, and an address as it is for any other code.
func (s *shown) add(binary, function string, addr uint64) {
	// perf renames modules, and knows of mappings of data, where only stray frame pointers lead.
	if !isFile(binary) {
		binary, addr = "other", 0
	}
	s.outline += " " + path.Base(binary)
	if path.Base(binary) == "work" {
		s.outline += ":" + function
	}
	s.addresses = append(s.addresses, addr)
}

func isFile(binary string) bool {
	return path.IsAbs(binary) && !strings.HasSuffix(binary, ".ko") && !strings.HasSuffix(binary, ".map") && !strings.HasPrefix(binary, "//")
}

// equal allows for the byte by which a return address is moved back into its call.
func (s shown) equal(ours shown) bool {
	return slices.EqualFunc(s.addresses, ours.addresses, func(a, b uint64) bool { return a-b+1 <= 2 })
}

var (
	headLine  = regexp.MustCompile(`^\s*(.*?) +(-?\d+)/(-?\d+) +(?:([0-9a-f]+) (.*) \((.*)\))?$`)
	frameLine = regexp.MustCompile(`^\t *([0-9a-f]+) (.*) \((.*)\)$`)
)

func parseScript(t *testing.T, text []byte) (samples []shown, chains bool) {
	for line := range strings.SplitSeq(string(text), "\n") {
		if m := frameLine.FindStringSubmatch(line); m != nil {
			chains = true
			// perf ends some unfinished stacks with the address -1.
			if m[1] != "ffffffffffffffff" {
				samples[len(samples)-1].add(m[3], m[2], must(strconv.ParseUint(m[1], 16, 64)))
			}
		} else if m := headLine.FindStringSubmatch(line); m != nil {
			s := shown{outline: fmt.Sprintf("%s %s/%s", m[1], m[2], m[3])}
			if m[4] != "" {
				s.add(m[6], m[5], must(strconv.ParseUint(m[4], 16, 64))%pageSize)
			}
			samples = append(samples, s)
		} else if line != "" {
			t.Fatalf("perf script wrote %q", line)
		}
	}
	return samples, chains
}

const pageSize = 4096

// show gives offsets in files where perf does, which is in call chains. Otherwise it gives
// offsets in pages, since a profile that is written out has one mapping for all processes.
func show(s *profile.Sample, chains bool) shown {
	result := shown{outline: fmt.Sprintf("%s %s/%s", s.Label["thread"][0], s.Label["pid"][0], s.Label["tid"][0])}
	for _, l := range s.Location {
		function := "[unknown]"
		if len(l.Line) > 0 {
			function = l.Line[len(l.Line)-1].Function.Name
		}
		switch m := l.Mapping; {
		case function == perfdata.Unfinished, l.Address == 1<<64-1:
		case chains:
			result.add(m.File, function, l.Address-m.Start+m.Offset)
		default:
			result.add(m.File, function, l.Address%pageSize)
		}
	}
	return result
}

// agree fails unless a profile has perf's number of samples, and 99% of them have perf's thread and stack.
func agree(t *testing.T, p *engine.Profile, file string, options ...string) {
	t.Helper()
	args := append(options, "script", "-f", "--no-inline", "-F", "comm,pid,tid,ip,sym,dso", "-i", file)
	theirs, chains := parseScript(t, run(t, "", "perf", args...))
	ours, total := map[string][]shown{}, 0
	for _, s := range parsed(p).Sample {
		if s.Value[0] == 0 { // wall time, which perf does not have
			continue
		}
		one := show(s, chains)
		for range s.Value[0] {
			ours[one.outline] = append(ours[one.outline], one)
			total++
		}
	}
	if total != len(theirs) || total == 0 {
		t.Fatalf("%d samples, and perf has %d", total, len(theirs))
	}
	var differing []shown
	for _, s := range theirs {
		if i := slices.IndexFunc(ours[s.outline], s.equal); i >= 0 {
			ours[s.outline] = slices.Delete(ours[s.outline], i, i+1)
		} else {
			differing = append(differing, s)
		}
	}
	t.Logf("%d of %d stacks are perf's", total-len(differing), total)
	if len(differing)*100 > total {
		t.Errorf("%d of %d differ", len(differing), total)
	}
	const most = 4
	left := slices.Concat(slices.Collect(maps.Values(ours))...)
	for i := range min(len(differing), most) {
		t.Logf("only we have %s %x", left[i].outline, left[i].addresses)
		t.Logf("only perf has %s %x", differing[i].outline, differing[i].addresses)
	}
}

func TestFreshRecordingsAgreeWithPerf(t *testing.T) {
	const clock = "-e cpu-clock -F 2000 "
	l := newLab(t)
	for _, c := range []struct{ name, compile, record string }{
		{"frame pointers", "-fno-omit-frame-pointer", clock + "-g"},
		{"no stacks", "", clock},
		{"two events", "", "-e cpu-clock,page-faults -F 2000 -g"},
		{"a group that its leader reads", "", "-e {cpu-clock,page-faults}:S -F 2000 -g"},
		{"a pipe", "", clock + "-g -o -"},
		{"compressed", "", clock + "-g -z"},
		{"a folder", "", clock + "-g --threads"},
		{"a compressed folder", "", clock + "-g --threads -z"},
		{"ids in the mappings, and switches", "", clock + "-g --buildid-mmap --switch-events"},
		{"DWARF", "-fomit-frame-pointer", clock + "--call-graph dwarf"},
		{"DWARF, compressed, in a pipe", "", clock + "--call-graph dwarf -z -o -"},
		{"DWARF at a fixed address", "-no-pie", clock + "--call-graph dwarf"},
	} {
		if c.compile != "" {
			l.build(c.compile)
		}
		t.Run(c.name, func(t *testing.T) {
			l := lab{t, l.dir}
			program := " ./work 60"
			if strings.Contains(c.record, "dwarf") {
				// perf's own unwinder loses its way after an exec.
				program = " ./work 200 stay"
			}
			file := l.record(c.record + program)
			agree(t, symbolize(t, open(t, file)), file, "--buildid-dir", l.path("cache"))
		})
	}
}

func TestTheCollectionAgreesWithPerf(t *testing.T) {
	need(t, "perf")
	for _, file := range testinput.Glob(t, "corpus/perf-data/*") {
		if !strings.Contains(file, "compressed2") { // which few versions of perf read
			t.Run(path.Base(file), func(t *testing.T) { agree(t, open(t, file), file) })
		}
	}
}
