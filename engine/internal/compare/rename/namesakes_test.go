package rename

import (
	"bytes"
	"maps"
	"strings"
	"testing"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/query/names"
	"proflens/engine/internal/store/index"
	"proflens/model"
)

// sideOf makes a side of functions that are given as "name@file …", as an importer does, or else as pprof has them.
func sideOf(t *testing.T, functions string, imported bool) Side {
	t.Helper()
	b := builder.New(builder.ValueType{Type: "samples", Unit: "count"})
	for function := range strings.FieldsSeq(functions) {
		name, file, _ := strings.Cut(function, "@")
		b.Add(b.Sample([]uint32{b.Frame(builder.Function{Name: name, File: file}, 1)}, 0), 0, 1)
	}
	if imported {
		b.SeparateNamesakes()
	}
	data, err := b.Bytes(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	x, err := index.ReadAsItIs(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	table, err := names.Functions(x, model.DemangleDefault)
	if err != nil {
		t.Fatal(err)
	}
	return Side{x, table}
}

func TestNamesakes(t *testing.T) {
	type renames = map[string]string
	for _, c := range []struct {
		base, changed string
		want          renames
	}{
		{"f@/a.js", "f@/a.js f@/b.js", renames{"f": "f (a.js)"}},
		{"f@/a.js f@/b.js", "f@/b.js", renames{"f (b.js)": "f"}},
		{"f@/a.js f@/b.js", "f@/a.js f@/b.js", nil},
		{"f@/c.js", "f@/a.js f@/b.js", nil},
		{`f@C:\v1\x\a.py f@C:\v1\b.py`, "f@/v2/x/a.py f@/v2/y/a.py", renames{"f (a.py)": "f (x/a.py)"}},
		{"f@/v1/a.js f@/v1/lib/a.js", "f@/v2/a.js f@/v2/lib/a.js", renames{"f (v1/a.js)": "f (v2/a.js)"}},
		{"f@/m/x/index.js f@/a.js", "f@/m/y/index.js f@/a.js", nil},
		{"f@ f@/a.js", "f@/a.js", renames{"f (a.js)": "f", "f": "f (no file)"}},
	} {
		if got := Namesakes(sideOf(t, c.base, true), sideOf(t, c.changed, true)); !maps.Equal(got, c.want) {
			t.Errorf("%s against %s: got %q, want %q", c.base, c.changed, got, c.want)
		}
	}
	const two = "f@/a.js f@/b.js"
	if got := Namesakes(sideOf(t, two, false), sideOf(t, two, true)); len(got) > 0 {
		t.Errorf("pprof's one row became %q", got)
	}
}
