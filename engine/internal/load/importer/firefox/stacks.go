package firefox

import (
	"cmp"
	"fmt"
	"strings"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/limits"
	"proflens/engine/internal/symbols"
	"proflens/engine/internal/symbols/symtab"
	"proflens/internal/lazy"
)

type library struct{ Name, Path, DebugName, BreakpadID, CodeID string }

// buildID returns the id as the symbolizer has it. Of an ELF file, the Breakpad id has only a part.
func (l library) buildID() string {
	if strings.HasSuffix(strings.ToLower(l.DebugName), ".pdb") {
		return strings.ToLower(l.BreakpadID)
	}
	return cmp.Or(strings.ToLower(l.CodeID), symbols.UnverifiedID(l.file()))
}

func (l library) file() string { return cmp.Or(l.Path, l.Name) }

// stacks resolves the rows of one set of tables.
type stacks struct {
	b *builder.Builder
	*tables
	strings []string
	libs    []library
	stored  map[index]builder.Stack
	// located has the location of a row of the stack table, which is its frame and those that this is inlined into.
	located []located
	// files replaces the files of functions, by their resource.
	files map[index]string
}

type located struct {
	location uint32
	// caller is the row that follows those frames.
	caller index
}

func newStacks(b *builder.Builder, t *tables, d *document) *stacks {
	s := &stacks{b: b, tables: t, strings: t.strings, libs: d.libs, stored: map[index]builder.Stack{}, located: make([]located, len(t.stackFrame))}
	if len(s.strings) == 0 {
		s.strings = d.shared.strings
	}
	if t != &d.shared {
		t.sourceFile = d.shared.sourceFile
	}
	s.files = s.pythonFiles(d.meta)
	return s
}

// text is empty for a string that is missing.
func (s *stacks) text(at index) string {
	if at < 0 || at >= index(len(s.strings)) {
		return ""
	}
	return s.strings[at]
}

func (s *stacks) at(leaf index) (builder.Stack, error) {
	stored, ok := s.stored[leaf]
	if ok {
		return stored, nil
	}
	var locations []uint32
	for row := leaf; row >= 0; row = s.located[row].caller {
		if row >= index(len(s.located)) {
			return stored, fmt.Errorf("a sample refers to stack %d, but there are %d", row, len(s.located))
		}
		if s.located[row].location == 0 {
			if err := s.locate(row); err != nil {
				return stored, err
			}
		}
		locations = append(locations, s.located[row].location)
	}
	stored = s.b.Stack(locations)
	s.stored[leaf] = stored
	frames, _ := s.b.Frames()
	return stored, cmp.Or(s.b.Err(), limits.Frames.Check(frames))
}

// prefix returns the row of a stack without its leaf. That comes earlier, so no stack can call itself.
func (s *stacks) prefix(row index) (index, error) {
	prefix, offset := s.stackPrefix.at(row), s.stackPrefixOffset.at(row)
	if offset > 0 {
		prefix = row - offset
	}
	if prefix >= row || offset > row || row >= index(max(len(s.stackPrefix), len(s.stackPrefixOffset))) {
		return 0, fmt.Errorf("stack %d does not come after its caller", row)
	}
	return prefix, nil
}

// unnamed is what stands for the name of an address until the profile is symbolicated.
var unnamed = lazy.Regexp(`^0x[[:xdigit:]]+$`)

func (s *stacks) locate(row index) (err error) {
	const mostInlined = 1000
	leaf := s.stackFrame[row]
	l := builder.Location{Mapping: s.mapping(leaf), Address: uint64(max(s.frameAddress.at(leaf), 0))}
	caller := row
	for inlined := true; inlined && caller >= 0 && len(l.Lines) < mostInlined; {
		frame := s.stackFrame[caller]
		name := s.funcName.at(s.frameFunc.at(frame))
		if name < 0 || name >= index(len(s.strings)) {
			return fmt.Errorf("frame %d is missing, or its function or that one's name", frame)
		}
		inlined = s.frameDepth.at(frame) > 0
		if !unnamed().MatchString(s.strings[name]) || inlined {
			l.Lines = append(l.Lines, s.line(frame, s.strings[name]))
		}
		caller, err = s.prefix(caller)
		if err != nil {
			return err
		}
	}
	s.located[row] = located{s.b.Location(l), caller}
	return nil
}

func (s *stacks) libraryOf(frame index) (library, bool) {
	lib := max(s.frameLib.at(frame), s.resourceLib.at(s.funcResource.at(s.frameFunc.at(frame))))
	if lib < 0 || lib >= index(len(s.libs)) {
		return library{}, false
	}
	return s.libs[lib], true
}

func (s *stacks) mapping(frame index) uint32 {
	lib, ok := s.libraryOf(frame)
	if !ok || s.frameAddress.at(frame) < 0 {
		return 0
	}
	return s.b.Mapping(builder.Mapping{File: lib.file(), BuildID: lib.buildID(), Limit: symtab.ImageLimit})
}

func (s *stacks) line(frame index, name string) builder.Line {
	function, line, column := s.place(frame, name)
	return builder.Line{Function: s.b.Function(function), Line: line, Column: column}
}

// place returns a frame's function, line and column.
func (s *stacks) place(frame index, name string) (builder.Function, int64, int64) {
	function := s.frameFunc.at(frame)
	file := max(s.funcFile.at(function), s.sourceFile.at(s.funcSource.at(function)))
	start, line, column := s.funcLine.at(function), s.frameLine.at(frame), s.frameColumn.at(frame)
	if mapped := s.funcMappedLocation.at(function); mapped >= 0 {
		file, start = s.sourceFile.at(s.mappedSource.at(mapped)), s.mappedLine.at(mapped)
		line, column = s.mappedLine.at(s.frameMapped.at(frame)), s.mappedColumn.at(s.frameMapped.at(frame))
	}
	f := builder.Function{Name: name, SystemName: name, File: s.text(file), StartLine: int64(max(start, 0))}
	if path, ok := s.files[s.funcResource.at(function)]; ok {
		f.File = path
	}
	return f, int64(max(line, 0)), int64(max(column, 0))
}
