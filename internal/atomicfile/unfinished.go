package atomicfile

import (
	"errors"
	"os"
	"sync"
)

// unfinished has the temporary files that are being written.
var unfinished = struct {
	sync.Mutex
	files     map[*os.File]bool
	abandoned bool
}{files: map[*os.File]bool{}}

// Abandon deletes what is being written, and fails every later Write. It is for a process about to end.
func Abandon() {
	unfinished.Lock()
	defer unfinished.Unlock()
	unfinished.abandoned = true
	for f := range unfinished.files {
		discard(f)
	}
}

func discard(f *os.File) {
	_ = f.Close() // Windows deletes no open file
	_ = os.Remove(f.Name())
}

// begin creates a temporary file. Follow with forget.
func begin(path string) (*os.File, error) {
	unfinished.Lock()
	defer unfinished.Unlock()
	if unfinished.abandoned {
		return nil, errors.New("the program is ending")
	}
	// Not os.CreateTemp, whose files only their owner can read.
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err == nil {
		unfinished.files[f] = true
	}
	return f, cause(err)
}

func forget(f *os.File) {
	unfinished.Lock()
	defer unfinished.Unlock()
	delete(unfinished.files, f)
}
