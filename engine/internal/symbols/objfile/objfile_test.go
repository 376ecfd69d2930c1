package objfile

import (
	"bytes"
	"debug/macho"
	"debug/pe"
	"encoding/binary"
	"io"
	"slices"
	"testing"

	"proflens/engine/internal/symbols/symtab"
)

// The files here are laid out field by field, because Go's linker makes no
// stripped libraries. The tests of package symbols read compiled ones.

type image []byte

func (m image) put(t testing.TB, at int, values ...any) {
	t.Helper()
	for _, v := range values {
		n, err := binary.Encode(m[at:], little, v)
		if err != nil {
			t.Fatal(err)
		}
		at += n
	}
}

// strippedDLL exports the function at 0x410, and not the one at 0x420.
func strippedDLL(t testing.TB) image {
	m := make(image, 0x800)
	header := pe.OptionalHeader64{Magic: 0x20b, ImageBase: 0x180000000, NumberOfRvaAndSizes: 16}
	header.DataDirectory[pe.IMAGE_DIRECTORY_ENTRY_EXPORT] = pe.DataDirectory{VirtualAddress: 0x600, Size: 40}
	header.DataDirectory[pe.IMAGE_DIRECTORY_ENTRY_EXCEPTION] = pe.DataDirectory{VirtualAddress: 0x680, Size: 24}
	header.DataDirectory[pe.IMAGE_DIRECTORY_ENTRY_DEBUG] = pe.DataDirectory{VirtualAddress: 0x700, Size: 28}
	section := func(name string, at, flags uint32) (s pe.SectionHeader32) {
		s = pe.SectionHeader32{VirtualSize: 0x200, VirtualAddress: at, SizeOfRawData: 0x200, PointerToRawData: at, Characteristics: flags}
		copy(s.Name[:], name)
		return s
	}
	m.put(t, 0, []byte("MZ"))
	m.put(t, 60, uint32(64), []byte("PE\x00\x00"),
		pe.FileHeader{Machine: pe.IMAGE_FILE_MACHINE_AMD64, NumberOfSections: 2, SizeOfOptionalHeader: 240, Characteristics: pe.IMAGE_FILE_DLL},
		header, section(".text", 0x400, pe.IMAGE_SCN_MEM_EXECUTE), section(".rdata", 0x600, 0))
	m.put(t, 0x600+20, []uint32{1, 1, 0x640, 0x644, 0x648})
	m.put(t, 0x640, []uint32{0x410, 0x64c, 0}, []byte("encode"))
	m.put(t, 0x680, []uint32{0x410, 0x420, 0, 0x420, 0x430, 0})
	m.put(t, 0x700+12, []uint32{2, 24, 0x740, 0x740})
	m.put(t, 0x740, []byte("RSDS"), uint32(0x01020304), []uint16{0x0506, 0x0708}, []byte{9, 10, 11, 12, 13, 14, 15, 16}, uint32(2))
	return m
}

// strippedDylib does the same.
func strippedDylib(t testing.TB) image {
	m := make(image, 0x800)
	segment := macho.Segment64{Cmd: macho.LoadCmdSegment64, Len: 72 + 80, Addr: 0x180000000, Memsz: 0x600, Filesz: 0x600, Nsect: 1}
	text := macho.Section64{Addr: 0x180000400, Size: 0x200, Offset: 0x400, Flags: sectionHasCode}
	copy(segment.Name[:], "__TEXT")
	copy(text.Name[:], "__text")
	m.put(t, 0, macho.FileHeader{Magic: macho.Magic64, Cpu: macho.CpuArm64, Type: macho.TypeDylib, Ncmd: 3, Cmdsz: 152 + 24 + 16}, uint32(0),
		segment, text,
		macho.SymtabCmd{Cmd: macho.LoadCmdSymtab, Len: 24, Symoff: 0x600, Nsyms: 1, Stroff: 0x640, Strsize: 16},
		[]uint32{loadFunctionStarts, 16, 0x680, 8})
	m.put(t, 0x600, macho.Nlist64{Name: 1, Type: symbolInSection | symbolExternal, Sect: 1, Value: 0x180000410})
	m.put(t, 0x641, []byte("_encode"))
	m.put(t, 0x680, binary.AppendUvarint(binary.AppendUvarint(nil, 0x410), 0x10))
	return m
}

func parse(data []byte) ([]*File, error) {
	return Parse(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))))
}

func TestAnExportedNameEndsWithItsFunction(t *testing.T) {
	for name, data := range map[string]image{"PE": strippedDLL(t), "Mach-O": strippedDylib(t)} {
		files, err := parse(data)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		symbols, err := files[0].Symbols()
		table := symtab.New(files[0].Layout, 0, symbols)
		exported, hidden := table.Frames(0x18000041f), table.Frames(0x180000420)
		if err != nil || !slices.Equal(exported, []symtab.Frame{{Function: "encode"}}) || hidden != nil || !files[0].Library {
			t.Errorf("%s: got %v and %v, %v, from %+v", name, exported, hidden, err, files[0])
		}
	}
}

func TestBuildIDsAsProfilersWriteThem(t *testing.T) {
	files, err := parse(strippedDLL(t))
	if err != nil {
		t.Fatal(err)
	}
	for recorded, want := range map[string]bool{
		"0102030405060708090A0B0C0D0E0F102":        true,
		"01020304-0506-0708-090a-0b0c0d0e0f10":     true,
		"0102030405060708090a0b0c0d0e0f1000000000": true,
		"0102030405060708090A0B0C0D0E0F103":        false,
		"0102030405060708":                         false,
	} {
		if id, _ := NormalID(recorded); files[0].HasID(id) != want {
			t.Errorf("%s against %v: want %v", recorded, files[0].IDs, want)
		}
	}
}

// FuzzParse has no guard around what follows the headers, so that it finds panics too.
func FuzzParse(f *testing.F) {
	f.Add([]byte(strippedDLL(f)))
	f.Add([]byte(strippedDylib(f)))
	f.Fuzz(func(t *testing.T, data []byte) {
		files, err := parse(data)
		if err != nil {
			return
		}
		for _, file := range files {
			symbols, _ := file.Symbols()
			symtab.New(file.Layout, 0, symbols)
			for _, s := range file.Sections {
				if content, _ := s.Data(); s.inflate == nil && len(content) > len(data) {
					t.Errorf("%s has %d bytes, in a file of %d", s.Name, len(content), len(data))
				}
			}
		}
	})
}
