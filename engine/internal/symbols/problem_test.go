package symbols_test

import (
	"path/filepath"
	"testing"
)

func TestOnlyAnotherBuildIsAMismatch(t *testing.T) {
	p := sweep(buildGo(t, "linux/amd64"), 4, "main.work")
	p.Mapping[0].BuildID = "0123456789"
	if got := resolve(t, request(p)).binaries[0]; !got.Mismatch {
		t.Errorf("another build is no mismatch: %+v", got)
	}
	p.Mapping[0].File = write(t, filepath.Join(t.TempDir(), "the build id does not match"), []byte("notes"))
	if got := resolve(t, request(p)).binaries[0]; got.Mismatch || got.Problem == "" {
		t.Errorf("a file's name made a mismatch: %+v", got)
	}
}
