// Package prefs stores what Proflens remembers between runs, in one JSON file.
package prefs

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"proflens/internal/atomicfile"
	"proflens/model"
)

// version changes only when a field changes its meaning. Fields may be added without that.
const version = 1

// mostRemembered is how many recent files, and folders of each kind, are kept.
const mostRemembered = 12

// Settings are the contents of the file.
type Settings struct {
	Version int `json:"version"`
	// Theme is "light", "dark", or empty to follow the system.
	Theme       string  `json:"theme,omitempty"`
	Width       float32 `json:"width,omitempty"`
	Height      float32 `json:"height,omitempty"`
	HideDetails bool    `json:"hide_details,omitempty"`
	NoCache     bool    `json:"no_cache,omitempty"`
	// The lists have the latest first.
	Recent        []string `json:"recent,omitempty"`
	SourceFolders []string `json:"source_folders,omitempty"`
	BinaryFolders []string `json:"binary_folders,omitempty"`
	Views         []View   `json:"views,omitempty"`
}

// A View is a query under a name, with the panel that it was saved from.
type View struct {
	Name  string      `json:"name"`
	Panel string      `json:"panel,omitempty"`
	Query model.Query `json:"query"`
}

// Remember puts an entry at the head of one of the lists.
func Remember(list *[]string, entry string) {
	rest := slices.DeleteFunc(slices.Clone(*list), func(s string) bool { return s == entry })
	*list = append([]string{entry}, rest[:min(len(rest), mostRemembered-1)]...)
}

// A Store is the file, and its settings as last seen.
type Store struct {
	path     string
	settings Settings
}

// DefaultPath returns the file in the user's configuration folder, or nothing where the user has none.
func DefaultPath() string {
	dir, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "proflens", "settings.json")
}

// Open reads the file. One that is missing or damaged gives the defaults.
func Open(path string) *Store {
	settings, _ := read(path)
	return &Store{path, settings}
}

// Get returns the settings. Their lists are not to be changed.
func (s *Store) Get() Settings { return s.settings }

var errDamaged = errors.New("damaged")

func read(path string) (Settings, error) {
	var settings Settings
	data, err := os.ReadFile(path)
	if err == nil && json.Unmarshal(data, &settings) != nil {
		err = errDamaged
	}
	return settings, err
}

// Change applies a change and saves it. It starts from the file, which another Proflens may have written.
// After an error the change still holds until the program ends.
func (s *Store) Change(change func(*Settings)) error {
	stored, err := read(s.path)
	switch {
	case stored.Version > version:
		err = errors.New("a later release of Proflens wrote it")
	case err == nil:
		s.settings = stored
	case errors.Is(err, errDamaged):
		err = os.Rename(s.path, s.path+".damaged") // it may hold saved views that a person can rescue
	case errors.Is(err, fs.ErrNotExist):
		err = os.MkdirAll(filepath.Dir(s.path), 0o700)
	}
	change(&s.settings)
	if err == nil {
		s.settings.Version = version
		err = atomicfile.Write(s.path, nil, func(w io.Writer) error {
			encoder := json.NewEncoder(w)
			encoder.SetIndent("", "  ")
			return encoder.Encode(s.settings)
		})
	}
	if err != nil {
		return fmt.Errorf("the settings cannot be saved to %s: %w", s.path, err)
	}
	return nil
}
