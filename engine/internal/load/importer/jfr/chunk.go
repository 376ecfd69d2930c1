package jfr

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"github.com/grafana/jfr-parser/parser"
	"github.com/grafana/jfr-parser/parser/types/def"

	"proflens/engine/internal/load/limits"
	"proflens/engine/internal/support/memory"
)

// A chunk's header, and the offsets of its fields.
const (
	magic      = "FLR\x00"
	headerSize = 68
	sizeAt     = 8
	poolsAt    = 16
	metadataAt = 24

	checkpointEvent = 1
)

var errCutOff = errors.New("the recording is cut off; stop or dump it (`jcmd PID JFR.dump`) before copying the file")

// readChunk returns the next chunk, or io.EOF after the last.
func readChunk(r io.Reader) ([]byte, error) {
	var chunk bytes.Buffer
	fill := func(size int64) error {
		_, err := io.CopyN(&chunk, r, size-int64(chunk.Len()))
		if errors.Is(err, io.EOF) && chunk.Len() > 0 {
			return errCutOff
		}
		return err
	}
	if err := fill(headerSize); err != nil {
		return nil, err
	}
	size := int64(binary.BigEndian.Uint64(chunk.Bytes()[sizeAt:]))
	if !Recognizes(chunk.Bytes()) || size <= headerSize {
		return nil, errCutOff
	}
	const chunkCopies = 3 // its buffer doubles as it fills, and the parser gets a tidied copy
	if err := cmp.Or(limits.JFRChunk.Check(size), memory.Reserve(chunkCopies*size)); err != nil {
		return nil, err
	}
	err := fill(size)
	return chunk.Bytes(), err
}

// openChunk returns a parser of a chunk's constants and settings, and what else
// it contains. jfr-parser gets a tidied copy: it keeps the constants of
// only one checkpoint, where the JDK writes one a second, so they are joined;
// and it allocates and loops by counts that it does not check.
func openChunk(chunk []byte) (*parser.Parser, *contents, error) {
	metadata, err := findMetadata(chunk)
	if err != nil {
		return nil, nil, err
	}
	bare := parser.NewParser(assemble(chunk, metadata, checkpoint(nil)), parser.Options{})
	if _, err := bare.ParseEvent(); !errors.Is(err, io.EOF) {
		return nil, nil, errors.Join(errDamaged, err)
	}
	c := contents{types: &bare.TypeMap, present: map[string]bool{}, names: map[namedConstant]string{}}
	if err := c.gather(chunk[headerSize:]); err != nil {
		return nil, nil, err
	}
	// ProcessSymbols knows the libraries that are unpacked under another name in every run.
	options := parser.Options{SymbolProcessor: parser.ProcessSymbols}
	return parser.NewParser(assemble(chunk, metadata, checkpoint(c.pools), c.settings), options), &c, nil
}

// findMetadata returns the event that describes all types: strings, then a tree of elements.
func findMetadata(chunk []byte) ([]byte, error) {
	offset := binary.BigEndian.Uint64(chunk[metadataAt:])
	if offset < headerSize || offset >= uint64(len(chunk)) {
		return nil, errCutOff
	}
	e, err := firstEvent(chunk[offset:])
	if err != nil {
		return nil, err
	}
	c := &e.body
	c.skipNumbers(3) // time, duration, id
	for range c.count() {
		c.text()
	}
	for elements := 1; elements > 0 && c.err == nil; elements-- {
		c.number()
		c.skipNumbers(2 * c.count())
		elements += c.count()
	}
	return e.whole, c.err
}

// contents are the parts of a chunk that must be known before its events are read, still encoded.
type contents struct {
	types    *def.TypeMap
	pools    []pool
	settings []byte
	present  map[string]bool // the kinds of event
	names    map[namedConstant]string
}

// A namedConstant is one that is only a name, of a type that jfr-parser does not read.
type namedConstant struct {
	kind string
	ref  uint64
}

const (
	collectorType = "jdk.types.GCName"
	operationType = "jdk.types.VMOperationType"
)

// A pool is the constants of one type.
type pool struct {
	kind    def.TypeID
	count   int
	entries []byte
}

func (c *contents) gather(events []byte) error {
	t := c.types
	for _, kind := range []def.TypeID{t.T_STACK_TRACE, t.T_METHOD, t.T_CLASS, t.T_SYMBOL, t.T_THREAD, t.T_THREAD_STATE} {
		c.pools = append(c.pools, pool{kind: kind})
	}
	return eachEvent(events, func(e *event) error {
		class := t.IDMap[e.kind]
		switch {
		case e.kind == checkpointEvent:
			c.addConstants(&e.body)
		case e.kind == t.T_ACTIVE_SETTING:
			// Only long strings are pooled, and the settings that matter here are short.
			e.body.skipValue(class, t, 0)
			if !e.body.pooled {
				c.settings = append(c.settings, e.whole...)
			}
		case class != nil:
			c.present[class.Name] = true
		}
		return e.body.err
	})
}

func (c *contents) addConstants(body *cursor) {
	body.skipNumbers(3) // time, duration, distance to the last checkpoint
	body.skipBytes(1)   // purpose
	for range body.count() {
		kind := def.TypeID(body.number())
		count := body.count()
		start, class := body.data, c.types.IDMap[kind]
		for range count {
			ref := body.number()
			if class != nil && (class.Name == collectorType || class.Name == operationType) {
				ahead := *body
				c.names[namedConstant{class.Name, ref}] = string(ahead.text())
			}
			body.skipValue(class, c.types, 0)
		}
		if body.err != nil {
			return
		}
		if i := slices.IndexFunc(c.pools, func(p pool) bool { return p.kind == kind }); i >= 0 {
			c.pools[i].count += count
			c.pools[i].entries = append(c.pools[i].entries, start[:len(start)-len(body.data)]...)
		}
	}
}

// checkpoint encodes pools as one event, whose size is padded to five bytes.
func checkpoint(pools []pool) []byte {
	e := []byte{0x80, 0x80, 0x80, 0x80, 0, checkpointEvent, 0, 0, 0, 0, byte(len(pools))}
	for _, p := range pools {
		e = binary.AppendUvarint(binary.AppendUvarint(e, uint64(p.kind)), uint64(p.count))
		e = append(e, p.entries...)
	}
	for i := range 5 {
		e[i] |= byte(len(e)>>(7*i)) & 0x7f
	}
	return e
}

// assemble makes a chunk of the original's header and the given events.
func assemble(original, metadata, constants []byte, events ...[]byte) []byte {
	chunk := slices.Concat(append([][]byte{original[:headerSize], metadata, constants}, events...)...)
	binary.BigEndian.PutUint64(chunk[sizeAt:], uint64(len(chunk)))
	binary.BigEndian.PutUint64(chunk[metadataAt:], headerSize)
	binary.BigEndian.PutUint64(chunk[poolsAt:], uint64(headerSize+len(metadata)))
	return chunk
}
