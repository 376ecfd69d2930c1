package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"sync"
)

const temporaryPrefix = ".proflens-"

// IsTemporary reports whether a name is that of a file being written. A process that is killed leaves its own behind.
func IsTemporary(name string) bool { return strings.HasPrefix(name, temporaryPrefix) }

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
func begin(path string, perm fs.FileMode) (*os.File, error) {
	unfinished.Lock()
	defer unfinished.Unlock()
	if unfinished.abandoned {
		return nil, errors.New("the program is ending")
	}
	// Not os.CreateTemp, whose files only their owner can read.
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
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
