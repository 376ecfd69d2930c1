// Package objfile gives one view of ELF, Mach-O and PE files: their build ids,
// layout, symbols and sections. Methods may panic on a damaged file: call them under parallel.Guard.
package objfile

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"io"
	"slices"
	"strings"

	"proflens/engine/internal/support/parallel"
	"proflens/engine/internal/symbols/symtab"
)

// ErrFormat means that a file is not a binary at all.
var ErrFormat = errors.New("not an ELF, Mach-O or PE file")

// A File is one program, library or file of debug information.
type File struct {
	// IDs are the forms in which a profile may give the build id, the usual one first.
	IDs []string
	// Arch is set, as Go names it, in the parts of a universal file.
	Arch string
	// Machine is the processor that the code is for: "amd64", "arm64", or empty for any other.
	Machine  string
	Library  bool
	Layout   symtab.Layout
	Order    binary.ByteOrder
	Sections []*Section
	// Entry is where an ELF program starts to run.
	Entry uint64
	// DebugLink names the file that the debug information was moved to, and DebugCRC is its checksum.
	DebugLink string
	DebugCRC  uint32
	// SharedLink and SharedID name the file that holds DWARF common to several binaries.
	SharedLink, SharedID string
	// HasSymbols is whether there are more symbols than the exported ones.
	HasSymbols bool
	// Go is whether Go's linker made the file.
	Go bool
	// Symbols reads the symbols of code.
	Symbols func() ([]symtab.Symbol, error)
	// Stubs names the entries of an ELF file's PLT, such as memcpy@plt. It is nil for other formats.
	Stubs func() []symtab.Symbol
	// Slots says what the loader puts into an ELF file's table of pointers, by address. It is nil for other formats.
	Slots func() map[uint64]Slot

	// blanked is set where a build system has put a constant for Go's build id,
	// from which the linker derives the other ids.
	blanked bool
}

// Parse reads the headers of a binary. A universal file gives one File for each processor.
func Parse(r *io.SectionReader) (files []*File, err error) {
	parse := parserFor(r)
	if parse == nil {
		return nil, ErrFormat
	}
	err = parallel.Guard(func() error {
		files, err = parse(r)
		return err
	})
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errCutShort
	}
	for _, f := range files {
		for _, s := range f.Sections {
			if s.Code {
				f.Layout.CodeSize += s.Size
			}
		}
	}
	return files, err
}

// Is reports whether the content starts as a binary does.
func Is(r io.ReaderAt) bool { return parserFor(r) != nil }

func parserFor(r io.ReaderAt) func(*io.SectionReader) ([]*File, error) {
	var head [64]byte
	if n, _ := r.ReadAt(head[:], 0); n < 8 {
		return nil
	}
	switch string(head[:4]) {
	case "\x7fELF":
		return parseELF
	case "\xcf\xfa\xed\xfe", "\xce\xfa\xed\xfe", "\xfe\xed\xfa\xcf", "\xfe\xed\xfa\xce":
		return parseMachO
	case "\xca\xfe\xba\xbe":
		// A Java class starts alike, and has a version of 45 or more in place of the count.
		if binary.BigEndian.Uint32(head[4:]) < 45 {
			return parseUniversal
		}
	}
	if string(head[:2]) == "MZ" {
		var signature [4]byte
		_, err := r.ReadAt(signature[:], int64(binary.LittleEndian.Uint32(head[60:])))
		if err == nil && string(signature[:]) == "PE\x00\x00" {
			return parsePE
		}
	}
	return nil
}

// NormalID returns a build id as Files have it: where it is hexadecimal, in
// lower case, without dashes, and without the zeros that perf pads it with.
func NormalID(id string) (normal string, hexadecimal bool) {
	digits := strings.ToLower(strings.ReplaceAll(id, "-", ""))
	if digits == "" || strings.Trim(digits, "0123456789abcdef") != "" {
		return id, false
	}
	for _, length := range []int{16, 32} {
		if len(digits) == 40 && strings.Trim(digits[length:], "0") == "" {
			return digits[:length], true
		}
	}
	return digits, true
}

// ID returns the usual build id, or nothing.
func (f *File) ID() string {
	if len(f.IDs) == 0 {
		return ""
	}
	return f.IDs[0]
}

// UniqueID returns the usual build id, unless other builds are known to share it.
func (f *File) UniqueID() string {
	if f.blanked {
		return ""
	}
	return f.ID()
}

// HasID reports whether the file has a build id, given in its normal form.
func (f *File) HasID(id string) bool { return slices.Contains(f.IDs, id) }

func (f *File) addID(id []byte) {
	if len(bytes.Trim(id, "\x00")) > 0 {
		normal, _ := NormalID(hex.EncodeToString(id))
		f.IDs = append(f.IDs, normal)
	}
}

// addGoID adds the id of Go's own tools, which some profilers write in hexadecimal.
func (f *File) addGoID(id []byte) {
	f.Go, f.blanked = true, !bytes.Contains(id, []byte("/"))
	f.addID(id)
	f.IDs = append(f.IDs, string(id))
}

// findGoID looks where Go's linker puts its id outside ELF: at the start of the code.
func (f *File) findGoID(text *Section) {
	if text == nil {
		return
	}
	_, rest, found := bytes.Cut(text.head(32<<10), []byte("\xff Go build ID: \""))
	if id, _, closed := bytes.Cut(rest, []byte("\"\n \xff")); found && closed {
		f.addGoID(id)
	}
}

func cString(b []byte) string {
	text, _, _ := bytes.Cut(b, []byte{0})
	return string(text)
}
