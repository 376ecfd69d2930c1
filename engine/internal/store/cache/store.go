// Package cache keeps files of checksummed sections in a folder, by key.
//
// Files are private to the user and replaced only by rename, so that any number
// of programs can share the folder. Every error means only that the cache
// cannot help this time.
package cache

import (
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/edsrzf/mmap-go"
	"github.com/zeebo/xxh3"

	"proflens/internal/version"
)

const (
	// DefaultLimit is the size that the folder is kept under.
	DefaultLimit = 4 << 30

	suffix     = ".baked"
	tempSuffix = ".baking"
	// abandoned is the age at which a half-written file has lost its writer.
	abandoned = time.Hour
)

// A Key names a file.
type Key [16]byte

// NewKey returns the key for some content in a format, such as "profile 1".
// Columns are stored as they lie in memory, so the architecture is part of it.
func NewKey(format, content string) Key {
	return xxh3.HashString128(fmt.Sprintf("%q %q %s %s", format, content, version.String(), runtime.GOARCH)).Bytes()
}

// A Store is a cache folder.
type Store struct {
	Dir string
	// Limit is in bytes; 0 means DefaultLimit.
	Limit int64
}

func (s Store) path(key Key) string { return filepath.Join(s.Dir, hex.EncodeToString(key[:])+suffix) }

// Open maps the file with a key.
func (s Store) Open(key Key) (*File, error) {
	path := s.path(key)
	if stat, err := os.Lstat(path); err != nil || !stat.Mode().IsRegular() {
		return nil, errors.Join(fs.ErrNotExist, err)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return nil, err
	}
	_ = os.Chtimes(path, time.Time{}, time.Now()) // marks it as recently used, where that is allowed
	return newFile(data, key)
}

// Write stores sections under a key, and evicts the least recently used files to make room.
func (s Store) Write(key Key, sections [][]byte) error {
	room := s.Limit
	if room == 0 {
		room = DefaultLimit
	}
	for _, section := range sections {
		room -= int64(len(section))
	}
	if room < 0 {
		return errors.New("it is larger than the whole cache")
	}
	if err := os.MkdirAll(s.Dir, 0o700); err != nil {
		return err
	}
	_ = s.evict(room) // Windows will not delete a file that some program has mapped
	temp, err := os.CreateTemp(s.Dir, "*"+tempSuffix)
	if err != nil {
		return err
	}
	// No Sync: what a crash leaves behind fails its checksums.
	err = errors.Join(writeFile(temp, key, sections), temp.Close())
	if err == nil {
		err = os.Rename(temp.Name(), s.path(key))
	}
	if err != nil {
		_ = os.Remove(temp.Name())
	}
	return err
}

// Remove deletes the file with a key, if it can.
func (s Store) Remove(key Key) { _ = os.Remove(s.path(key)) }

// Clear deletes the cache's files, and nothing else in the folder.
func (s Store) Clear() error {
	if err := s.evict(-1); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// evict deletes files until those left take no more than room.
func (s Store) evict(room int64) error {
	entries, err := os.ReadDir(s.Dir)
	var files []fs.FileInfo
	for _, entry := range entries {
		switch stat, err := entry.Info(); {
		case err != nil:
		case strings.HasSuffix(stat.Name(), suffix):
			files = append(files, stat)
		case strings.HasSuffix(stat.Name(), tempSuffix) && time.Since(stat.ModTime()) > abandoned:
			_ = os.Remove(filepath.Join(s.Dir, stat.Name()))
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, file := range files {
		room -= file.Size()
		if room < 0 {
			if failed := os.Remove(filepath.Join(s.Dir, file.Name())); !errors.Is(failed, fs.ErrNotExist) {
				err = errors.Join(err, failed)
			}
		}
	}
	return err
}
