package firefox

import (
	"cmp"
	"math"
	"strconv"

	"proflens/engine/internal/load/jsonfile"
	"proflens/engine/internal/load/limits"
)

// An index is a row of another table, a line or an address. Null is -1.
type index int64

func (i *index) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		*i = -1
		return nil
	}
	n, err := strconv.ParseInt(string(data), 10, 64)
	if err != nil {
		var written float64 // as 1e3, or no number at all
		err = jsonfile.Unmarshal(data, &written)
		n = int64(min(max(written, -1), math.MaxUint32))
	}
	*i = index(n)
	return err
}

// A column is one field of a table's rows.
type column []index

// at is -1 beyond the end, since each version of the format lacks some columns.
func (c column) at(row index) index {
	if row < 0 || row >= index(len(c)) {
		return -1
	}
	return c[row]
}

// tables describe stacks. They moved from each thread to the whole profile: the strings in version 56, the rest in 60.
type tables struct {
	strings                                                                             []string
	stackFrame, stackPrefix, stackPrefixOffset                                          column
	frameFunc, frameAddress, frameLib, frameLine, frameColumn, frameDepth, frameMapped  column
	funcName, funcResource, funcFile, funcSource, funcLine                              column
	resourceLib, sourceFile, mappedSource, mappedLine, mappedColumn, funcMappedLocation column
	frameFlags, funcFlags, resourceName                                                 column
}

func (t *tables) columns(table string) map[string]*column {
	switch table {
	case "stackTable":
		return map[string]*column{"frame": &t.stackFrame, "prefix": &t.stackPrefix, "prefixOffset": &t.stackPrefixOffset}
	case "frameTable":
		return map[string]*column{
			"func": &t.frameFunc, "address": &t.frameAddress, "lib": &t.frameLib, "line": &t.frameLine,
			"column": &t.frameColumn, "inlineDepth": &t.frameDepth, "originalLocation": &t.frameMapped, "flags": &t.frameFlags,
		}
	case "funcTable":
		return map[string]*column{
			"name": &t.funcName, "resource": &t.funcResource, "fileName": &t.funcFile,
			"source": &t.funcSource, "lineNumber": &t.funcLine, "originalLocation": &t.funcMappedLocation, "flags": &t.funcFlags,
		}
	case "resourceTable":
		return map[string]*column{"lib": &t.resourceLib, "name": &t.resourceName}
	case "sources":
		return map[string]*column{"filename": &t.sourceFile}
	case "sourceLocationTable": // where a source map puts a frame or function
		return map[string]*column{"source": &t.mappedSource, "line": &t.mappedLine, "column": &t.mappedColumn}
	}
	return nil
}

func (r *reader) readTable(into *tables, name string) error {
	if name == "stringArray" {
		return readColumn(r, &into.strings)
	}
	columns := into.columns(name)
	if columns == nil {
		return r.in.Skip()
	}
	return r.in.Object(func(key string) error {
		if c := columns[key]; c != nil {
			return readColumn(r, (*[]index)(c))
		}
		return r.in.Skip()
	})
}

// samples are those of the sampler, or allocations. Times are in milliseconds, and null is 0.
type samples struct {
	stack                          []index
	time, timeDeltas, weight, used []float64
	weightType                     string
}

func (r *reader) readSamples(s *samples) error {
	return r.in.Object(func(key string) error {
		switch key {
		case "stack":
			return readColumn(r, &s.stack)
		case "time":
			return readColumn(r, &s.time)
		case "timeDeltas":
			return readColumn(r, &s.timeDeltas)
		case "weight":
			return readColumn(r, &s.weight)
		case "threadCPUDelta":
			return readColumn(r, &s.used)
		case "weightType":
			return r.in.Value(&s.weightType)
		}
		return r.in.Skip()
	})
}

func readColumn[T any](r *reader, into *[]T) error {
	err := jsonfile.Append(r.in, into)
	r.cells += int64(len(*into))
	return cmp.Or(err, limits.TableCells.Check(r.cells))
}
