package engine_test

import (
	"testing"

	"proflens/engine"
	"proflens/model"
)

func TestADiffMatchesAFunctionThatHasItsFileOnOneSide(t *testing.T) {
	alone, withNamesake := parsing(t, "/v1/a.js"), parsing(t, "/v2/a.js", "/v2/b.js")
	for name, sides := range map[string][2]*engine.Profile{"parse (a.js)": {alone, withNamesake}, "parse": {withNamesake, alone}} {
		rows := must(must(engine.Compare(t.Context(), sides[:1], sides[1:])).Diff(t.Context(), model.Query{})).Rows
		wantSame(t, "rows", len(rows), 2)
		for _, r := range rows {
			wantSame(t, r.Name+" is on both sides", r.BaseCum == 100 && r.Cum == 100, r.Name == name)
		}
	}
}
