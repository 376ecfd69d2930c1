package engine_test

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"proflens/engine"
	"proflens/engine/internal/load/limits"
	"proflens/engine/internal/support/memory"
	"proflens/fixtures"
)

// inflating returns a small profile that is followed by so many blocks of strings, with each part a frame of zstd.
func inflating(blocks int) (compressed, head, block []byte) {
	z := must(zstd.NewWriter(nil))
	head, block = fixtures.Bytes(fixtures.Stacks("main;work 3")), bytes.Repeat([]byte("\x32\xfd\x07"+strings.Repeat("a", 1021)), 4<<10)
	return slices.Concat(z.EncodeAll(head, nil), bytes.Repeat(z.EncodeAll(block, nil), blocks)), head, block
}

// asFileAndStream opens data both ways.
func asFileAndStream(t *testing.T, data []byte, check func(p *engine.Profile, err error, allocated uint64)) {
	path := filepath.Join(t.TempDir(), "profile")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, open := range []func() (*engine.Profile, error){
		func() (*engine.Profile, error) { return engine.Open(t.Context(), path, engine.Options{}) },
		func() (*engine.Profile, error) {
			return engine.Read(t.Context(), "stream", bytes.NewReader(data), engine.Options{})
		},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		p, err := open()
		runtime.ReadMemStats(&after)
		check(p, err, after.TotalAlloc-before.TotalAlloc)
	}
}

func TestAFileThatInflatesPastTheLimitIsRefusedWithoutBeingHeld(t *testing.T) {
	data, _, _ := inflating(1100)
	asFileAndStream(t, data, func(_ *engine.Profile, err error, allocated uint64) {
		_, smallMachine := errors.AsType[memory.Error](err)
		if !errors.Is(err, limits.Error{Limit: limits.Size}) && !smallMachine || allocated > 300<<20 {
			t.Errorf("got %v after %d MB", err, allocated>>20)
		}
	})
}

func TestAFileThatIsMeasuredFirstOpensWhole(t *testing.T) {
	const blocks = 20
	data, head, block := inflating(blocks)
	want := sha256.Sum256(slices.Concat(head, bytes.Repeat(block, blocks)))
	asFileAndStream(t, data, func(p *engine.Profile, err error, _ uint64) {
		if err != nil {
			t.Fatal(err)
		}
		got := sha256.New()
		if must(p.WriteTo(got)); !bytes.Equal(got.Sum(nil), want[:]) {
			t.Error("the bytes differ")
		}
	})
	asFileAndStream(t, data[:len(data)-5], func(_ *engine.Profile, err error, _ uint64) {
		if err == nil || !strings.Contains(err.Error(), "truncated") {
			t.Errorf("a cut one gives %v", err)
		}
	})
}
