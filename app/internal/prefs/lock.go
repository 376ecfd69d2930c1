package prefs

import (
	"errors"
	"os"
	"path/filepath"
	"time"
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
	file, err := os.OpenFile(path+".lock", os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	unlock = func() { _ = file.Close() }
	for start := time.Now(); heldByAnother(file); time.Sleep(5 * time.Millisecond) {
		if time.Since(start) > patience {
			unlock()
			return nil, errors.New("another Proflens keeps them locked")
		}
	}
	return unlock, nil
}
