package cache

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"runtime"
	"sync"
	"unsafe"

	"github.com/edsrzf/mmap-go"
	"github.com/zeebo/xxh3"

	"proflens/engine/internal/support/parallel"
)

// A file is a head, a table with an entry for each section, the checksum of
// those two, the sections, and the magic again. Each section starts at a
// multiple of alignment.
const (
	magic     = "proflens"
	headSize  = len(magic) + len(Key{}) + 8
	entrySize = 3 * 8 // offset, length, checksum
	alignment = 64
)

// ErrDamaged is a cache file that is truncated, changed or someone else's.
var ErrDamaged = errors.New("the cache file is damaged")

var order = binary.LittleEndian

// A File is a mapped cache file. It is unmapped once nothing refers to it, so
// keep it alive while reading a section, and read under parallel.Guard.
type File struct {
	sections []func() ([]byte, error)
	end      []byte
}

func writeFile(w io.Writer, key Key, sections [][]byte) error {
	head := order.AppendUint64(append([]byte(magic), key[:]...), uint64(len(sections)))
	offset := headSize + len(sections)*entrySize + 8
	for _, section := range sections {
		offset += padding(offset)
		for _, field := range []uint64{uint64(offset), uint64(len(section)), xxh3.Hash(section)} {
			head = order.AppendUint64(head, field)
		}
		offset += len(section)
	}
	offset = 0
	for _, part := range append([][]byte{order.AppendUint64(head, xxh3.Hash(head))}, sections...) {
		for _, b := range [][]byte{make([]byte, padding(offset)), part} {
			if _, err := w.Write(b); err != nil {
				return err
			}
			offset += len(b)
		}
	}
	_, err := io.WriteString(w, magic)
	return err
}

func padding(offset int) int { return -offset & (alignment - 1) }

// newFile checks the table of a mapped file, and takes over the mapping.
func newFile(data mmap.MMap, key Key) (*File, error) {
	f := &File{}
	if err := parallel.Guard(func() error { return f.readTable(data, key) }); err != nil {
		return nil, errors.Join(err, data.Unmap())
	}
	runtime.AddCleanup(f, func(data mmap.MMap) { _ = data.Unmap() }, data)
	return f, nil
}

func (f *File) readTable(data []byte, key Key) error {
	if len(data) < headSize+8 || !bytes.HasPrefix(data, append([]byte(magic), key[:]...)) {
		return ErrDamaged
	}
	f.end = data[len(data)-len(magic):]
	if f.Whole() != nil {
		return ErrDamaged
	}
	count := order.Uint64(data[headSize-8:])
	if count > uint64(len(data)-headSize-8)/entrySize {
		return ErrDamaged
	}
	end := headSize + int(count)*entrySize
	if xxh3.Hash(data[:end]) != order.Uint64(data[end:]) {
		return ErrDamaged
	}
	for entry := data[headSize:end]; len(entry) > 0; entry = entry[entrySize:] {
		offset, length, checksum := order.Uint64(entry), order.Uint64(entry[8:]), order.Uint64(entry[16:])
		if offset%alignment != 0 || offset > uint64(len(data)) || length > uint64(len(data))-offset {
			return ErrDamaged
		}
		section := data[offset : offset+length : offset+length]
		f.sections = append(f.sections, sync.OnceValues(func() ([]byte, error) {
			return section, parallel.Guard(func() error {
				if xxh3.Hash(section) != checksum {
					return ErrDamaged
				}
				return nil
			})
		}))
	}
	return nil
}

// Whole returns ErrDamaged if the file has been cut short since it was mapped. Call
// it after reading: the rest of the page where it was cut reads as zeros, with no fault.
func (f *File) Whole() error {
	defer runtime.KeepAlive(f)
	var end string
	_ = parallel.Guard(func() error { // a fault leaves end empty
		end = string(f.end)
		return nil
	})
	if end != magic {
		return ErrDamaged
	}
	return nil
}

// Section returns a section where it lies, having checked it on its first use.
func (f *File) Section(i int) ([]byte, error) {
	defer runtime.KeepAlive(f)
	if i >= len(f.sections) {
		return nil, ErrDamaged
	}
	return f.sections[i]()
}

// Bytes returns the memory of a column, whose elements must hold no pointer.
func Bytes[T any](column []T) []byte {
	var element T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(column))), len(column)*int(unsafe.Sizeof(element)))
}

// Column returns a section that was written from Bytes, where it lies.
func Column[T any](f *File, i int) ([]T, error) {
	var element T
	size := int(unsafe.Sizeof(element))
	section, err := f.Section(i)
	switch {
	case err != nil || len(section) == 0:
		return nil, err
	case len(section)%size != 0:
		return nil, ErrDamaged
	}
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(section))), len(section)/size), nil
}
