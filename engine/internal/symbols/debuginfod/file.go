package debuginfod

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"proflens/engine/internal/load/fetch"
)

// A Kind is one of the things that a server has for a build, by its name in the protocol.
type Kind string

// The kinds.
const (
	Debug      Kind = "debuginfo"
	Executable Kind = "executable"
	Source     Kind = "source"
)

// A File is what to ask for.
type File struct {
	Kind Kind
	// ID is a GNU build id, in lower case.
	ID string
	// Path is the binary's, or for Source that of the source file as the compiler recorded it.
	Path string
	// Check, if set, fails for a file that is not the one asked for.
	Check func(path string) error
}

// valid keeps an id from a profile from being anything but one part of a path.
func (f File) valid() bool {
	const longestID = 64
	raw, err := hex.DecodeString(f.ID)
	return err == nil && len(raw) > 0 && len(raw) <= longestID && (f.Kind != Source || path.IsAbs(f.Path))
}

func (f File) check(path string) error {
	switch {
	case f.Check != nil:
		return f.Check(path)
	case f.Kind == Source:
		return checkSource(path)
	}
	return nil
}

// checkSource fails for a web page that came under another content type. Source has no id to tell it by.
func checkSource(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	head, err := io.ReadAll(io.LimitReader(file, 512))
	kind := http.DetectContentType(bytes.TrimPrefix(head, []byte("\ufeff")))
	if strings.HasPrefix(kind, "text/html") || strings.HasPrefix(kind, "text/xml") {
		return fetch.ErrPage
	}
	return err
}

func (f File) at(server *url.URL) *url.URL {
	u := *server
	u.Path, u.RawPath = path.Join("/", server.Path, "buildid", f.ID, string(f.Kind)), ""
	if f.Kind == Source {
		u.Path += path.Clean(f.Path)
		// The server would take a plus for a space.
		u.RawPath = strings.ReplaceAll(u.EscapedPath(), "+", "%2B")
	}
	return &u
}

// cacheName is what other clients call the file. For source, their names differ between versions.
func (f File) cacheName() string {
	if f.Kind != Source {
		return string(f.Kind)
	}
	const longestName = 100
	name := strings.Map(func(r rune) rune {
		if r <= ' ' || r > '~' || strings.ContainsRune(`\:*?"<>|`, r) {
			return '_'
		}
		return r
	}, path.Base(f.Path))
	sum := sha256.Sum256([]byte(path.Clean(f.Path)))
	return fmt.Sprintf("source-%x-%s", sum[:8], strings.Trim(name[max(len(name)-longestName, 0):], "/"))
}

func (f File) title() string {
	if f.Kind == Debug {
		return "the symbols of " + path.Base(f.Path)
	}
	return path.Base(f.Path)
}

// cacheFolder follows the rules of elfutils.
func cacheFolder() (string, error) {
	if folder := os.Getenv("DEBUGINFOD_CACHE_PATH"); folder != "" {
		return filepath.Abs(folder)
	}
	if home, err := os.UserHomeDir(); err == nil {
		old := filepath.Join(home, ".debuginfod_client_cache")
		if _, err := os.Stat(old); err == nil {
			return old, nil
		}
	}
	folder, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("debuginfod needs a cache folder; set DEBUGINFOD_CACHE_PATH: %w", err)
	}
	return filepath.Join(folder, "debuginfod_client"), nil
}
