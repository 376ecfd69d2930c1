package perfdata

import (
	"encoding/hex"
	"errors"
	"io"
	"math"
	"slices"
	"strings"

	"proflens/engine/internal/load/limits"
	"proflens/engine/internal/symbols/objfile"
)

const (
	magic          = "PERFILE2"
	pipeHeaderSize = 16
	fileHeaderSize = 104
)

// The features that are read: optional parts of the header, which follow the records in a file.
const (
	featureTracing     = 1
	featureBuildIDs    = 2
	featureHostname    = 3
	featureRelease     = 4
	featureArch        = 6
	featureCommandLine = 11
	featureEventNames  = 12
	featureFolder      = 24
	featureClock       = 29
	// simpleperf numbers its own from 128.
	featureTables      = 128
	featureSettings    = 129
	featureProtoTables = 132
)

var errHeader = errors.New("the header of this perf.data recording is damaged or cut short")

// A header is what a recording says about itself. In pipe mode it comes as records.
type header struct {
	events
	simpleperf                       simpleperf
	hostname, release, arch, command string
	// buildIDs has an empty id for a path that is given two.
	buildIDs map[string]string
	// tracing describes the fields of tracepoints.
	tracing []byte
	// wallOffset turns a sample's time into Unix time. It is 0 if unknown.
	wallOffset int64
	// unfinished is set where perf never wrote the end of a file, or that end is missing.
	unfinished bool
	// damagedTables is set where not all of simpleperf's symbols could be read.
	damagedTables bool
	// folder is set where more records lie in other files.
	folder bool
}

type span struct{ offset, size uint64 }

func (f *fields) span() span { return span{f.u64(), f.u64()} }

func (s span) within(file *io.SectionReader) bool {
	return s.offset <= uint64(file.Size()) && s.size <= uint64(file.Size())-s.offset
}

func (s span) read(file *io.SectionReader) ([]byte, error) {
	if !s.within(file) {
		return nil, errHeader
	}
	if err := sectionSize.Check(int64(s.size)); err != nil {
		return nil, err
	}
	data := make([]byte, s.size)
	_, err := io.ReadFull(io.NewSectionReader(file, int64(s.offset), int64(s.size)), data)
	return data, err
}

// A fileHeader is the start of a recording that was not written to a pipe.
type fileHeader struct {
	attrSize    uint64
	attrs, data span
	features    [4]uint64
}

func (h fileHeader) has(feature int) bool { return h.features[feature/64]&(1<<(feature%64)) != 0 }

// parseStart reads the first bytes of a recording. In pipe mode, the header is nil.
func parseStart(start []byte) (*fileHeader, error) {
	const withoutFeatures = 72
	f := fields{rest: start}
	f.u64()
	size := f.u64()
	if size == pipeHeaderSize {
		return nil, nil //nolint:nilnil // as stated
	}
	h := &fileHeader{attrSize: f.u64(), attrs: f.span(), data: f.span()}
	f.span()
	for i := range h.features {
		h.features[i] = f.u64If(size == fileHeaderSize)
	}
	const smallestAttr = 64 + 16
	if f.short || size != fileHeaderSize && size != withoutFeatures || h.attrSize < smallestAttr || h.attrSize > math.MaxUint16 {
		return nil, errHeader
	}
	return h, nil
}

// read reads the header of a file, and returns where its records are.
func (h *header) read(file *io.SectionReader) (span, error) {
	size := uint64(file.Size())
	start, err := span{0, min(size, fileHeaderSize)}.read(file)
	if err != nil {
		return span{}, err
	}
	fh, err := parseStart(start)
	if err != nil {
		return span{}, err
	}
	if fh == nil {
		return span{pipeHeaderSize, size - pipeHeaderSize}, nil
	}
	if fh.data.offset > size {
		return span{}, errHeader
	}
	if err := h.readEvents(file, fh); err != nil {
		return span{}, err
	}
	h.folder = fh.has(featureFolder)
	// perf fills in the size when it ends.
	if fh.data.size == 0 || !fh.data.within(file) {
		h.unfinished = true
		return span{fh.data.offset, size - fh.data.offset}, nil
	}
	return fh.data, h.readFeatures(file, fh)
}

func (h *header) readEvents(file *io.SectionReader, fh *fileHeader) error {
	attrs, err := fh.attrs.read(file)
	if err != nil {
		return err
	}
	for entry := range slices.Chunk(attrs, int(fh.attrSize)) {
		f := fields{rest: entry}
		attr := f.bytes(fh.attrSize - 16)
		ids, err := f.span().read(file)
		if err != nil || f.short {
			return errHeader
		}
		if err := h.add(parseEvent(attr), ids); err != nil {
			return err
		}
	}
	return nil
}

