package symbols_test

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/google/pprof/profile"
)

func resolveCached(t *testing.T, p *profile.Profile, cache string, paths ...string) outcome {
	t.Helper()
	r := request(p, paths...)
	r.CacheDir = cache
	return resolve(t, r)
}

func bakedFile(t *testing.T, cache string) string {
	t.Helper()
	files := must(filepath.Glob(filepath.Join(cache, "*")))
	if len(files) != 1 {
		t.Fatalf("the cache holds %v", files)
	}
	return files[0]
}

func TestABakedTableGrowsAndOutlivesItsBinary(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot replace a file that is still mapped")
	}
	for _, binary := range []string{buildGo(t, "linux/amd64"), withoutGoTable(t, buildGo(t, "linux/amd64"))} {
		path, cache := copyFile(t, binary, filepath.Join(t.TempDir(), "work")), t.TempDir()
		first, second := sweep(path, 4, "main.work"), sweep(path, 4, "runtime.mallocgc")
		wantFirst, wantSecond := resolve(t, request(first)), resolve(t, request(second))
		resolveCached(t, first, cache).same(t, wantFirst)
		resolveCached(t, second, cache).same(t, wantSecond)

		before := must(os.Stat(bakedFile(t, cache)))
		resolveCached(t, first, cache).same(t, wantFirst)
		if !os.SameFile(before, must(os.Stat(bakedFile(t, cache)))) {
			t.Error("the table was baked again, with nothing new")
		}

		write(t, path, must(os.ReadFile(buildGo(t, "linux/amd64", "-ldflags=-s -w"))))
		resolveCached(t, first, cache).same(t, wantFirst)
		resolveCached(t, second, cache).same(t, wantSecond)
	}
}

func TestADebugFileThatArrivesLaterIsUsed(t *testing.T) {
	dir, cache := buildCPP(t, ""), t.TempDir()
	p := sweepServer(dir)
	want := resolve(t, request(p))
	debug := split(t, dir)
	resolveCached(t, p, cache).bare(t, "is stripped")
	resolveCached(t, p, cache, debug).same(t, want)
	resolveCached(t, p, cache).same(t, want)
}

func TestABadCacheFileGivesNoWrongName(t *testing.T) {
	dir, cache, other := buildCPP(t, ""), t.TempDir(), t.TempDir()
	p := sweepServer(dir)
	want := resolveCached(t, p, cache)
	resolveCached(t, sweepCodec(dir), other)
	path := bakedFile(t, cache)
	good := must(os.ReadFile(path))

	bad := [][]byte{nil, good[:len(good)/2], must(os.ReadFile(bakedFile(t, other)))}
	for at := 0; at < len(good); at += 61 {
		flipped := append([]byte(nil), good...)
		flipped[at] ^= 1
		bad = append(bad, flipped)
	}
	for _, data := range bad {
		write(t, path, data)
		resolveCached(t, p, cache).same(t, want)
	}

	// A file where the folder should be stands for any cache that cannot be written.
	resolveCached(t, p, filepath.Join(path, "cache")).same(t, want)
}

func TestBuildsWithOneFixedIDDoNotShareATable(t *testing.T) {
	dir, cache := buildCPP(t, "-Wl,--build-id=0x1234567890"), t.TempDir()
	resolveCached(t, sweepServer(dir), cache).has(t, serve)
	resolveCached(t, sweepCodec(dir), cache).has(t, scramble)

	cache = t.TempDir()
	resolveCached(t, sweep(buildGo(t, "linux/amd64", "-ldflags=-buildid=redacted"), 4, "main.work"), cache).has(t, work)
	if files := must(os.ReadDir(cache)); len(files) > 0 {
		t.Errorf("baked %v", files)
	}
}
