package engine_test

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"

	"proflens/engine"
	"proflens/fixtures"
	"proflens/model"
)

// bakeable returns a small profile, padded by a comment to a size that is cached.
func bakeable(seed uint64) []byte {
	p := fixtures.Random(seed)
	p.Function[0].Name = "not UTF-8 \xff"
	p.Sample[0].Label = map[string][]string{"padding": {strings.Repeat("x", 8<<20)}}
	return fixtures.Bytes(p)
}

// A bakery is a profile's file, and a cache folder that holds it baked.
type bakery struct {
	path, baked string
	options     engine.Options
	want        []answers
}

var bakedQueries = []model.Query{{}, {Granularity: model.Lines, SampleType: "samples", TagRoots: []string{"thread"}}}

func newBakery(t testing.TB) *bakery {
	b := &bakery{path: saved(t, bakeable(3)), options: engine.Options{CacheDir: filepath.Join(t.TempDir(), "cache")}}
	t.Cleanup(runtime.GC) // unmaps the cache files, which Windows will not delete before
	p := b.open(t)
	b.want = b.answers(t, p)
	must(0, p.Bake(t.Context()))
	b.baked = must(filepath.Glob(filepath.Join(b.options.CacheDir, "*")))[0]
	return b
}

func (b *bakery) open(t testing.TB) *engine.Profile {
	return must(engine.Open(t.Context(), b.path, b.options))
}

func (b *bakery) answers(t testing.TB, p *engine.Profile) (all []answers) {
	for _, q := range bakedQueries {
		all = append(all, answer(t.Context(), engine.Analyze(p), q))
	}
	return all
}

func (b *bakery) check(t testing.TB, p *engine.Profile, when string) {
	t.Helper()
	if !reflect.DeepEqual(b.answers(t, p), b.want) || !bytes.Equal(pristine(p), must(os.ReadFile(b.path))) {
		t.Errorf("%s: the answers differ from those of the source file", when)
	}
}

// replace swaps the cache file by rename, as it may still be mapped.
func (b *bakery) replace(t testing.TB, data []byte) {
	if err := os.Rename(saved(t, data), b.baked); err != nil {
		t.Skipf("this system will not replace a mapped file: %v", err)
	}
}

func TestReopeningGoesByContent(t *testing.T) {
	b := newBakery(t)
	fresh := must(engine.Open(t.Context(), b.path, engine.Options{})).Info()
	b.path = saved(t, bakeable(3)) // the same content under another name
	p := b.open(t)
	b.check(t, p, "from the cache")
	got := p.Info()
	got.Path, got.Phases, fresh.FromCache = fresh.Path, fresh.Phases, true
	if !reflect.DeepEqual(got, fresh) {
		t.Errorf("from the cache, Info is\n%+v, want\n%+v", got, fresh)
	}
	if mode := must(os.Stat(b.baked)).Mode(); runtime.GOOS != "windows" && mode.Perm() != 0o600 {
		t.Errorf("the cache file has mode %v", mode)
	}

	modified := must(os.Stat(b.path)).ModTime()
	must(0, os.WriteFile(b.path, bytes.Replace(bakeable(3), []byte("main.go"), []byte("mein.go"), 1), 0o600))
	must(0, os.Chtimes(b.path, modified, modified))
	if b.open(t).Info().FromCache {
		t.Error("other content of the same name, size and time came from the cache")
	}
}

func TestSmallProfilesAreNotBaked(t *testing.T) {
	dir := t.TempDir()
	must(0, must(engine.Open(t.Context(), saved(t, fixtures.Bytes(fixtures.Random(1))), engine.Options{CacheDir: dir})).Bake(t.Context()))
	if files := must(os.ReadDir(dir)); len(files) > 0 {
		t.Errorf("the cache holds %v", files)
	}
}