func (h *header) readFeatures(file *io.SectionReader, fh *fileHeader) error {
	entry := span{fh.data.offset + fh.data.size, 16}
	for feature := range featureProtoTables + 1 {
		if !fh.has(feature) {
			continue
		}
		place, err := entry.read(file)
		entry.offset += entry.size
		var data []byte
		if err == nil && isWanted(feature) {
			data, err = (&fields{rest: place}).span().read(file)
		}
		if errors.Is(err, errHeader) {
			h.unfinished = true
			return nil
		}
		if err != nil {
			return err
		}
		if err := h.setFeature(uint64(feature), data); err != nil {
			return err
		}
	}
	return nil
}

func isWanted(feature int) bool {
	return slices.Contains([]int{
		featureTracing, featureBuildIDs, featureHostname, featureRelease, featureArch, featureCommandLine, featureEventNames, featureClock,
		featureTables, featureSettings, featureProtoTables,
	}, feature)
}

func (h *header) setFeature(feature uint64, data []byte) error {
	f := fields{rest: data}
	h.simpleperf.wrote = h.simpleperf.wrote || feature >= featureTables
	switch feature {
	case featureTables:
		h.damagedTables = !h.simpleperf.addTables(&f, parseTable)
	case featureProtoTables:
		h.damagedTables = !h.simpleperf.addTables(&f, parseProtoTable)
	case featureSettings:
		h.simpleperf.readSettings(&f, &h.events)
	case featureTracing:
		h.tracing = slices.Clone(data)
	case featureHostname:
		h.hostname = f.text()
	case featureRelease:
		h.release = f.text()
	case featureArch:
		h.arch = f.text()
	case featureCommandLine:
		var words []string
		for n := f.u32(); n > 0 && len(f.rest) > 0; n-- {
			words = append(words, f.text())
		}
		h.command = strings.Join(words, " ")
	case featureClock:
		f.u64()
		wall, own := f.u64(), f.u64()
		h.wallOffset = int64(wall - own)
	case featureEventNames:
		h.nameEvents(&f)
	case featureBuildIDs:
		for len(f.rest) >= recordHeadSize {
			f.u32()
			miscAndSize := f.u32()
			body := f.bytes(uint64(miscAndSize>>16) - recordHeadSize)
			if err := h.addBuildID(record{misc: uint16(miscAndSize), body: body}); err != nil {
				return err
			}
		}
	}
	return nil
}

// nameEvents reads a list that has the events in the order of their attributes.
func (h *header) nameEvents(f *fields) {
	n, attrSize := f.u32(), f.u32()
	for _, e := range h.list[:min(uint64(n), uint64(len(h.list)))] {
		f.bytes(uint64(attrSize))
		ids := f.u32()
		e.name = f.text()
		f.words(uint64(ids))
	}
}

func (h *header) addBuildID(r record) error {
	const hasSize = 1 << 15
	f := fields{rest: r.body}
	f.u32()
	room := f.bytes(24)
	if f.short || r.mode() == modeForeign {
		return nil
	}
	size := byte(20)
	if r.misc&hasSize != 0 {
		size = min(size, room[20])
	}
	path, id := cString(f.rest), buildID(room[:size])
	if earlier, ok := h.buildIDs[path]; ok && earlier != id {
		id = ""
	}
	h.buildIDs[path] = id
	return limits.Metadata.Check(int64(len(h.buildIDs)))
}

func buildID(raw []byte) string {
	id, _ := objfile.NormalID(hex.EncodeToString(raw))
	if strings.Trim(id, "0") == "" {
		return ""
	}
	return id
}

// take reads a record that stands for a part of the header in pipe mode.
func (h *header) take(r record) error {
	const updateName = 2
	f := fields{rest: r.body}
	switch r.kind {
	case recordAttr:
		sized := f
		sized.u32()
		attr := f.bytes(uint64(sized.u32()))
		if len(attr) == 0 {
			return errHeader
		}
		return h.add(parseEvent(attr), f.rest)
	case recordTracingData:
		return h.setFeature(featureTracing, r.body)
	case recordFeature:
		feature := f.u64()
		return h.setFeature(feature, f.rest)
	case recordEventIDs:
		return h.addIDs(&f)
	case recordBuildID:
		return h.addBuildID(r)
	case recordEventUpdate:
		update, e := f.u64(), h.byID[f.u64()]
		if update == updateName && e != nil {
			e.name = cString(f.rest)
		}
	case recordEventType:
		const tracepoint = 2
		config := f.u64()
		for _, e := range h.list {
			if e.kind == tracepoint && e.config == config {
				e.name = cString(f.rest)
			}
		}
	}
	return nil
}
