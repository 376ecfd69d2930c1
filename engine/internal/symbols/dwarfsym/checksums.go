package dwarfsym

import (
	"context"
	"crypto/md5"
	"debug/dwarf"
	"path"

	"proflens/engine/internal/symbols/objfile"
)

// Checksums returns the MD5 of each source file, by its cleaned path. Clang writes them, and GCC does not.
func Checksums(ctx context.Context, from *objfile.File) (map[string][md5.Size]byte, error) {
	// The line tables alone tell whether the other sections, which are far larger, are worth reading.
	if found, err := hasChecksums(from); !found {
		return nil, err
	}
	f, err := Open(ctx, from, nil)
	if err != nil {
		return nil, err
	}
	roots, err := f.roots()
	sums := map[string][md5.Size]byte{}
	for _, root := range roots {
		offset, ok := root.Val(dwarf.AttrStmtList).(int64)
		if !ok {
			continue
		}
		header, sound := readLineHeader(cursor{data: f.line[offset:], order: f.order})
		if !sound || header.checksums == nil {
			continue
		}
		rows, err := f.LineReader(root)
		if err != nil {
			return nil, err
		}
		for i, file := range rows.Files() {
			if file != nil && i < len(header.checksums) && header.checksums[i] != [md5.Size]byte{} {
				sums[path.Clean(header.pathOf(file, root))] = header.checksums[i]
			}
		}
	}
	return sums, err
}

func hasChecksums(from *objfile.File) (bool, error) {
	line, err := from.Section("debug_line").Data()
	for c := (cursor{data: line, order: from.Order}); len(c.data) > 0; c.unit() {
		if header, _ := readLineHeader(c); header.checksums != nil {
			return true, nil
		}
	}
	return false, err
}
