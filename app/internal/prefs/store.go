package prefs

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	json "github.com/go-json-experiment/json/v1"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"proflens/internal/atomicfile"
)

// A Store is the file, and its settings as last seen.
type Store struct {
	path     string
	settings Settings
	trouble  error
}

// DefaultPath returns the file in the user's configuration folder, or nothing where the user has none.
func DefaultPath() string {
	dir, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "proflens", "settings.json")
}

// Open reads the file. One that is missing gives the defaults, and one that is damaged is set aside: see Trouble.
func Open(path string) *Store {
	stored, err := read(path)
	s := &Store{path: path, settings: stored.settings}
	if err == nil && stored.damage != nil {
		err = s.Change(func(*Settings) {})
	}
	if err != nil && !errors.Is(err, errLater) {
		s.trouble = errors.Join(s.trouble, fmt.Errorf("the settings in %s cannot be read: %w", path, errors.Join(stored.damage, err)))
	}
	return s
}

// Get returns the settings. Their lists are not to be changed.
func (s *Store) Get() Settings { return s.settings }

// Trouble returns, once, what the user should know of a file that could not be read.
func (s *Store) Trouble() error {
	trouble := s.trouble
	s.trouble = nil
	return trouble
}

// contents are what the file holds.
type contents struct {
	// text is empty if there is no file, or nothing in it.
	text     []byte
	settings Settings
	// damage is set if settings has only a part of the text, or none.
	damage error
}

var errLater = errors.New("a later release of Proflens wrote it")

func read(path string) (contents, error) {
	var c contents
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return c, nil
	} else if err != nil {
		return c, err
	}
	// An editor on Windows may have added a byte order mark.
	c.text, _, c.damage = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if c.damage != nil || len(bytes.TrimSpace(c.text)) == 0 {
		c.text = nil
		return c, nil
	}
	var stored version1 // which has all of today's fields too
	c.damage = json.Unmarshal(c.text, &stored)
	c.settings = stored.Settings
	if syntax, ok := errors.AsType[*json.SyntaxError](c.damage); ok {
		c.damage = fmt.Errorf("line %d: %w", 1+bytes.Count(c.text[:syntax.Offset], []byte("\n")), syntax)
	}
	if c.settings.Version > version {
		return c, errLater
	}
	if c.settings.Version < version {
		c.settings, c.text = stored.migrate(c.text)
	}
	return c, nil
}

// Change applies a change and saves it. It starts from the file, which another Proflens may have
// written, and keeps the fields that it does not know. After an error the change still holds until the program ends.
func (s *Store) Change(change func(*Settings)) error {
	unlock, err := lock(s.path)
	var text []byte
	if err == nil {
		defer unlock()
		text, err = s.refresh()
	}
	before, _ := json.Marshal(s.settings) // it holds only what JSON can
	change(&s.settings)
	if err == nil {
		err = s.write(text, before)
	}
	if err != nil {
		return fmt.Errorf("the settings cannot be saved to %s: %w", s.path, err)
	}
	return nil
}

// refresh reads the settings again, and returns their text if it can be built on.
func (s *Store) refresh() (text []byte, err error) {
	stored, err := read(s.path)
	switch {
	case err != nil:
		return nil, err
	case stored.damage != nil:
		return nil, s.rescue(stored.damage)
	case stored.text != nil:
		s.settings = stored.settings
	}
	return stored.text, nil
}

// rescue copies a damaged file to a name that is not taken. It may hold saved views that a person can mend.
func (s *Store) rescue(damage error) error {
	data, err := os.ReadFile(s.path)
	if err != nil {
		return err
	}
	aside := s.path + ".damaged"
	for n := 2; taken(aside); n++ {
		aside = fmt.Sprintf("%s.damaged-%d", s.path, n)
	}
	if err := writeFile(aside, data); err != nil {
		return err
	}
	s.trouble = errors.Join(s.trouble, fmt.Errorf("the settings were damaged (%w). A copy is in %s: mend it and put it back as %s to have them again",
		damage, aside, filepath.Base(s.path)))
	return nil
}

func taken(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// write saves the settings, given the file's text and the encoding of the settings that it gave.
func (s *Store) write(text, before []byte) error {
	s.settings.Version = version
	after, err := json.Marshal(s.settings)
	if err != nil {
		return err
	}
	if text != nil {
		after = carryOver(text, before, after)
	}
	var indented bytes.Buffer
	if err := json.Indent(&indented, bytes.TrimSpace(after), "", "  "); err != nil {
		return err
	}
	return writeFile(s.path, append(indented.Bytes(), '\n'))
}

func writeFile(path string, data []byte) error {
	return atomicfile.Write(path, nil, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}
