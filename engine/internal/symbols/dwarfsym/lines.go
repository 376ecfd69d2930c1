package dwarfsym

import (
	"debug/dwarf"
	"errors"
	"io"
	"path"
	"strings"

	"proflens/engine/internal/symbols/region"
)

func (u *unitReader) readLines(root *dwarf.Entry) error {
	offset, ok := root.Val(dwarf.AttrStmtList).(int64)
	if !ok || len(u.line) == 0 {
		return nil
	}
	header, sound := readLineHeader(cursor{data: u.line[offset:], order: u.order})
	if !sound {
		return errors.New("damaged header of the line table")
	}
	rows, err := u.LineReader(root)
	if err != nil {
		return err
	}
	names := map[*dwarf.LineFile]string{nil: ""}
	nameOf := func(file *dwarf.LineFile) string {
		name, ok := names[file]
		if !ok {
			name = header.pathOf(file, root)
			names[file] = name
		}
		return name
	}

	last, live := dwarf.LineEntry{EndSequence: true}, false
	for row := new(dwarf.LineEntry); ; last = *row {
		if err := rows.Next(row); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		if last.EndSequence {
			live = u.code.Find(row.Address) != region.None
		} else if live && last.Address < row.Address {
			u.Line(last.Address, row.Address, nameOf(last.File), int64(last.Line))
		}
	}
	for _, file := range rows.Files() {
		u.files = append(u.files, nameOf(file))
	}
	return nil
}

// pathOf joins a path to the compiler's directory, which debug/dwarf does only before version 5.
func (h lineHeader) pathOf(file *dwarf.LineFile, root *dwarf.Entry) string {
	if directory, _ := root.Val(dwarf.AttrCompDir).(string); h.version >= 5 && !isAbsolute(file.Name) && isAbsolute(directory) {
		return path.Join(directory, file.Name)
	}
	return file.Name
}

// isAbsolute goes by the rules of every system, since the binary may be from any.
func isAbsolute(name string) bool {
	return strings.IndexAny(name, `/\`) == 0 || strings.Index(name, ":") == 1
}
