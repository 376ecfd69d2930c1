package caption

import (
	"slices"
	"testing"

	"proflens/internal/describe"
	"proflens/model"
)

func TestScopeAndShortestTail(t *testing.T) {
	for _, c := range []struct{ name, scope, tail string }{
		{"net/http.(*conn).serve", "net/http", "serve"},
		{"github.com/Acme/app/store.Open.func1.2", "github.com/Acme/app/store", "Open.func1.2"},
		{"slices.Sort[go.shape.[]int]", "slices", "Sort[go.shape.[]int]"},
		{"acme::codec::Frame::Checksum", "acme::codec", "Checksum"},
		{"std::vector<a::b>::operator[]", "std", "vector<a::b>::operator[]"},
		{"java/util/HashMap.get", "java/util", "get"},
		{"main.work main.go:12", "main", "work main.go:12"},
		{"src/store/db.go", "src/store", "db.go"},
		{"<T as core::Debug>::fmt", "<T as core::Debug>", "fmt"},
		{"memcpy.isra.0", "", "memcpy.isra.0"},
		{"[libc.so.6]", "", "[libc.so.6]"},
		{"gopkg.in/yaml.v3", "gopkg.in", "yaml.v3"},
		{"a.", "", "a."},
		{"", "", ""},
	} {
		tails := Tails(c.name)
		if scope, tail := Scope(c.name), tails[len(tails)-1]; scope != c.scope || tail != c.tail {
			t.Errorf("%q has scope %q and tail %q, want %q and %q", c.name, scope, tail, c.scope, c.tail)
		}
	}
}

func TestFiguresOfAComparisonAreOfEachSidesOwnTotal(t *testing.T) {
	h := model.Header{Compared: true, Totals: model.Totals{Total: 200}, Base: model.Totals{Total: 100}}
	n := model.Node{Cost: model.Cost{Cum: 30, Flat: 3, BaseCum: 20, BaseFlat: 2}, Change: model.WithinNoise}
	want := []string{"Base: 20 (20.0%), flat 2", "New: 30 (15.0%), flat 3", "Change: +10 (+50.0%), within noise"}
	if got := Figures(n, h, describe.Unscaled); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
