// Package spool keeps pieces of data for as long as they are referred to: the
// first few megabytes in memory, and the rest in a temporary file that has no name.
package spool

import (
	"bytes"
	"fmt"
	"os"
	"runtime"
)

// inMemory is how many bytes a spool takes before it starts a file.
const inMemory = 8 << 20

// A Spool takes one piece at a time. Its zero value is empty.
type Spool struct {
	held int64
	// file closes itself once no piece refers to it.
	file    *os.File
	written int64
}

// A Piece is what one Put stored. Any goroutine may read it.
type Piece struct {
	data         []byte
	file         *os.File
	offset, size int64
}

// Put stores a copy of data. Where no file can be written, that stays in memory.
func (s *Spool) Put(data []byte) Piece {
	size := int64(len(data))
	if s.held+size > inMemory && s.write(data) == nil {
		s.written += size
		return Piece{file: s.file, offset: s.written - size, size: size}
	}
	s.held += size
	return Piece{data: bytes.Clone(data), size: size}
}

func (s *Spool) write(data []byte) (err error) {
	if s.file == nil {
		s.file, err = namelessFile()
		if err != nil {
			return err
		}
	}
	_, err = s.file.WriteAt(data, s.written)
	return err
}

// namelessFile returns a file that goes when it is closed, however the program ends.
func namelessFile() (*os.File, error) {
	file, err := os.CreateTemp("", "proflens-costs-")
	if err != nil {
		return nil, err
	}
	if runtime.GOOS != "windows" {
		return file, os.Remove(file.Name())
	}
	// Windows cannot remove a file that is open.
	const deleteOnClose = 0x04000000 // FILE_FLAG_DELETE_ON_CLOSE
	_ = file.Close()                 // nothing was written
	return os.OpenFile(file.Name(), os.O_RDWR|deleteOnClose, 0)
}

// Size returns the length of the data.
func (p Piece) Size() int64 { return p.size }

// Bytes returns the data, which is not to be changed.
func (p Piece) Bytes() ([]byte, error) {
	if p.file == nil {
		return p.data, nil
	}
	data := make([]byte, p.size)
	if _, err := p.file.ReadAt(data, p.offset); err != nil {
		return nil, fmt.Errorf("cannot read back a temporary file: %w", err)
	}
	return data, nil
}
