package objfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/klauspost/compress/zlib"

	"proflens/engine/internal/load/limits"
)

var errCutShort = errors.New("the file is cut short")

var (
	sectionSize = limits.Limit{Max: 8 << 30, What: "bytes in one section"}
	// Debug information shrinks to a tenth or so.
	inflation = limits.Limit{Max: 200, What: "times that a section may inflate"}
)

// A Section is a named part of a file.
type Section struct {
	// Name lacks the dots or underscores in front: "text", "debug_info".
	Name       string
	Addr, Size uint64
	// Loaded is whether the section is in memory when the program runs.
	Loaded, Code, Writable bool

	// raw is nil when the content is not in this file.
	raw *io.SectionReader
	// inflate is set when raw is compressed.
	inflate func() (r io.Reader, size uint64, err error)
	// relocate fills in the pointers that the loader would.
	relocate func(data []byte) error

	once sync.Once
	data []byte
	err  error
}

func newSection(name string, addr, size uint64) *Section {
	return &Section{Name: strings.TrimLeft(name, "._"), Addr: addr, Size: size}
}

// locate sets where the content lies in the file.
func (s *Section) locate(file *io.SectionReader, offset, size uint64) {
	if size == 0 {
		return
	}
	if total := uint64(file.Size()); offset > total || size > total-offset {
		s.raw, s.err = io.NewSectionReader(file, 0, 0), errCutShort
		return
	}
	s.raw = io.NewSectionReader(file, int64(offset), int64(size))
	if name, compressed := strings.CutPrefix(s.Name, "zdebug_"); compressed {
		s.Name = "debug_" + name
		if head := s.head(12); len(head) == 12 && bytes.HasPrefix(head, []byte("ZLIB")) {
			s.inflate = func() (io.Reader, uint64, error) {
				r, err := zlib.NewReader(io.NewSectionReader(s.raw, 12, s.raw.Size()-12))
				return r, binary.BigEndian.Uint64(head[4:]), err
			}
		}
	}
}

// Present reports whether the content is in this file. Debug files have only the outline of the code.
func (s *Section) Present() bool { return s != nil && s.raw != nil }

// Holds reports whether an address lies in the section.
func (s *Section) Holds(addr uint64) bool { return addr-s.Addr < s.Size }

// head returns up to n bytes from the start of the stored content.
func (s *Section) head(n int64) []byte {
	if !s.Present() {
		return nil
	}
	data := make([]byte, min(n, s.raw.Size()))
	read, _ := s.raw.ReadAt(data, 0)
	return data[:read]
}

// Data returns the content, which is read once. An absent section is empty.
func (s *Section) Data() ([]byte, error) {
	if !s.Present() {
		return nil, nil
	}
	s.once.Do(func() {
		if s.err == nil {
			s.data, s.err = s.read()
		}
	})
	if s.err != nil {
		return nil, fmt.Errorf("section %s: %w", s.Name, s.err)
	}
	return s.data, nil
}

func (s *Section) read() (data []byte, err error) {
	var r io.Reader = io.NewSectionReader(s.raw, 0, s.raw.Size())
	size := uint64(s.raw.Size())
	if s.inflate != nil {
		r, size, err = s.inflate()
		if err != nil {
			return nil, err
		}
	}
	if err := checkSize(size, uint64(s.raw.Size())); err != nil {
		return nil, err
	}
	data = make([]byte, size)
	if _, err := io.ReadFull(r, data); err != nil {
		return nil, err
	}
	// A stream checks its sum only when it is read to the end.
	if _, err := r.Read(make([]byte, 1)); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if s.relocate != nil {
		err = s.relocate(data)
	}
	return data, err
}

func checkSize(size, stored uint64) error {
	if size > uint64(sectionSize.Max) {
		return limits.Error{Limit: sectionSize}
	}
	return inflation.Check(int64(size / max(stored, 1<<16)))
}

// Section returns the first section with a name, or nil.
func (f *File) Section(name string) *Section {
	for _, s := range f.Sections {
		// Mach-O cuts names at 16 bytes, with their underscores and any z.
		if s.Name == name || len(s.Name) >= 13 && strings.HasPrefix(name, s.Name) {
			return s
		}
	}
	return nil
}

// SectionAt returns the loaded section that holds an address, or nil.
func (f *File) SectionAt(addr uint64) *Section {
	for _, s := range f.Sections {
		if s.Loaded && s.Holds(addr) {
			return s
		}
	}
	return nil
}

// HasDWARF reports whether the file itself holds debug information.
func (f *File) HasDWARF() bool { return f.Section("debug_info").Present() }

// HasCode reports whether the file is a binary, rather than its debug file.
func (f *File) HasCode() bool {
	for _, s := range f.Sections {
		if s.Code && s.Present() {
			return true
		}
	}
	return false
}

// Part reads some of a section that is stored as it is, such as code.
func (s *Section) Part(offset, size uint64) ([]byte, error) {
	if stored := uint64(s.raw.Size()); s.inflate != nil || offset > stored || size > stored-offset {
		return nil, fmt.Errorf("section %s: %w", s.Name, errCutShort)
	}
	data := make([]byte, size)
	_, err := io.ReadFull(io.NewSectionReader(s.raw, int64(offset), int64(size)), data)
	return data, err
}
