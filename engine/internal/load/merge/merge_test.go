package merge_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"proflens/engine"
	"proflens/fixtures"
	"proflens/internal/testinput"
	"proflens/model"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func read(t testing.TB, profiles ...*profile.Profile) (loaded []*engine.Profile) {
	for i, p := range profiles {
		loaded = append(loaded, must(engine.Read(t.Context(), fmt.Sprint("file", i+1), bytes.NewReader(fixtures.Bytes(p)), engine.Options{})))
	}
	return loaded
}

func parse(p *engine.Profile) *profile.Profile {
	var data bytes.Buffer
	must(p.WriteTo(&data))
	return must(profile.Parse(&data))
}

func merge(t *testing.T, profiles ...*profile.Profile) *profile.Profile {
	return parse(must(engine.Merge(t.Context(), read(t, profiles...), engine.MergeOptions{})))
}

// describe lists all that a profile says, without its ids.
func describe(p *profile.Profile) []string {
	facts := []string{fmt.Sprint("header ", p.DropFrames, p.KeepFrames, p.TimeNanos, p.DurationNanos, p.Period, p.Comments, p.DefaultSampleType)}
	for _, t := range p.SampleType {
		facts[0] += " " + t.Type + "/" + t.Unit
	}
	for _, s := range p.Sample {
		var text strings.Builder
		fmt.Fprint(&text, s.Value, s.Label, s.NumLabel)
		for _, key := range slices.Sorted(maps.Keys(s.NumUnit)) {
			text.WriteString(strings.Join(s.NumUnit[key], ""))
		}
		for _, l := range s.Location {
			fmt.Fprintf(&text, " | %x", l.Address)
			if l.Mapping != nil {
				fmt.Fprint(&text, " ", l.Mapping.File, l.Mapping.BuildID, l.Mapping.Start, l.Mapping.Offset)
			}
			for _, line := range l.Line {
				f := line.Function
				fmt.Fprint(&text, " ", f.Name, f.SystemName, f.Filename, f.StartLine, line.Line, line.Column)
			}
		}
		facts = append(facts, text.String())
	}
	slices.Sort(facts)
	return facts
}

func wantAsPprof(t *testing.T, profiles ...*profile.Profile) {
	t.Helper()
	got := describe(merge(t, profiles...))
	if err := profile.CompatibilizeSampleTypes(profiles); err != nil {
		t.Fatal(err)
	}
	want := describe(must(profile.Merge(profiles)))
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			t.Fatalf("got  %s\nwant %s", got[i], want[i])
		}
	}
	if len(got) != len(want) {
		t.Fatalf("%d samples, want %d", len(got)-1, len(want)-1)
	}
}

func TestRandomProfilesMergeAsInPprof(t *testing.T) {
	for seed := range uint64(200) {
		wantAsPprof(t, fixtures.Random(seed), fixtures.Random(seed+1), fixtures.Random(seed))
	}
}

func TestRealProfilesMergeAsInPprof(t *testing.T) {
	for _, pattern := range []string{"recordings/gperf-*", "recordings/go-*.cpu.*", "corpus/pprof/go-heap-parca.*", "corpus/pprof/go-cpu-profefe.*", "corpus/pprof/cpp-gperftools-*"} {
		t.Run(pattern, func(t *testing.T) {
			var profiles []*profile.Profile
			for _, path := range testinput.Glob(t, pattern) {
				profiles = append(profiles, must(profile.ParseData(must(os.ReadFile(path)))))
			}
			wantAsPprof(t, profiles...)
		})
	}
}

func TestLoadAddressesDoNotMatter(t *testing.T) {
	at := func(start uint64) *profile.Profile {
		p := fixtures.Stacks("a;b 5")
		p.Function, p.Mapping[0] = nil, &profile.Mapping{ID: 1, Start: start, Limit: start + 0x4000, File: "/bin/app", BuildID: "ab12"}
		for i, l := range p.Location {
			l.Line, l.Mapping, l.Address = nil, p.Mapping[0], start+uint64(0x10*(i+1))
		}
		return p
	}
	p := merge(t, at(0x550000), at(0x7f0000))
	if len(p.Sample) != 1 || p.Sample[0].Value[0] != 10 || len(p.Mapping) != 1 {
		t.Fatalf("got\n%s", p)
	}
	if leaf := p.Sample[0].Location[0]; leaf.Address-leaf.Mapping.Start != 0x10 || leaf.Mapping.BuildID != "ab12" || leaf.Mapping.HasFunctions {
		t.Errorf("the leaf can no longer be symbolized:\n%s", p)
	}
}

func withTypes(values []int64, types ...string) *profile.Profile {
	p := fixtures.Stacks("main;work 1")
	p.SampleType, p.Sample[0].Value = nil, values
	for _, t := range types {
		name, unit, _ := strings.Cut(t, "/")
		p.SampleType = append(p.SampleType, &profile.ValueType{Type: name, Unit: unit})
	}
	return p
}

