package spool

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestPiecesComeBackFromMemoryAndFromTheFile(t *testing.T) {
	folder := t.TempDir()
	for temp, wantHeld := range map[string]int64{folder: 6 << 20, filepath.Join(folder, "missing"): 15 << 20} {
		t.Setenv("TMPDIR", temp)
		t.Setenv("TMP", temp)
		data := func(i int) []byte { return bytes.Repeat([]byte{byte(i), 1, 2}, 1<<20) }
		var s Spool
		var pieces []Piece
		for i := range 5 {
			pieces = append(pieces, s.Put(data(i)))
		}
		for i, p := range pieces {
			if got, err := p.Bytes(); err != nil || !bytes.Equal(got, data(i)) {
				t.Errorf("in %s, piece %d has changed: %v", temp, i, err)
			}
		}
		_ = s.file.Close()
		if left, _ := os.ReadDir(folder); s.held != wantHeld || len(left) > 0 {
			t.Errorf("in %s, %d bytes are in memory, want %d; the files %v are left", temp, s.held, wantHeld, left)
		}
	}
}
