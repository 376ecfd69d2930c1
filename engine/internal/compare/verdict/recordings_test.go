package verdict_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"proflens/engine"
	"proflens/internal/testinput"
	"proflens/model"
)

func open(t *testing.T, path string) []*engine.Profile {
	t.Helper()
	p, err := engine.Open(t.Context(), path, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return []*engine.Profile{p}
}

func TestRecordingsWithAKnownTruth(t *testing.T) {
	for _, c := range []struct{ files, sampleType, culprit string }{
		{"gperf-%s.pb.gz", "", "net::validateHeader"},
		{"perf-%s.txt.gz", "", "net::validateHeader"},
		{"go-%s.heap.pb.gz", "", "main.checkToken"},
		{"go-%s.heap.pb.gz", "alloc_space", "main.checkToken"},
		{"go-%s.cpu.pb.gz", "", ""}, // too few samples to tell
	} {
		t.Run(c.files+c.sampleType, func(t *testing.T) {
			run := func(name string) []*engine.Profile {
				return open(t, testinput.Path(t, "recordings/"+fmt.Sprintf(c.files, name)))
			}
			want := func(base, changed []*engine.Profile, sign string) {
				t.Helper()
				v := diffOf(t, base, changed, model.Query{SampleType: c.sampleType}).Verdict
				findings := ""
				if sign != "" && c.culprit != "" {
					findings = sign + c.culprit
				}
				if named(v.Findings) != findings || c.culprit == "" && v.Outcome != model.TooFewSamples {
					t.Errorf("%s against %s: %s", base[0].Info().Name, changed[0].Info().Name, v.Sentence)
				}
			}
			same, slower := [][]*engine.Profile{run("v1"), run("v1-again"), run("v1-long")}, run("v2")
			var all []*engine.Profile
			for i, base := range same {
				want(base, same[(i+1)%3], "")
				want(base, same[(i+2)%3], "")
				want(base, slower, "+")
				want(slower, base, "-")
				all = append(all, base...)
			}
			want(all, slower, "+")
			want(all[:2], all[2:], "")
		})
	}
}

// The reference profile's generator, at a tenth of the size. Its records hold
// random counts, so they vary four times as much as counting explains.
func TestReferenceProfile(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil && runtime.GOOS == "windows" {
		t.Skip("needs Go, which is missing under wine")
	}
	tools, dir := testinput.Path(t, "tools"), t.TempDir()
	generator := filepath.Join(dir, "genprofile.exe")
	build := exec.CommandContext(t.Context(), "go", "build", "-o", generator, "./genprofile")
	build.Dir = tools
	if build.Run() != nil {
		t.Fatal("the generator does not build")
	}
	run := func(args ...string) []*engine.Profile {
		path := filepath.Join(dir, fmt.Sprint(len(args)))
		args = append(args, "-raw", "-samples=20000", "-functions=6000", "-o", path)
		if out, err := exec.CommandContext(t.Context(), generator, args...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		return open(t, path)
	}
	base := run()
	if v := diffOf(t, base, run("-run=2"), model.Query{}).Verdict; v.Outcome != model.NoChange {
		t.Errorf("unchanged: %s", v.Sentence)
	}
	if v := diffOf(t, base, run("-run=2", "-regress"), model.Query{}).Verdict; named(v.Findings) != "+acme::codec::Frame::Checksum" {
		t.Errorf("regressed: %s", v.Sentence)
	}
}

func TestEveryRealProfileIsTheSameAsItself(t *testing.T) {
	for _, path := range testinput.Glob(t, "corpus/pprof/*") {
		p := open(t, path)
		a := compare(t, p, p)
		for position, sampleType := range p[0].Info().SampleTypes {
			d, err := a.Diff(t.Context(), model.Query{SampleType: fmt.Sprint(position)})
			if v := d.Verdict; err != nil || v.Scale != 1 || v.Outcome != model.NoChange && v.Outcome != model.NotTested && d.Total > 0 {
				t.Errorf("%s, %s: %+v (%v)", filepath.Base(path), sampleType.Name, v, err)
			}
		}
	}
}
