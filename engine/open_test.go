package engine_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"

	"proflens/engine"
	"proflens/fixtures"
	"proflens/internal/testinput"
	"proflens/model"
)

func packed(data []byte, formats ...string) []byte {
	for _, format := range formats {
		var b bytes.Buffer
		w := map[string]io.WriteCloser{"gzip": gzip.NewWriter(&b), "zstd": must(zstd.NewWriter(&b)), "lz4": lz4.NewWriter(&b)}[format]
		must(w.Write(data))
		must(0, w.Close())
		data = b.Bytes()
	}
	return data
}

func pristine(p *engine.Profile) []byte {
	var b bytes.Buffer
	must(p.WriteTo(&b))
	return b.Bytes()
}

func TestEveryCompressionGivesTheBytesBack(t *testing.T) {
	data := fixtures.Bytes(fixtures.Generate(fixtures.Shape{Samples: 9000})) // several steps of the reader
	for _, formats := range [][]string{nil, {"gzip"}, {"zstd"}, {"lz4"}, {"gzip", "gzip"}, {"zstd", "gzip"}} {
		file := packed(data, formats...)
		if !bytes.Equal(pristine(must(engine.Open(t.Context(), saved(t, file), engine.Options{}))), data) {
			t.Errorf("%v: a file gives other bytes", formats)
		}
		if !bytes.Equal(pristine(must(engine.Read(t.Context(), "stream", iotest.HalfReader(bytes.NewReader(file)), engine.Options{}))), data) {
			t.Errorf("%v: a stream gives other bytes", formats)
		}
		if _, err := engine.Open(t.Context(), saved(t, file[:len(file)/2]), engine.Options{}); err == nil || !strings.Contains(err.Error(), "truncated") {
			t.Errorf("%v: half a file gives %v", formats, err)
		}
	}
}

func TestOddFilesEqualTheCleanOne(t *testing.T) {
	top := func(path string) []figure {
		return figures(must(engine.Analyze(must(engine.Open(t.Context(), path, engine.Options{}))).Top(t.Context(), model.Query{})))
	}
	want := top(testinput.Path(t, "odd-files/same/clean.pb.gz"))
	for _, path := range testinput.Glob(t, "odd-files/same/*") {
		if got := top(path); len(got) == 0 || !slices.Equal(got, want) {
			t.Errorf("%s gives %v, want %v", filepath.Base(path), got, want)
		}
	}
}

func TestOddFilesAreRefusedWithTheCause(t *testing.T) {
	causes := map[string]string{
		"empty-inside-gzip": "empty", "empty": "empty", "function-id-dangling": "function id", "function-id-duplicate": "duplicate function id",
		"gzip-checksum-wrong": "checksum", "html-error-page": "HTML", "location-id-dangling": "location id", "powershell-utf16": "PowerShell",
		"sample-types-missing": "no sample types", "string-index-out-of-range": "out of range", "sum-overflows-int64": "overflows",
		"text-error-page": "text", "truncated-gzip": "truncated", "truncated-protobuf": "truncated", "value-count-mismatch": "values",
		"concatenated": "concatenated", "concatenated-without-time": "concatenated",
	}
	for _, path := range slices.Concat(testinput.Glob(t, "odd-files/refuse/*"), testinput.Glob(t, "odd-files/warn-or-refuse/*")) {
		name, _, _ := strings.Cut(filepath.Base(path), ".")
		p, err := engine.Open(t.Context(), path, engine.Options{})
		if cause, refused := causes[name]; !refused && strings.Contains(path, "warn-or-refuse") {
			if err != nil || len(p.Info().Warnings) == 0 {
				t.Errorf("%s gives no warning (%v)", name, err)
			}
		} else if why, named := strings.CutPrefix(errorText(err), path+": "); !named || !strings.Contains(why, cause) {
			t.Errorf("%s gives %v, want its name and %q", name, err, cause)
		}
	}
}

func errorText(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}

// endless repeats a pattern for ever.
type endless struct {
	block []byte
	at    int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.block[e.at:])
	e.at = (e.at + n) % len(e.block)
	return n, nil
}

