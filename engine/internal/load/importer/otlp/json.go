package otlp

import (
	"cmp"
	"context"

	"proflens/engine/internal/load/importer/format"
	"proflens/engine/internal/load/jsonfile"
	"proflens/internal/lazy"
)

var ownKeys = lazy.Regexp(`"resourceProfiles"\s*:|"dictionary"\s*:\s*\{\s*"\w+Table"\s*:`)

// RecognizesJSON reports whether JSON starts like a message.
func RecognizesJSON(head []byte) bool { return ownKeys().Match(head) }

// ReadJSON converts one message, or one in each line.
func ReadJSON(_ context.Context, input format.Input) (format.Output, error) {
	c, in := newConverter(), input.JSON
	if err := in.Documents(func() error { return c.readDocument(in) }); err != nil {
		return format.Output{}, err
	}
	return c.finish()
}

func (c *converter) readDocument(in *jsonfile.Reader) error {
	var resources []resourceProfiles
	var tables *dictionary
	err := in.Object(func(key string) error {
		switch key {
		case "resourceProfiles":
			return jsonfile.Append(in, &resources)
		case "dictionary":
			tables = &dictionary{}
			return in.Object(func(key string) error { return cmp.Or(tables.readTable(in, key), tables.checkSize()) })
		case "resourceSpans", "resourceMetrics", "resourceLogs":
			c.unused.Add("batches of traces, metrics or logs", 1)
			return in.Skip()
		}
		return in.LeaveOut(key)
	})
	if err != nil {
		return err
	}
	if tables == nil && len(resources) > 0 {
		return errNoDictionary
	}
	m := c.startMessage(tables)
	m.named = true
	for i := range resources {
		if err := m.add(&resources[i]); err != nil {
			return err
		}
	}
	return nil
}

func (t *dictionary) readTable(in *jsonfile.Reader, key string) error {
	switch key {
	case "mappingTable":
		return jsonfile.Append(in, &t.mappings)
	case "locationTable":
		return jsonfile.Append(in, &t.locations)
	case "functionTable":
		return jsonfile.Append(in, &t.functions)
	case "linkTable":
		return jsonfile.Append(in, &t.links)
	case "stringTable":
		return jsonfile.Append(in, &t.strings)
	case "attributeTable":
		return jsonfile.Append(in, &t.attributes)
	case "stackTable":
		return jsonfile.Append(in, &t.stacks)
	case "attributeUnits":
		return errBefore18
	}
	return in.LeaveOut(key)
}
