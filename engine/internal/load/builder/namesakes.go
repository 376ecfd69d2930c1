package builder

import (
	"encoding/binary"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"

	"proflens/engine/internal/support/namesake"
)

// namesakes holds the names that end in a file. The table of functions has them without it, and the
// encoder puts it back. So a function that has its file added in only some inputs of a merge stays one function.
type namesakes struct {
	// full has the string of a function's whole name.
	full map[nameInFile]uint64
	// scripts is set once a function is in JavaScript or Python.
	scripts bool
}

// A nameInFile is two positions in the string table.
type nameInFile struct{ name, file uint64 }

// withoutFile takes the file off a function's name, and keeps the longest such name for the encoder.
func (b *Builder) withoutFile(f Function) Function {
	b.namesakes.scripts = b.namesakes.scripts || f.File != "" && namesake.IsScript(f.File)
	bare, tail := namesake.Split(f.Name, f.File)
	if tail == "" {
		return f
	}
	b.setFullName(nameInFile{b.text(bare), b.text(f.File)}, f.Name)
	if f.SystemName == f.Name {
		f.SystemName = bare
	}
	f.Name = bare
	return f
}

func (b *Builder) setFullName(f nameInFile, name string) {
	if b.namesakes.full == nil {
		b.namesakes.full = map[nameInFile]uint64{}
	}
	if len(name) > len(b.strings.At(uint32(b.namesakes.full[f]))) {
		b.namesakes.full[f] = b.text(name)
	}
}

// SeparateNamesakes adds the file to the names of JavaScript and Python functions that
// share one with a function in another file. It comes after the last function is added.
func (b *Builder) SeparateNamesakes() {
	if !b.namesakes.scripts {
		return
	}
	var names []uint64 // in the table's order, so that one input always gives the same bytes
	filesOf := map[uint64][]uint64{}
	for position := range uint32(b.functions.Len()) {
		f := b.storedFunction(position)
		if filesOf[f.name] == nil {
			names = append(names, f.name)
		}
		filesOf[f.name] = append(filesOf[f.name], f.file)
	}
	for _, name := range names {
		slices.Sort(filesOf[name])
		files := slices.Compact(filesOf[name])
		if len(files) < 2 || name == 0 {
			continue
		}
		bare, paths := string(b.strings.At(uint32(name))), make([]string, len(files))
		for i, file := range files {
			paths[i] = string(b.strings.At(uint32(file)))
		}
		for i, full := range namesake.Names(bare, paths) {
			if full != bare {
				b.setFullName(nameInFile{name, files[i]}, full)
			}
		}
	}
}

// A storedFunction is an entry of the table of functions. Its texts are positions in the string table.
type storedFunction struct{ name, system, file, startLine uint64 }

func (f storedFunction) append(dst []byte) []byte {
	return appendField(appendField(appendField(appendField(dst, 2, f.name), 3, f.system), 4, f.file), 5, f.startLine)
}

func (b *Builder) storedFunction(position uint32) storedFunction {
	var fields [6]uint64
	for record := b.functions.At(position); len(record) > 0; {
		field, _ := protowire.DecodeTag(uint64(record[0]))
		value, size := binary.Uvarint(record[1:])
		fields[field], record = value, record[1+size:]
	}
	return storedFunction{fields[2], fields[3], fields[4], fields[5]}
}

// appendFunction writes an entry of the table of functions under its whole name.
func (b *Builder) appendFunction(dst []byte, position uint32) []byte {
	if len(b.namesakes.full) == 0 {
		return append(dst, b.functions.At(position)...)
	}
	f := b.storedFunction(position)
	if full, ok := b.namesakes.full[nameInFile{f.name, f.file}]; ok {
		if f.system == f.name {
			f.system = full
		}
		f.name = full
	}
	return f.append(dst)
}
