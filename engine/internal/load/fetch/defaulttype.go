package fetch

import (
	"bytes"
	"io"

	"google.golang.org/protobuf/encoding/protowire"

	"proflens/engine/internal/load/inflate"
	"proflens/engine/internal/load/limits"
)

// WithDefaultType returns a pprof profile, uncompressed, that declares a default sample type.
// An answer that is no protobuf is left as it is, for the loader to read or explain.
func WithDefaultType(answer io.Reader, sampleType string) (io.Reader, error) {
	const stringTableField, defaultTypeField, bufferSize = 6, 14, 64 << 10
	contents, err := inflate.Open(answer, bufferSize)
	if err != nil {
		return nil, err
	}
	data, err := ReadAtMost(contents, limits.Size.Max)
	if err != nil {
		return nil, err
	}
	var stringCount uint64
	for rest := data; len(rest) > 0; {
		field, _, size := protowire.ConsumeField(rest)
		if size < 0 {
			return bytes.NewReader(data), nil
		}
		if field == stringTableField {
			stringCount++
		}
		rest = rest[size:]
	}
	if stringCount > 0 {
		data = protowire.AppendString(protowire.AppendTag(data, stringTableField, protowire.BytesType), sampleType)
		data = protowire.AppendVarint(protowire.AppendTag(data, defaultTypeField, protowire.VarintType), stringCount)
	}
	return bytes.NewReader(data), nil
}
