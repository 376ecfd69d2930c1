package engine

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"proflens/model"
)

const callGraphText = "events: Ir\nfn=main\n1 10\ncfn=work\ncalls=3 5\n2 90\nfn=work\n5 90\ncfn=work\ncalls=4 5\n6 50\n"

// callGraphFolder has a recording under each of the names.
func callGraphFolder(t *testing.T, names ...string) string {
	t.Helper()
	dir := t.TempDir()
	for _, name := range names {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(callGraphText), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func openCallGraph(t *testing.T) *Profile {
	t.Helper()
	p, err := Open(t.Context(), filepath.Join(callGraphFolder(t, "callgrind.out.1"), "callgrind.out.1"), Options{})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestCallCountsAddUpInAMerge(t *testing.T) {
	p, err := Merge(t.Context(), []*Profile{openCallGraph(t), openCallGraph(t)}, MergeOptions{})
	if err != nil {
		t.Fatal(err)
	}
	top, err := Analyze(p).Top(t.Context(), model.Query{})
	if err != nil || !top.HasCalls || top.Rows[0].Name != "work" || top.Rows[0].Calls != 14 {
		t.Errorf("got %+v, %v", top, err)
	}
	d, err := Analyze(p).Details(t.Context(), model.Query{}, "work")
	if err != nil || d.Calls != 14 || !slices.Equal(d.Callers, []model.Call{{Name: "main", Total: 180, Calls: 6}}) {
		t.Errorf("got %+v, %v", d, err)
	}
}

func TestAHiddenFunctionsCallsAreNotItsCallers(t *testing.T) {
	top, err := Analyze(openCallGraph(t)).Top(t.Context(), model.Query{}.With(model.Filter{Kind: model.Hide, Text: "work"}))
	if err != nil || top.HasCalls || top.Rows[0].Calls != 0 || !strings.Contains(strings.Join(top.Notes, ""), "estimates") {
		t.Errorf("got %+v, %v", top, err)
	}
}

func TestExportsSayThatPathsAreEstimated(t *testing.T) {
	ctx, q := t.Context(), model.Query{}
	var saved bytes.Buffer
	if err := Analyze(openCallGraph(t)).WritePprof(ctx, &saved, q.With(model.Filter{Kind: model.Focus, Text: "work"})); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "saved.pb.gz")
	if err := os.WriteFile(path, saved.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	p, err := Open(ctx, path, Options{})
	if err != nil {
		t.Fatal(err)
	}
	a := Analyze(p)
	for _, kind := range []model.ExportFormat{model.SVG, model.HTML, model.Folded} {
		var out bytes.Buffer
		if _, err := a.Export(ctx, &out, Export{Request: model.Request{Query: q}, ExportOptions: model.ExportOptions{Format: kind}}); err != nil || !strings.Contains(out.String(), "Call paths are estimated") {
			t.Errorf("the %s does not say so (%v)", kind, err)
		}
	}
}

func TestValgrindsFileNamesAreListed(t *testing.T) {
	names := []string{"cachegrind.out.1700000000._index_php", "cachegrind.out.77", "callgrind.out.42-01", "callgrind.out.42.1"}
	dir := callGraphFolder(t, names...)
	// With --separate-threads, Callgrind leaves its main file empty.
	if err := os.WriteFile(filepath.Join(dir, "callgrind.out.42"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	paths, err := ListFolder(dir)
	if err != nil || !slices.EqualFunc(paths, names, strings.HasSuffix) {
		t.Errorf("got %q, %v", paths, err)
	}
}
