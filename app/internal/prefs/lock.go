package prefs

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"proflens/app/internal/filelock"
)

// lock keeps other copies of Proflens from changing the settings until unlock, or the end of this process.
func lock(path string) (unlock func(), err error) {
	const patience = 10 * time.Second
	if path == "" {
		return nil, errors.New("there is no folder for settings")
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	// The settings are replaced on every change, and so cannot carry the lock themselves.
	held, err := filelock.Acquire(path+".lock", filelock.Exclusive, patience)
	if err != nil {
		return nil, err
	}
	return held.Release, nil
}