func TestUnlikeTypesAndUnits(t *testing.T) {
	merged := must(engine.Merge(t.Context(), read(t,
		withTypes([]int64{1, 2, 3}, "samples/count", "cpu/milliseconds", "wall/seconds"),
		withTypes([]int64{500, 4}, "cpu/microseconds", "samples/count"),
	), engine.MergeOptions{}))
	info := merged.Info()
	if want := []model.SampleType{{Name: "samples", Unit: "count"}, {Name: "cpu", Unit: "microseconds"}}; !slices.Equal(info.SampleTypes, want) {
		t.Errorf("types %v", info.SampleTypes)
	}
	if got := parse(merged).Sample[0].Value; !slices.Equal(got, []int64{5, 2500}) {
		t.Errorf("values %v", got)
	}
	if len(info.Warnings) != 1 || !strings.Contains(info.Warnings[0], "wall") {
		t.Errorf("warnings %q", info.Warnings)
	}
}

func TestWhatCannotBeMerged(t *testing.T) {
	cpu, huge := withTypes([]int64{1}, "cpu/nanoseconds"), withTypes([]int64{1 << 62}, "cpu/nanoseconds")
	for want, profiles := range map[string][]*profile.Profile{
		"file1 has cpu/nanoseconds; file2 has space/bytes": {cpu, withTypes([]int64{1}, "space/bytes"), cpu},
		"file2 has cpu/count":                              {cpu, withTypes([]int64{1}, "cpu/count")},
		"more than a 64-bit integer":                       {huge, huge},
		`"cpu" add up to more`:                             {cpu, withTypes([]int64{1 << 40}, "cpu/seconds")},
		"nothing to merge":                                 nil,
	} {
		if _, err := engine.Merge(t.Context(), read(t, profiles...), engine.MergeOptions{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := engine.Merge(ctx, read(t, cpu, cpu), engine.MergeOptions{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestOneProfileIsNotMerged(t *testing.T) {
	one := read(t, fixtures.Stacks("a 1\na 2"))
	if must(engine.Merge(t.Context(), one, engine.MergeOptions{})) != one[0] {
		t.Error("got another profile")
	}
}

func folder(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestSourceTagTellsFilesOfOneNameApart(t *testing.T) {
	dir := folder(t, map[string]string{"east/cpu": "a;b 1", "west/cpu": "a;b 2", "other": "a;b 4"})
	var profiles []*engine.Profile
	for _, name := range []string{"east/cpu", "west/cpu", "other"} {
		profiles = append(profiles, must(engine.Open(t.Context(), filepath.Join(dir, name), engine.Options{})))
	}
	got := map[string]int64{}
	for _, s := range parse(must(engine.Merge(t.Context(), profiles, engine.MergeOptions{SourceTag: true}))).Sample {
		got[filepath.ToSlash(s.Label["source"][0])] = s.Value[0]
	}
	if !maps.Equal(got, map[string]int64{"east/cpu": 1, "west/cpu": 2, "other": 4}) {
		t.Errorf("got %v", got)
	}
}

func TestListFolder(t *testing.T) {
	dir := folder(t, map[string]string{
		"b": string(fixtures.Bytes(fixtures.Stacks("a 1"))), "a.txt": "main;work 3\n", "failed.pprof": "404 page not found\n",
		"README.md": "Profiles of the load test.\n", "server": "\x7fELF\x02\x01\x01\x00", "empty": "", ".hidden": "a;b 1", "old/c": "a;b 1",
	})
	want := []string{filepath.Join(dir, "a.txt"), filepath.Join(dir, "b"), filepath.Join(dir, "failed.pprof")}
	if got := must(engine.ListFolder(dir)); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
	if _, err := engine.ListFolder(t.TempDir()); err == nil || !strings.Contains(err.Error(), "no profiles") {
		t.Errorf("got %v", err)
	}
}

func TestSides(t *testing.T) {
	base, changed, err := must(engine.Read(t.Context(), "d", strings.NewReader("main;a 1 2\nmain;b 3 0\n"), engine.Options{})).Sides(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	diff := must(must(engine.Compare(t.Context(), []*engine.Profile{base}, []*engine.Profile{changed})).Diff(t.Context(), model.Query{}))
	if diff.Base.Total != 4 || diff.Total != 2 || base.Info().Name != "d (base)" {
		t.Errorf("%s: %+v", base.Info().Name, diff.Header)
	}
	base, changed, err = changed.Sides(t.Context())
	if base != nil || changed != nil || err != nil {
		t.Error("a side has sides")
	}
}

func BenchmarkMerge(b *testing.B) {
	p := fixtures.Generate(fixtures.Shape{Samples: 200_000, Functions: 40_000})
	b.Run("proflens", func(b *testing.B) {
		profiles := read(b, p, p)
		for b.Loop() {
			must(engine.Merge(b.Context(), profiles, engine.MergeOptions{}))
		}
	})
	b.Run("pprof", func(b *testing.B) {
		profiles := []*profile.Profile{p.Copy(), p.Copy()}
		for b.Loop() {
			must(profile.Merge(profiles))
		}
	})
}