func TestEndlessInputMeetsALimit(t *testing.T) {
	for _, c := range []struct{ head, pattern, want string }{
		{"", "\x12\x00", "limit of 8,000,000 samples without a stack"},
		{"\x0a\x00\x32\xff\xff\xff\xff\x3f", "a", "limit of 67,108,864 bytes in one record"},
		{"\x0a\x00", "\x48\x01", "limit of 1,000,000 mappings, comments or unknown records"},
		{"", "\x12\x04\x08\x01\x10\x01", "or of under 16 bytes"},
		{"\x0a\x00", "\x32\x00", "limit of 8,000,000 empty strings"},
		{"", "\x0a\x00", "limit of 1,000 sample types"},
		{"", "\x00", "limit of 4,194,304 bytes of zeros"},
	} {
		r := io.MultiReader(strings.NewReader(c.head), &endless{block: bytes.Repeat([]byte(c.pattern), 1<<16)})
		if _, err := engine.Read(t.Context(), "bomb", r, engine.Options{}); !strings.Contains(errorText(err), c.want) {
			t.Errorf("%q for ever gives %v, want %q", c.pattern, err, c.want)
		}
	}
}

func TestSmallFilesThatWouldMultiplyMeetALimit(t *testing.T) {
	for stacks, want := range map[string]string{
		strings.Repeat(strings.Repeat("f+", 1000)+"g;", 1000) + "leaf 1": "limit of 1,000,000 frames in one stack",
		"main 1" + strings.Repeat(" key=value", 1001):                    "limit of 1,000 labels on one sample",
	} {
		_, err := engine.Read(t.Context(), "bomb", bytes.NewReader(fixtures.Bytes(fixtures.Stacks(stacks))), engine.Options{})
		if !strings.Contains(errorText(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestLoadingReportsProgressAndCanBeCancelled(t *testing.T) {
	data := fixtures.Bytes(fixtures.Generate(fixtures.Shape{Samples: 9000}))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var last model.Progress
	_, err := engine.Open(ctx, saved(t, data), engine.Options{Progress: func(p model.Progress) { last = p; cancel() }})
	if !errors.Is(err, context.Canceled) || last.Done == 0 || last.Done >= last.Size || last.Size != int64(len(data)) {
		t.Errorf("cancelling at %+v gives %v", last, err)
	}
	if _, err := analyzed(t, fixtures.Stacks("a 1")).Top(ctx, model.Query{}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled query gives %v", err)
	}
}

// answers holds one of each report.
type answers struct {
	top     model.Top
	tags    model.Tags
	pools   model.Pools
	details model.Details
	flame   []string
}

func answer(ctx context.Context, a *engine.Analysis, q model.Query) answers {
	all := answers{top: must(a.Top(ctx, q)), tags: must(a.Tags(ctx, q)), pools: must(a.Pools(ctx, q)), details: must(a.Details(ctx, q, "f1"))}
	for _, box := range must(must(a.Tree(ctx, q, model.TreeOptions{})).Layout(ctx, model.Viewport{To: 1, Pixels: 200})).Boxes {
		all.flame = append(all.flame, box.Name)
	}
	return all
}

func TestQueriesDisturbNeitherTheBytesNorEachOther(t *testing.T) {
	for seed := range uint64(8) {
		p, random := fixtures.Random(seed), rand.New(rand.NewPCG(seed, 1))
		for len(p.Sample) < 9000 && seed == 0 { // one is large enough to be split across cores
			p.Sample = append(p.Sample, p.Sample...)
		}
		shared := loaded(t, p)
		a := engine.Analyze(shared)
		var wg sync.WaitGroup
		for i := range 12 {
			q := randomQuery(random)
			q.ShortNames, q.HideRuntime, q.FoldRecursion = i%2 == 0, i%3 == 0, i%5 == 0
			fresh := answer(t.Context(), analyzed(t, p), q)
			for range 2 {
				wg.Go(func() {
					if !reflect.DeepEqual(answer(t.Context(), a, q), fresh) {
						t.Errorf("seed %d, %v: the answer differs from that of a fresh load", seed, q.Args())
					}
				})
			}
		}
		wg.Wait()
		if !bytes.Equal(pristine(shared), fixtures.Bytes(p)) {
			t.Errorf("seed %d: the bytes changed", seed)
		}
	}
}
