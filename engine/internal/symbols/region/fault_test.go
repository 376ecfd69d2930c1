//go:build unix

package region

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"unsafe"

	"github.com/edsrzf/mmap-go"

	"proflens/engine/internal/support/parallel"
)

func TestAMappedTableWhoseFileIsCutGivesAnError(t *testing.T) {
	const regions = 1 << 12
	file, err := os.Create(filepath.Join(t.TempDir(), "table"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if err := file.Truncate(8 * regions); err != nil {
		t.Fatal(err)
	}
	data, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = data.Unmap() }()
	table := Table{Starts: unsafe.Slice((*uint64)(unsafe.Pointer(&data[0])), regions), Values: make([]uint32, regions)}
	if err := file.Truncate(0); err != nil {
		t.Fatal(err)
	}
	if _, err := table.FindAll(make([]uint64, 100_000)); !errors.Is(err, parallel.ErrPanic) {
		t.Errorf("got %v, want the fault as an error", err)
	}
}