func TestAForeignCacheFileIsNotUsed(t *testing.T) {
	b, other := newBakery(t), engine.Options{CacheDir: t.TempDir()}
	must(0, must(engine.Open(t.Context(), saved(t, bakeable(4)), other)).Bake(t.Context()))
	b.replace(t, must(os.ReadFile(must(filepath.Glob(filepath.Join(other.CacheDir, "*")))[0])))
	p := b.open(t)
	b.check(t, p, "with another profile's cache file")
	must(0, p.Bake(t.Context()))
	if p.Info().FromCache || !b.open(t).Info().FromCache {
		t.Error("the foreign file was used, or was not replaced")
	}
}

// FuzzBakedIndex overwrites or cuts a cache file anywhere, counting from either end.
func FuzzBakedIndex(f *testing.F) {
	b := newBakery(f)
	sound := must(os.ReadFile(b.baked))
	for _, at := range []int{0, 9, 24, 40, 600, 1500, 3000, 4000, 4 << 20, -1, -300, -1000, -2000, -3000} {
		f.Add(at, []byte("\xff\x01damage"), false)
	}
	f.Add(0, []byte{}, true)
	f.Add(-1, []byte{}, true)
	f.Fuzz(func(t *testing.T, at int, patch []byte, cut bool) {
		damaged := bytes.Clone(sound)
		at = (at%len(sound) + len(sound)) % len(sound)
		if n := copy(damaged[at:], patch); cut {
			damaged = damaged[:at+n]
		}
		b.replace(t, damaged)
		b.check(t, b.open(t), "with a damaged cache file")
	})
}

func TestAFaultOnAMappedPageFallsBackToTheSource(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows will not truncate a mapped file")
	}
	b := newBakery(t)
	used, unused, orphan := b.open(t), b.open(t), b.open(t)
	b.check(t, used, "before the fault")
	if err := os.Truncate(b.baked, 0); err != nil {
		t.Skipf("this system will not truncate a mapped file: %v", err)
	}
	b.check(t, used, "after its checksums had passed")
	b.check(t, unused, "before its checksums were checked")

	must(0, os.WriteFile(b.path, bakeable(4), 0o600))
	if _, err := engine.Analyze(orphan).Top(t.Context(), model.Query{}); !strings.Contains(errorText(err), "has changed") {
		t.Errorf("with the source file changed as well, the answer is %v", err)
	}
}

func TestACutWithinTheLastPageIsNoticed(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows will not truncate a mapped file")
	}
	b := newBakery(t)
	p := b.open(t)
	b.check(t, p, "before the cut")
	must(0, os.Truncate(b.baked, must(os.Stat(b.baked)).Size()-400))
	b.check(t, p, "with its last values reading as zeros")
}

func TestACacheThatCannotBeWrittenCostsOnlySpeed(t *testing.T) {
	b := newBakery(t)
	b.options.CacheDir = filepath.Join(b.path, "under-a-file")
	p := b.open(t)
	if p.Bake(t.Context()) == nil {
		t.Error("baking reports no error")
	}
	b.check(t, p, "without a cache folder")
}

func TestSeveralProgramsShareTheCache(t *testing.T) {
	b := newBakery(t)
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			_ = engine.ClearCache(b.options.CacheDir) // Windows may refuse, as it may the rename
			p := b.open(t)
			_ = p.Bake(t.Context())
			b.check(t, p, "while others write and clear")
			b.check(t, b.open(t), "reopened while others write and clear")
		})
	}
	wg.Wait()
}

func TestATrimmedProfileAnswersSavesAndBakesAsBefore(t *testing.T) {
	// A field that no reader knows, which only the pristine bytes keep.
	unknown := protowire.AppendBytes(protowire.AppendTag(nil, 99, protowire.BytesType), make([]byte, 9<<20))
	b := &bakery{path: saved(t, append(fixtures.Bytes(fixtures.Random(3)), unknown...)), options: engine.Options{CacheDir: t.TempDir()}}
	t.Cleanup(runtime.GC)
	p := b.open(t)
	b.want = b.answers(t, p)
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before := heap()
	p.Trim()
	if freed := before - heap(); freed < 8<<20 {
		t.Errorf("trimming has freed %d bytes", freed)
	}
	b.check(t, p, "trimmed")
	must(0, p.Bake(t.Context()))
	b.check(t, b.open(t), "baked after trimming")
}
