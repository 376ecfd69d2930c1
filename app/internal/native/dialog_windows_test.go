package native

import (
	"slices"
	"testing"
	"unicode/utf16"
	"unsafe"
)

func TestSplitSelection(t *testing.T) {
	for buffer, want := range map[string][]string{
		"C:\\a b\\д.pprof\x00\x00stale":      {`C:\a b\д.pprof`},
		"C:\\\x00a.pprof\x00b.pb.gz\x00\x00": {`C:\a.pprof`, `C:\b.pb.gz`},
	} {
		if got := splitSelection(utf16.Encode([]rune(buffer))); !slices.Equal(got, want) {
			t.Errorf("%q gave %q, want %q", buffer, got, want)
		}
	}
}

func TestStructsHaveWindowsSizes(t *testing.T) {
	if open, browse := unsafe.Sizeof(openFileName{}), unsafe.Sizeof(browseInfo{}); open != 152 || browse != 64 {
		t.Errorf("OPENFILENAMEW has %d bytes and BROWSEINFOW %d, want 152 and 64", open, browse)
	}
}
