package importer

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"proflens/engine/internal/load/importer/format"
	"proflens/engine/internal/load/inflate"
	"proflens/engine/internal/store/events"
)

var errNotClaimed = errors.New("not claimed")

func convert(ctx context.Context, r io.Reader) (Result, error) {
	buffered := bufio.NewReaderSize(r, HeadSize)
	if head, _ := buffered.Peek(HeadSize); !Claims(head) {
		return Result{}, errNotClaimed
	}
	return Convert(ctx, buffered, format.Place{})
}

// An imported is a Result as pprof reads it.
type imported struct {
	*profile.Profile
	Result
	t *testing.T
}

func load(t *testing.T, input string) imported {
	t.Helper()
	result, err := convert(t.Context(), strings.NewReader(input))
	if err != nil {
		t.Fatal(err)
	}
	p, err := profile.ParseData(result.Data)
	if err != nil {
		t.Fatalf("pprof cannot read the result: %v", err)
	}
	if result.Events != nil {
		p.Sample = spelledOut(p.Sample, result.Events)
	}
	return imported{p, result, t}
}

// spelledOut gives each event a sample of its own, with its time and its duration as labels.
func spelledOut(samples []*profile.Sample, table *events.Table) (all []*profile.Sample) {
	units := map[string][]string{"time": {"nanoseconds"}, "duration": {"nanoseconds"}}
	for event, position := range table.Samples {
		s := *samples[position]
		s.Value = nil
		for _, weights := range table.Weights {
			s.Value = append(s.Value, weights.Of(event, position))
		}
		numbers := map[string][]int64{"time": {table.Times[event]}, "duration": {table.Duration(event)}}
		maps.Copy(numbers, s.NumLabel)
		s.NumLabel = numbers
		if len(s.NumUnit) == 0 {
			s.NumUnit = units
		} else {
			s.NumUnit = maps.Clone(s.NumUnit)
			maps.Copy(s.NumUnit, units)
		}
		all = append(all, &s)
	}
	for position, s := range samples {
		if table.Counts[position] == 0 && slices.ContainsFunc(s.Value, func(v int64) bool { return v != 0 }) {
			all = append(all, s)
		}
	}
	return all
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	r, err := inflate.Open(bytes.NewReader(data), HeadSize)
	if err != nil {
		t.Fatal(err)
	}
	data, _ = io.ReadAll(r) // some files are damaged on purpose
	return string(data)
}

// sums adds up a sample type by a key made from each sample.
func (p imported) sums(sampleType string, key func(*profile.Sample) string) map[string]int64 {
	p.t.Helper()
	column, err := p.SampleIndexByName(sampleType)
	if err != nil {
		p.t.Fatal(err)
	}
	sums := map[string]int64{}
	for _, s := range p.Sample {
		if s.Value[column] != 0 {
			sums[key(s)] += s.Value[column]
		}
	}
	return sums
}

func (p imported) total(sampleType string) int64 {
	p.t.Helper()
	return p.sums(sampleType, func(*profile.Sample) string { return "" })[""]
}

// stack writes a sample's frames from the root, with a plus before each inlined one.
func stack(s *profile.Sample) string {
	var locations []string
	for _, l := range slices.Backward(s.Location) {
		var names []string
		for _, line := range slices.Backward(l.Line) {
			names = append(names, line.Function.Name)
		}
		switch {
		case len(names) > 0:
		case l.Mapping != nil:
			names = []string{"[" + l.Mapping.File[strings.LastIndexByte(l.Mapping.File, '/')+1:] + "]"}
		default:
			names = []string{"[unknown]"}
		}
		locations = append(locations, strings.Join(names, "+"))
	}
	return strings.Join(locations, ";")
}

func tag(key string) func(*profile.Sample) string {
	return func(s *profile.Sample) string {
		if numbers := s.NumLabel[key]; len(numbers) > 0 {
			return strings.TrimSpace(fmt.Sprint(numbers[0], " ", strings.Join(s.NumUnit[key], "")))
		}
		return strings.Join(s.Label[key], ",")
	}
}

type sums = map[string]int64

func (p imported) want(sampleType string, key func(*profile.Sample) string, want sums) {
	p.t.Helper()
	got := p.sums(sampleType, key)
	if maps.Equal(got, want) {
		return
	}
	for k, v := range want {
		if got[k] != v {
			p.t.Errorf("%s of %q: got %d, want %d", sampleType, k, got[k], v)
		}
	}
	for k, v := range got {
		if _, ok := want[k]; !ok {
			p.t.Errorf("%s of %q: got %d, want none", sampleType, k, v)
		}
	}
}

func (p imported) wantTypes(want string) {
	p.t.Helper()
	var got []string
	for _, t := range p.SampleType {
		got = append(got, t.Type+"/"+t.Unit)
	}
	if strings.Join(got, " ") != want {
		p.t.Errorf("sample types: got %v, want %s", got, want)
	}
}

// wantWarnings takes the start of each.
func (p imported) wantWarnings(want ...string) {
	p.t.Helper()
	if !slices.EqualFunc(p.Warnings, want, strings.HasPrefix) {
		p.t.Errorf("warnings: got %q, want %q", p.Warnings, want)
	}
}

func wantError(t *testing.T, input io.Reader, want string) {
	t.Helper()
	if _, err := convert(t.Context(), input); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want one with %q", err, want)
	}
}

// endless repeats a text.
type endless struct {
	text string
	at   int
}

func repeating(start, text string) io.Reader {
	return io.MultiReader(strings.NewReader(start), &endless{text: strings.Repeat(text, 1+4096/len(text))})
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.at:])
	e.at = (e.at + n) % len(e.text)
	return n, nil
}
